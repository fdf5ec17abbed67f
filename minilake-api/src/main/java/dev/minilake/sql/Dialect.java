package dev.minilake.sql;

/** The language that a lake reads statements in. */
public enum Dialect {
    /** Databricks SQL, with Databricks' types, answers and errors. */
    DATABRICKS,
    /** DuckDB's own SQL, for statements that were written for it. They may not run on Databricks. */
    DUCKDB
}
