package dev.minilake.internal.engine.duckdb;

import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/**
 * Reads a result through the driver's chunks. They give text three times as fast as its {@code ResultSet}, but only
 * for a prepared statement, which DuckDB plans twice. So they are for results that are likely to be long.
 */
final class ChunkCells implements Cells {
    private static final long MANY_ROWS = 10_000;
    // As duckdb_string_t of the C API: a length, and then a short text itself.
    private static final int STRING_BYTES = 16;
    private static final int LONGEST_INLINE = STRING_BYTES - Integer.BYTES;

    private final DuckDBChunkedResult result;
    private final DuckDBReadableVector[] vectors;
    private final ByteBuffer[] memory;
    private final byte[] shortText = new byte[LONGEST_INLINE];
    private long rows;
    private long row;

    ChunkCells(DuckDBChunkedResult result) {
        this.result = result;
        this.vectors = new DuckDBReadableVector[(int) result.columnCount()];
        this.memory = new ByteBuffer[vectors.length];
    }

    static boolean suit(Plan query) {
        return query.output().stream().anyMatch(column -> Carrier.of(column.type()) == Carrier.TEXT) && isLong(query);
    }

    private static boolean isLong(Plan plan) {
        if (plan instanceof Plan.Scan scan) {
            return scan.source().isKnownToHave(MANY_ROWS);
        } else if (plan instanceof Plan.TableFunction range) {
            return range.args().stream()
                    .anyMatch(bound -> bound instanceof Expr.Literal literal
                            && literal.value() instanceof Long rows
                            && rows >= MANY_ROWS);
        }
        boolean shortens = plan instanceof Plan.Grouping
                || (plan instanceof Plan.Limit limit && limit.limit() != null && limit.limit() < MANY_ROWS);
        return !shortens && plan.inputs().stream().anyMatch(ChunkCells::isLong);
    }

    @Override
    public boolean next() throws SQLException {
        // The vectors point into native memory, which goes with the result.
        if (result.isClosed()) {
            throw new SQLException("INTERRUPT Error: the result is closed");
        }
        for (row++; row >= rows; row = 0) {
            rows = 0;
            if (!result.nextChunk()) {
                DriverInternals.throwLateFailure(result);
                return false;
            }
            rows = result.chunk().rowCount();
            for (int i = 0; i < vectors.length; i++) {
                vectors[i] = result.chunk().vector(i);
                if (vectors[i].getType() == DuckDBColumnType.VARCHAR) {
                    memory[i] = DriverInternals.memoryOf(vectors[i]);
                }
            }
        }
        return true;
    }

    @Override
    public @Nullable Object get(int column) throws SQLException {
        DuckDBReadableVector vector = vectors[column];
        if (vector.isNull(row)) {
            return null;
        }
        return switch (vector.getType()) {
            case BOOLEAN -> vector.getBoolean(row);
            case TINYINT -> vector.getByte(row);
            case SMALLINT -> vector.getShort(row);
            case INTEGER -> vector.getInt(row);
            case BIGINT -> vector.getLong(row);
            case DOUBLE -> vector.getDouble(row);
            case DECIMAL -> vector.getBigDecimal(row);
            case VARCHAR -> text(column);
            default -> throw new SQLException("A result has a column of the type " + vector.getType());
        };
    }

    /** The driver makes a native call for each text, though a short one lies in the vector. */
    private String text(int column) {
        int at = (int) row * STRING_BYTES;
        int length = memory[column].getInt(at);
        if (length < 0 || length > LONGEST_INLINE) {
            return vectors[column].getString(row);
        }
        for (int i = 0; i < length; i++) {
            shortText[i] = memory[column].get(at + Integer.BYTES + i);
        }
        return new String(shortText, 0, length, StandardCharsets.UTF_8);
    }
}
