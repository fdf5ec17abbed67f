package dev.minilake.internal.statement.context;

import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A small result that is built in Java. */
public final class Listing {
    private final List<Field> columns = new ArrayList<>();
    private final List<@Nullable Object[]> rows = new ArrayList<>();

    /** A result with columns such as {@code "name, size INT"}; one without a type is a STRING. */
    public Listing(String header) {
        for (String part : header.split(",", -1)) {
            String column = part.strip();
            int space = column.indexOf(' ');
            columns.add(
                    space < 0
                            ? new Field(column, DataType.STRING)
                            : new Field(column.substring(0, space), type(column.substring(space + 1))));
        }
    }

    public Listing(List<Field> fields) {
        columns.addAll(fields);
    }

    public Listing add(@Nullable Object... cells) {
        if (cells.length != columns.size()) {
            throw new IllegalArgumentException(cells.length + " cells for " + columns);
        }
        rows.add(Arrays.copyOf(cells, cells.length, Object[].class));
        return this;
    }

    public Cursor cursor() {
        return Cursor.of(List.copyOf(columns), rows);
    }

    Environment.Rows relation(ObjectName name) {
        return new Environment.Rows(name.parts(), columns, rows);
    }

    private static DataType type(String name) {
        return switch (name) {
            case "BOOLEAN" -> DataType.BOOLEAN;
            case "INT" -> DataType.INT;
            case "BIGINT" -> DataType.BIGINT;
            case "TIMESTAMP" -> DataType.TIMESTAMP;
            default -> throw new IllegalArgumentException(name);
        };
    }
}
