package dev.minilake.internal.services.warehouse;

import dev.minilake.internal.base.value.CellText;
import dev.minilake.internal.services.warehouse.StatementRequest.ResultOptions;
import dev.minilake.sql.DataType;
import dev.minilake.warehouse.ResultChunk;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A chunk whose rows are unpacked as they are read. */
record PackedChunk(
        int index,
        boolean isLast,
        long rowOffset,
        int rowCount,
        ResultOptions options,
        List<DataType.Field> columns,
        ZoneId timeZone,
        byte[] bytes)
        implements ResultChunk {
    @Override
    public String format() {
        return options.format();
    }

    @Override
    public String disposition() {
        return options.disposition();
    }

    @Override
    public Iterable<List<@Nullable Object>> rows() {
        return () -> unpack(row -> row);
    }

    @Override
    public Iterable<List<@Nullable String>> textRows() {
        return () -> unpack(this::spell);
    }

    @Override
    public byte[] json(boolean microseconds) {
        return new PackedJson(
                        bytes,
                        (value, type) -> microseconds
                                ? CellText.exact(value, type, timeZone)
                                : CellText.of(value, type, timeZone))
                .rows(columns, rowCount);
    }

    @Override
    public String toString() {
        return "ResultChunk[" + index + ", " + rowCount + " rows]";
    }

    // The iterator of a stream is much slower.
    private <T> Iterator<T> unpack(Function<List<@Nullable Object>, T> shape) {
        RowDecoder decoder = new RowDecoder(bytes);
        return new Iterator<>() {
            private int left = rowCount;

            @Override
            public boolean hasNext() {
                return left > 0;
            }

            @Override
            public T next() {
                if (left == 0) {
                    throw new NoSuchElementException();
                }
                left--;
                return shape.apply(decoder.readRow(columns));
            }
        };
    }

    private List<@Nullable String> spell(List<@Nullable Object> row) {
        List<@Nullable String> cells = new ArrayList<>(row.size());
        for (int i = 0; i < row.size(); i++) {
            Object value = row.get(i);
            cells.add(value == null ? null : CellText.of(value, columns.get(i).type(), timeZone));
        }
        return cells;
    }
}
