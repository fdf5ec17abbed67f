package dev.minilake.internal.engine.duckdb;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBReadableVector;

/** What DuckDB's driver keeps to itself and MiniLake needs. Check each when the driver's version changes. */
public final class DriverInternals {
    private DriverInternals() {}

    /**
     * Interrupts a connection, which the caller must keep from being closed meanwhile. {@code Statement.cancel} does
     * nothing while the rows of a streaming result are awaited, and blocks while a query is planned.
     */
    public static void interrupt(Connection connection) {
        try {
            Method interrupt = Class.forName("org.duckdb.DuckDBNative")
                    .getDeclaredMethod("duckdb_jdbc_interrupt", ByteBuffer.class);
            interrupt.setAccessible(true);
            interrupt.invoke(null, field(DuckDBConnection.class, "connRef", connection));
        } catch (ReflectiveOperationException e) {
            throw otherDriver(e);
        }
    }

    /** The chunks of a query that fails just end. */
    static void throwLateFailure(DuckDBChunkedResult result) throws SQLException {
        try {
            Method check = DuckDBChunkedResult.class.getDeclaredMethod("checkError");
            check.setAccessible(true);
            check.invoke(result);
        } catch (ReflectiveOperationException e) {
            if (e.getCause() instanceof SQLException failure) {
                throw failure;
            }
            throw otherDriver(e);
        }
    }

    /** The vector's cells, which last until the next chunk is fetched. */
    static ByteBuffer memoryOf(DuckDBReadableVector vector) {
        try {
            return (ByteBuffer) field(DuckDBReadableVector.class, "data", vector);
        } catch (ReflectiveOperationException e) {
            throw otherDriver(e);
        }
    }

    private static Object field(Class<?> type, String name, Object owner) throws ReflectiveOperationException {
        Field field = type.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    private static IllegalStateException otherDriver(ReflectiveOperationException cause) {
        return new IllegalStateException("This is not the duckdb_jdbc that MiniLake was built for.", cause);
    }
}
