package dev.minilake.warehouse;

/**
 * The listings that drivers ask a warehouse for, named after the methods of {@link java.sql.DatabaseMetaData}. A filter
 * holds {@code LIKE} patterns, or plain names for the keys; what it leaves out matches everything.
 */
public enum MetadataKind {
    /** No filter. */
    CATALOGS,
    /** Filtered by {@code catalog} and {@code schema}. */
    SCHEMAS,
    /** Filtered by {@code catalog}, {@code schema}, {@code table} and the list {@code table_types}. */
    TABLES,
    /** No filter. */
    TABLE_TYPES,
    /** Filtered by {@code catalog}, {@code schema}, {@code table} and {@code name}. Positions count from 0. */
    COLUMNS,
    /** Filtered by {@code catalog}, {@code schema} and {@code name}. */
    FUNCTIONS,
    /** Of the table that {@code catalog}, {@code schema} and {@code table} name. */
    PRIMARY_KEYS,
    /** The foreign keys of that table, which refer to the one named by the same fields after {@code parent_}. */
    CROSS_REFERENCE,
    /** No filter. */
    TYPE_INFO
}
