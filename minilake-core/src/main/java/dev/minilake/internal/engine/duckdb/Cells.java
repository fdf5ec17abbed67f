package dev.minilake.internal.engine.duckdb;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The cells of a running query, as flags, numbers and text. */
interface Cells {
    /** Moves to the next row, if there is one. */
    boolean next() throws SQLException;

    /** Counted from 0. */
    @Nullable
    Object get(int column) throws SQLException;

    static Cells of(ResultSet rows) {
        return new Cells() {
            @Override
            public boolean next() throws SQLException {
                return rows.next();
            }

            @Override
            public @Nullable Object get(int column) throws SQLException {
                return rows.getObject(column + 1);
            }
        };
    }
}
