package dev.minilake.internal.engine.duckdb;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.plan.BatchBody;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/**
 * Writes and runs the DuckDB SQL of one statement. The text that it writes may call Java functions, and so is valid
 * only until {@link #close}. The connection stays the caller's, and has one open result at a time.
 */
public final class DuckRunner implements AutoCloseable {
    private final Supplier<Connection> connection;
    private final JavaFunctions functions;
    private final DeepStack stack;
    private final PlanWriter writer = new PlanWriter(this::startCall);
    private final List<Long> calls = new ArrayList<>();
    private volatile boolean cancelled;
    private boolean callsUsersCode;

    public DuckRunner(Supplier<Connection> connection, JavaFunctions functions, DeepStack stack) {
        this.stack = stack;
        this.connection = connection;
        this.functions = functions;
    }

    /** A SELECT of the plan's output, in the types of {@link DuckTypes}. */
    public String sql(Plan plan) {
        PlanLimits.check(plan);
        return writer.whole(plan);
    }

    public String sql(Expr expr) {
        return writer.exprs().write(expr);
    }

    public DuckRows query(Plan plan) {
        List<DataType> types = plan.output().stream().map(Expr::type).toList();
        String sql = packedSql(plan);
        if (callsUsersCode) {
            // Run to its end first, so that a failure needs no second run to tell its cause.
            sql = "FROM " + hold(sql);
        }
        if (ChunkCells.suit(plan)) {
            return inChunks(sql, types);
        }
        Statement statement = start();
        try {
            stack.execute(statement, sql);
            return new DuckRows(statement, Cells.of(statement.getResultSet()), types);
        } catch (SQLException e) {
            closeQuietly(statement, e);
            if (String.valueOf(e.getMessage()).endsWith("Invalid result set")) {
                // The driver drops the message of a streaming query that fails before its first rows. Not so for this.
                functions.restart(calls);
                update("EXPLAIN ANALYZE " + sql);
            }
            throw DuckErrors.translate(e);
        }
    }

    private DuckRows inChunks(String sql, List<DataType> types) {
        requireUncancelled();
        return stack.on(sql, () -> {
            try {
                // One that fails has closed itself.
                DuckDBPreparedStatement statement =
                        connection.get().prepareStatement(sql).unwrap(DuckDBPreparedStatement.class);
                return new DuckRows(statement, new ChunkCells(statement.query()), types);
            } catch (SQLException e) {
                throw DuckErrors.translate(e);
            }
        });
    }

    private String packedSql(Plan plan) {
        if (plan instanceof Plan.Project project
                && plan.output().stream().noneMatch(column -> Types.isNested(column.type()))) {
            // One SELECT fewer for DuckDB to plan.
            return sql(new Plan.Project(
                    project.input(),
                    project.columns().stream()
                            .map(item -> new Plan.Computed(item.column(), packed(item.expr())))
                            .toList()));
        }
        List<Expr> packed = plan.output().stream().map(DuckRunner::packed).toList();
        return packed.equals(plan.output())
                ? sql(plan)
                : "SELECT " + writer.exprs().list(packed) + " FROM (" + sql(plan) + ")";
    }

    /** Text would come faster as bytes, but the driver crashes the JVM if those do not fit in the heap. */
    private static Expr packed(Expr value) {
        return value.type().kind() == DataType.Kind.DECIMAL ? value : Carrier.pack(value);
    }

    /** Runs a SELECT whose columns are stored values of these types. */
    public DuckRows query(String sql, List<DataType> types) {
        List<Expr.Column> columns = new ArrayList<>();
        types.forEach(type -> columns.add(new Expr.Column(Integer.MAX_VALUE - columns.size(), type)));
        return query(new Plan.Scan((unused, filter) -> "(" + sql + ")", columns));
    }

    /** Takes in the rows that {@code producer} passes on, and gives text for a FROM clause that reads them. */
    public String stage(List<DataType> types, Consumer<Consumer<@Nullable Object[]>> producer) {
        return JavaRows.stage(this, connection.get(), types, producer);
    }

    /** Runs a plan now, and gives text for a FROM clause that reads its rows until the statement ends. */
    public String hold(Plan plan) {
        return hold(sql(plan));
    }

    private String hold(String query) {
        String name = DuckTypes.name("minilake rows " + UUID.randomUUID());
        update("CREATE TEMP TABLE " + name + " AS " + query);
        return "temp.main." + name;
    }

    /** The value of an expression that reads no column. */
    public @Nullable Object evaluate(Expr expr) {
        if (expr instanceof Expr.Literal literal) {
            return literal.value();
        }
        try (DuckRows rows = query("SELECT " + sql(expr), List.of(expr.type()))) {
            return Objects.requireNonNull(rows.next())[0];
        }
    }

    /** Runs DDL or DML, and gives the number of rows changed, or -1 where there is none. */
    public long update(String sql) {
        try (Statement statement = start()) {
            stack.execute(statement, sql);
            return statement.getLargeUpdateCount();
        } catch (SQLException e) {
            throw DuckErrors.translate(e);
        }
    }

    /** Fails the Java functions that run now, and whatever would run later. Any thread may call it. */
    public void cancel() {
        cancelled = true;
    }

    @Override
    public void close() {
        functions.release(calls);
    }

    private void requireUncancelled() {
        if (cancelled) {
            throw SqlError.of("OPERATION_CANCELED", "The statement was cancelled.");
        }
    }

    private Statement start() {
        requireUncancelled();
        try {
            return connection.get().createStatement();
        } catch (SQLException e) {
            throw DuckErrors.translate(e);
        }
    }

    private String startCall(Expr.Call call) {
        try {
            long id = functions.admit(call, () -> cancelled);
            calls.add(id);
            callsUsersCode |= BatchBody.isCalledBy(call);
            return functions.entryPoint(call, connection.get()) + "(" + id;
        } catch (SQLException e) {
            throw DuckErrors.translate(e);
        }
    }

    private static void closeQuietly(Statement statement, SQLException failure) {
        try {
            statement.close();
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
    }
}
