package dev.minilake.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a result. Columns count from 0, and their names ignore case. {@link DataType.Kind} lists the Java class
 * of each type; NULL is null.
 *
 * <p>A cell converts to its own class, to any number class that holds it exactly, to {@code double}, to {@link String}
 * (as SQL casts it), from a string to an enum, from a struct to a record or a {@code Row}, and from a VARIANT object to
 * a {@link dev.minilake.Doc}. Anything else fails and names the column.
 */
public interface Row {
    /** The columns of the result. */
    List<DataType.Field> columns();

    /** The cells, in order. */
    List<@Nullable Object> values();

    /** A cell. */
    @Nullable
    Object get(int index);

    /** A cell. */
    @Nullable
    Object get(String column);

    /** A cell, converted. NULL fails for a primitive type. */
    <T> @Nullable T get(int index, Class<T> type);

    /** A cell, converted. NULL fails for a primitive type. */
    <T> @Nullable T get(String column, Class<T> type);

    /**
     * This row as a record, whose components take the columns of the same name (ignoring case and underscores), or
     * else its only cell converted to {@code type}.
     */
    <T> @Nullable T as(Class<T> type);
}
