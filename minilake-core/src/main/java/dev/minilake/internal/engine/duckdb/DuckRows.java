package dev.minilake.internal.engine.duckdb;

import dev.minilake.sql.DataType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of a running query, as Java values. */
public final class DuckRows implements AutoCloseable {
    private final Statement statement;
    private final Cells rows;
    private final List<DataType> types;

    DuckRows(Statement statement, Cells rows, List<DataType> types) {
        this.statement = statement;
        this.rows = rows;
        this.types = types;
    }

    /** The next row, or null after the last. */
    public @Nullable Object @Nullable [] next() {
        try {
            if (!rows.next()) {
                return null;
            }
            @Nullable Object[] row = new Object[types.size()];
            for (int i = 0; i < row.length; i++) {
                row[i] = cell(i, types.get(i));
            }
            return row;
        } catch (SQLException e) {
            throw DuckErrors.translate(e);
        }
    }

    private @Nullable Object cell(int column, DataType type) throws SQLException {
        Object carrier = rows.get(column);
        if (carrier == null) {
            return null;
        } else if (carrier instanceof BigDecimal decimal) {
            return decimal;
        }
        return switch (Carrier.of(type)) {
            case FLAG -> carrier;
            case WHOLE -> Carrier.fromWhole(((Number) carrier).longValue(), type);
            case REAL -> Carrier.fromReal(((Number) carrier).doubleValue(), type);
            case TEXT -> Carrier.fromText((String) carrier, type);
        };
    }

    @Override
    public void close() {
        try {
            statement.close();
        } catch (SQLException e) {
            throw DuckErrors.translate(e);
        }
    }
}
