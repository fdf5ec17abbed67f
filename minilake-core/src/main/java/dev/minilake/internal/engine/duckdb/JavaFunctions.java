package dev.minilake.internal.engine.duckdb;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.StoppableText;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.plan.Args;
import dev.minilake.internal.sql.plan.BatchBody;
import dev.minilake.internal.sql.plan.Callee;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.sql.DataType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * The Java functions of one DuckDB database. DuckDB knows one entry point for each signature of {@link Carrier}s,
 * registered on first use; its first argument says which call in which running statement is meant.
 */
public final class JavaFunctions {
    private static final long MOST_BATCH_BYTES = 4 << 20;

    private record Admitted(Expr.Call call, BooleanSupplier cancelled) {}

    private final Set<String> registered = new HashSet<>();
    private final Map<Long, Admitted> calls = new ConcurrentHashMap<>();
    private final AtomicLong lastId = new AtomicLong();

    /** Makes a call reachable from SQL, until it is {@linkplain #release released}. */
    long admit(Expr.Call call, BooleanSupplier cancelled) {
        long id = lastId.incrementAndGet();
        calls.put(id, new Admitted(call, cancelled));
        return id;
    }

    /** Has the calls that draw or count begin again with their first values. */
    void restart(List<Long> ids) {
        ids.forEach(id -> calls.computeIfPresent(
                id, (same, known) -> new Admitted((Expr.Call) Exprs.restarted(known.call()), known.cancelled())));
    }

    void release(List<Long> ids) {
        ids.forEach(calls::remove);
    }

    /** The name of the entry point that fits the call. */
    synchronized String entryPoint(Expr.Call call, Connection connection) throws SQLException {
        StringBuilder signature = new StringBuilder(call.callee().deterministic() ? "minilake_" : "minilake_volatile_");
        call.args()
                .forEach(arg -> signature.append(Carrier.of(arg.type()).name().charAt(0)));
        String name = signature.append('_').append(Carrier.of(call.type())).toString();
        if (!registered.contains(name)) {
            register(name, call, connection);
            registered.add(name);
        }
        return name;
    }

    private void register(String name, Expr.Call call, Connection connection) throws SQLException {
        // On its own connection, so that it outlasts a transaction that rolls back.
        try (Connection own = connection.unwrap(DuckDBConnection.class).duplicate();
                DuckDBScalarFunctionBuilder builder = DuckDBFunctions.scalarFunction()) {
            builder.withName(name).withParameter(DuckDBColumnType.BIGINT);
            for (Expr arg : call.args()) {
                builder.withParameter(columnType(arg.type()));
            }
            if (!call.callee().deterministic()) {
                builder.withVolatile();
            }
            builder.withReturnType(columnType(call.type()))
                    .withVectorizedFunction(this::run)
                    .register(own);
        }
    }

    private static DuckDBColumnType columnType(DataType type) {
        return DuckDBColumnType.valueOf(DuckTypes.of(Carrier.of(type).type()));
    }

    private void run(DuckDBDataChunkReader input, DuckDBWritableVector output) {
        if (input.rowCount() == 0) {
            return;
        }
        Admitted call = calls.get(input.vector(0).getLong(0));
        if (call == null) {
            throw new Failure(SqlError.of("OPERATION_CANCELED", "The statement was cancelled."));
        }
        try {
            StoppableText.watching(call.cancelled, () -> compute(call, input, output));
        } catch (SqlError e) {
            throw new Failure(e);
        } catch (ArithmeticException e) {
            throw new Failure(SqlError.of("ARITHMETIC_OVERFLOW", "%s.", e.getMessage()));
        } catch (OutOfMemoryError | StackOverflowError e) {
            throw new Failure(
                    SqlError.of("UNABLE_TO_ACQUIRE_MEMORY", "A function needs more memory than the JVM has."));
        }
    }

    private static void compute(Admitted admitted, DuckDBDataChunkReader input, DuckDBWritableVector output) {
        Expr.Call call = admitted.call;
        int arity = call.args().size();
        DuckDBReadableVector[] vectors = new DuckDBReadableVector[arity];
        @Nullable Object[] constants = new Object[arity];
        for (int i = 0; i < arity; i++) {
            if (call.args().get(i) instanceof Expr.Literal literal) {
                constants[i] = literal.value();
            } else {
                vectors[i] = input.vector(i + 1L);
            }
        }
        JavaBody body = ((Callee.Java) call.callee()).body();
        List<@Nullable Object[]> batch = new ArrayList<>();
        long bytes = 0;
        long rows = input.rowCount();
        for (long row = 0; row < rows; row++) {
            if (admitted.cancelled.getAsBoolean()) {
                throw SqlError.of("OPERATION_CANCELED", "The statement was cancelled.");
            }
            @Nullable Object[] values = constants.clone();
            for (int i = 0; i < arity; i++) {
                if (vectors[i] != null && !vectors[i].isNull(row)) {
                    values[i] = read(vectors[i], row, call.args().get(i).type());
                }
            }
            if (!(body instanceof BatchBody batched)) {
                write(output, row, body.apply(new Args(values)), call.type());
                continue;
            }
            batch.add(values);
            bytes += Values.bytes(values);
            if (row == rows - 1 || bytes > MOST_BATCH_BYTES) {
                long next = row + 1 - batch.size();
                for (Object result : batched.applyAll(batch)) {
                    write(output, next++, result, call.type());
                }
                batch.clear();
                bytes = 0;
            }
        }
    }

    private static Object read(DuckDBReadableVector vector, long row, DataType type) {
        return switch (Carrier.of(type)) {
            case FLAG -> vector.getBoolean(row);
            case WHOLE -> Carrier.fromWhole(vector.getLong(row), type);
            case REAL -> Carrier.fromReal(vector.getDouble(row), type);
            case TEXT -> Carrier.fromText(vector.getString(row), type);
        };
    }

    private static void write(DuckDBWritableVector vector, long row, @Nullable Object value, DataType type) {
        if (value == null) {
            vector.setNull(row);
            return;
        }
        switch (Carrier.of(type)) {
            case FLAG -> vector.setBoolean(row, (Boolean) value);
            case WHOLE -> vector.setLong(row, Carrier.toWhole(value));
            case REAL -> vector.setDouble(row, ((Number) value).doubleValue());
            default -> vector.setString(row, Carrier.toText(value, type));
        }
    }

    /** Takes an error through DuckDB, which keeps only the text; {@link DuckErrors} reads it back. */
    private static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Failure(SqlError error) {
            super(
                    DuckErrors.marked(
                            error.errorClass().orElseThrow(), error.detail().replace('\0', ' ')),
                    null,
                    false,
                    false);
        }
    }
}
