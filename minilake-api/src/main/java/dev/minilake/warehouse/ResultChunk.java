package dev.minilake.warehouse;

import dev.minilake.sql.DataType;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Consecutive rows of a statement's result. */
public interface ResultChunk {
    /** The place of this chunk in the result, from 0. */
    int index();

    /** Whether no chunk follows this one. */
    boolean isLast();

    /** How many rows come before this chunk. */
    long rowOffset();

    /** How many rows this chunk has. */
    int rowCount();

    /** What the statement asked for: {@code JSON_ARRAY}, {@code CSV} or {@code ARROW_STREAM}. */
    String format();

    /** What the statement asked for: {@code INLINE}, {@code EXTERNAL_LINKS} or {@code INLINE_OR_EXTERNAL_LINKS}. */
    String disposition();

    /** The columns of the result. */
    List<DataType.Field> columns();

    /** The time zone of the statement's session. */
    ZoneId timeZone();

    /** The rows, as the Java values of {@link DataType.Kind}. */
    Iterable<List<@Nullable Object>> rows();

    /** The rows, with each cell spelled as in {@code JSON_ARRAY}. */
    Iterable<List<@Nullable String>> textRows();

    /**
     * The {@link #textRows} as a JSON array of arrays, in UTF-8.
     *
     * @param microseconds whether timestamps keep the digits that {@code JSON_ARRAY} cuts off
     */
    byte[] json(boolean microseconds);
}
