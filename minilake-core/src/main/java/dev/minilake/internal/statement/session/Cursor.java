package dev.minilake.internal.statement.session;

import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rows of a statement, read once and by one thread at a time. It must be closed. */
public interface Cursor extends AutoCloseable {
    /** The columns; none for DDL. */
    List<DataType.Field> columns();

    /** The next row, as the Java values of {@link DataType.Kind}, or null after the last. A query may still fail. */
    @Nullable
    Object @Nullable [] next();

    /** Reads all the rows that are left. */
    default List<@Nullable Object[]> remaining() {
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (@Nullable Object[] row = next(); row != null; row = next()) {
            rows.add(row);
        }
        return rows;
    }

    /** Passes rows to a reader that never waits, until it answers false. That costs less than asking for each. */
    default void readWhile(Predicate<@Nullable Object[]> reader) {
        @Nullable Object[] row = next();
        while (row != null && reader.test(row)) {
            row = next();
        }
    }

    /** Whether the rows come from a query that is still running. */
    default boolean isLive() {
        return false;
    }

    @Override
    void close();

    /** The result of a statement that returns nothing. */
    static Cursor empty() {
        return of(List.of(), List.of());
    }

    /** The rows of a query that is still running. */
    static Cursor live(List<DataType.Field> columns, Supplier<@Nullable Object @Nullable []> next, Runnable close) {
        return new Cursor() {
            @Override
            public List<DataType.Field> columns() {
                return columns;
            }

            @Override
            public @Nullable Object @Nullable [] next() {
                return next.get();
            }

            @Override
            public boolean isLive() {
                return true;
            }

            @Override
            public void close() {
                close.run();
            }
        };
    }

    /** Rows that are already in memory. */
    static Cursor of(List<DataType.Field> columns, List<@Nullable Object[]> rows) {
        Iterator<@Nullable Object[]> remaining = rows.iterator();
        return new Cursor() {
            @Override
            public List<DataType.Field> columns() {
                return columns;
            }

            @Override
            public @Nullable Object @Nullable [] next() {
                return remaining.hasNext() ? remaining.next() : null;
            }

            @Override
            public void close() {}
        };
    }
}
