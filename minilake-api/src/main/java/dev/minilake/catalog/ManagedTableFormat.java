package dev.minilake.catalog;

/** Where a managed table keeps its rows when its definition does not say {@code USING DELTA}. */
public enum ManagedTableFormat {
    /** In DuckDB: the fastest, but without history. Such a table moves to Delta when Spark first uses it. */
    DUCKDB,
    /** In Delta files, with time travel and history from the first version. */
    DELTA
}
