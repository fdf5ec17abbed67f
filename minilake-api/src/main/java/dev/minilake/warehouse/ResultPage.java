package dev.minilake.warehouse;

import dev.minilake.sql.DataType;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that one {@link Statements#fetch} has read. */
public interface ResultPage {
    /** The columns of the result. */
    List<DataType.Field> columns();

    /** How many rows come before this page. */
    long rowOffset();

    /** The rows, as the Java values of {@link DataType.Kind}. */
    List<List<@Nullable Object>> rows();

    /** Whether no row follows this page. */
    boolean isLast();

    /** The time zone of the statement's session. */
    ZoneId timeZone();

    /** A cell as text, spelled as a warehouse spells it for a driver. */
    String text(Object value, DataType type);
}
