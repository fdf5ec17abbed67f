package dev.minilake.sql;

import java.util.List;

/** The columns and rows of a statement, in memory. {@code toString()} draws the first 100 rows as a table. */
public interface Result extends Iterable<Row> {
    /** The columns; none for DDL. */
    List<DataType.Field> columns();

    /** The rows. */
    List<Row> rows();

    /** The rows, each converted as {@link Row#as} does. */
    <T> List<T> as(Class<T> type);

    /** The {@code num_affected_rows} of an INSERT, UPDATE, DELETE or MERGE; 0 for other statements. */
    long affectedRows();
}
