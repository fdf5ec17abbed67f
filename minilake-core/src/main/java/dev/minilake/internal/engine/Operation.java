package dev.minilake.internal.engine;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.access.identity.Caller;
import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.base.error.Failures;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.engine.duckdb.DriverInternals;
import dev.minilake.internal.engine.duckdb.DuckErrors;
import dev.minilake.internal.engine.duckdb.DuckRunner;
import dev.minilake.internal.engine.local.LocalRunner;
import dev.minilake.internal.sql.plan.Plan;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One statement or catalog call, with a DuckDB connection of its own that opens when first needed. Its owner works in
 * {@link #step steps}; any thread may cancel it, and between steps that also frees the connection.
 */
public final class Operation implements AutoCloseable {
    private static final String COMMIT = "COMMIT";
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration INTERRUPT_EVERY = Duration.ofMillis(2);

    private final Caller caller;
    private final Caller.State startedBy;
    private final Database database;
    private final Consumer<Operation> onClose;
    private final ReentrantLock busy = new ReentrantLock();
    // An interrupt hits whatever the connection runs, so none is sent while this is held.
    private final ReentrantLock steady = new ReentrantLock();
    private final List<Consumer<Boolean>> listeners = new ArrayList<>();
    private final List<Function<SqlError, Optional<SqlError>>> explainers = new ArrayList<>();
    private final List<Runnable> cleanups = new ArrayList<>();
    private volatile boolean cancelled;
    private volatile boolean tookEffect;
    private volatile @Nullable DuckRunner runner;
    private volatile @Nullable Connection connection;
    private boolean inTransaction;
    private boolean begun;
    private CommitLabel label = CommitLabel.NONE;

    Operation(Database database, Consumer<Operation> onClose, Caller caller) {
        this.caller = caller;
        this.startedBy = caller.state();
        this.database = database;
        this.onClose = onClose;
    }

    public static MiniLakeException cancelled() {
        return new MiniLakeException(ErrorCode.CANCELLED, "The statement was cancelled.");
    }

    /** Runs part of the operation, for whoever started it. A reset or close waits for the step to end. */
    public <T extends @Nullable Object> T step(Supplier<T> work) {
        busy.lock();
        try {
            checkCancelled();
            return Failures.contained(() -> caller.with(startedBy, work));
        } catch (SqlError e) {
            database.notice(e);
            if (e.is("DUCKDB_ERROR") || (e.is("TABLE_OR_VIEW_NOT_FOUND") && e.getSuppressed().length > 0)) {
                // Its catalog may be one that did not open again.
                database.requireTrusted();
            }
            throw explained(e);
        } finally {
            busy.unlock();
        }
    }

    /** As {@link #step}, with room on the stack to compile the statement, however deeply it nests. */
    public <T> T firstStep(String statement, Supplier<T> work) {
        return database.stack().on(statement, () -> step(work));
    }

    /**
     * Runs one statement of a script, for the current caller. What the statements before it held is freed, and a cancel
     * that came too late for them stops this one.
     */
    public <T extends @Nullable Object> T part(Supplier<T> work) {
        heedCancel();
        explainers.clear();
        release();
        Caller.State current = caller.state();
        return step(() -> caller.with(current, work));
    }

    /** Who started the operation, which a procedure that runs as its owner does not change. */
    public String sessionUser() {
        return startedBy.name();
    }

    /** Lets {@code explainer} give a better error for one that ends a step. It may run queries. */
    public void explainFailures(Function<SqlError, Optional<SqlError>> explainer) {
        explainers.add(explainer);
    }

    /** An unused path that DuckDB may read. What is put there is deleted when the operation closes. */
    public Path scratchFile() {
        Path folder =
                Path.of(texts("SELECT current_setting('temp_directory')").get(0).get(0));
        Path file = Disk.createDirectories(folder).resolve("scratch-" + UUID.randomUUID());
        whenClosed(() -> Disk.delete(file));
        return file;
    }

    public CommitLabel label() {
        return label;
    }

    /** Says what the Delta commits of the current statement record. */
    public void labelCommits(CommitLabel given) {
        label = given;
    }

    /** The name of the principal whom the current step is for. */
    public String user() {
        return caller.name();
    }

    public boolean isInTransaction() {
        return inTransaction;
    }

    public boolean isCancelled() {
        return cancelled && !tookEffect;
    }

    public void checkCancelled() {
        if (isCancelled()) {
            throw cancelled();
        }
    }

    /**
     * Runs the step that makes a write lasting, unless the operation is cancelled. If it answers true, every cancel
     * from then on is too late and is ignored, so that an operation that reports a cancel has left nothing.
     */
    public boolean takeEffect(BooleanSupplier attempt) {
        boolean before = tookEffect;
        steady.lock();
        try {
            checkCancelled();
            tookEffect = true;
        } finally {
            steady.unlock();
        }
        boolean done = false;
        try {
            done = attempt.getAsBoolean();
            return done;
        } finally {
            tookEffect = before || done;
        }
    }

    /** Lets a cancel through again, after a write that only prepared for the one that the user asked for. */
    public void heedCancel() {
        tookEffect = false;
    }

    /** Takes effect by moving finished files into place and deleting others, all as one change. */
    public void publishFiles(Map<Path, Path> moves, List<Path> deletes) {
        takeEffect(() -> {
            database.directory().changes().apply(moves, deletes);
            return true;
        });
    }

    /** Takes effect by giving finished files their names, all as one change, unless one of the names is taken. */
    public boolean linkFiles(Map<Path, Path> names) {
        return takeEffect(() -> database.directory().changes().link(names));
    }

    /** Writes this operation's SQL, and runs its queries. To write rows, use {@link #execute}. */
    public DuckRunner runner() {
        DuckRunner result = runner;
        if (result == null) {
            result = new DuckRunner(this::connection, database.functions(), database.stack());
            runner = result;
        }
        checkCancelled();
        return result;
    }

    /** The rows of a query that is small enough to run in Java, without DuckDB. */
    public Optional<List<@Nullable Object[]>> runLocally(Plan query) {
        Optional<List<@Nullable Object[]>> rows =
                database.runsLocally() ? LocalRunner.rows(query, this::isCancelled) : Optional.empty();
        checkCancelled();
        return rows;
    }

    /** Whether a DuckDB transaction is open, which does not see what other connections write. */
    public boolean hasJoined() {
        return begun;
    }

    /** Runs DuckDB SQL, and returns the number of rows that it changed. */
    public long execute(String sql) {
        return Math.max(0, runner().update(sql));
    }

    /** As {@link #execute}, for a write to a catalog's database, which is part of the transaction if one is open. */
    public long write(String sql) {
        join();
        return execute(sql);
    }

    /** Runs DuckDB SQL. The caller reads the statement's result, and closes it. */
    public Statement executed(String sql) throws SQLException {
        checkCancelled();
        Statement statement = connection().createStatement();
        // One that fails has closed itself.
        database.stack().execute(statement, sql);
        return statement;
    }

    /** Runs a DuckDB query with a small result, and returns its cells as text; NULL is empty. */
    public List<List<String>> texts(String sql) {
        try (Statement statement = executed(sql);
                ResultSet result = statement.getResultSet()) {
            int width = result.getMetaData().getColumnCount();
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>(width);
                for (int i = 1; i <= width; i++) {
                    String cell = result.getString(i);
                    row.add(cell == null ? "" : cell);
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw DuckErrors.translate(e);
        }
    }

    /** Runs a short DuckDB statement, such as ATTACH, that a cancel must not cut in half. */
    public void administer(String sql) {
        steady.lock();
        try (Statement statement = connection().createStatement()) {
            if (COMMIT.equals(sql)) {
                database.commit(statement);
            } else {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw DuckErrors.translate(e);
        } finally {
            steady.unlock();
        }
    }

    /** Runs {@code work} in a DuckDB transaction, or in the one that is open. It can write to one catalog only. */
    public <T> T transaction(Supplier<T> work) {
        if (inTransaction) {
            return work.get();
        }
        inTransaction = true;
        boolean committed = false;
        try {
            T result = work.get();
            committed = takeEffect(this::commit);
            return result;
        } finally {
            inTransaction = false;

            for (Consumer<Boolean> listener : listeners) {
                listener.accept(committed);
            }
            listeners.clear();
            rollBack();
        }
    }

    public void transaction(Runnable work) {
        transaction(() -> {
            work.run();
            return true;
        });
    }

    /** Runs {@code work} once the current statement is over, on whichever thread ends it. */
    public void whenClosed(Runnable work) {
        cleanups.add(work);
    }

    /** Tells {@code listener} whether the open transaction committed, once that is known. */
    public void afterTransaction(Consumer<Boolean> listener) {
        listeners.add(listener);
    }

    /** Runs {@code work} once the open transaction has committed, or now if there is none. */
    public void whenCommitted(Runnable work) {
        if (!inTransaction) {
            work.run();
            return;
        }
        afterTransaction(committed -> {
            if (committed) {
                work.run();
            }
        });
    }

    /** Stops the operation. Returns when it has stopped, or after two seconds if it is slow to. */
    public void cancel() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!tryAbort() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(INTERRUPT_EVERY.toNanos());
        }
    }

    @Override
    public void close() {
        busy.lock();
        try {
            cancelled = true;
            tookEffect = false;
            release();
        } finally {
            busy.unlock();
            onClose.accept(this);
        }
    }

    private void release() {
        steady.lock();
        try {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            throw DuckErrors.translate(e);
        } finally {
            DuckRunner used = runner;
            if (used != null) {
                used.close();
            }
            runner = null;
            connection = null;
            steady.unlock();
            cleanups.forEach(Runnable::run);
            cleanups.clear();
        }
    }

    void signal() {
        cancelled = true;
        if (steady.tryLock()) {
            try {
                interrupt();
            } finally {
                steady.unlock();
            }
        }
    }

    /** Whether this thread is in one of the operation's steps. */
    boolean isHere() {
        return busy.isHeldByCurrentThread();
    }

    private void interrupt() {
        if (tookEffect) {
            return;
        }
        Optional.ofNullable(runner).ifPresent(DuckRunner::cancel);
        Optional.ofNullable(connection).ifPresent(DriverInternals::interrupt);
    }

    void abort() {
        while (!tryAbort()) {
            LockSupport.parkNanos(INTERRUPT_EVERY.toNanos());
        }
    }

    // DuckDB forgets an interrupt that comes just before a query starts, so callers repeat this until the step ends.
    private boolean tryAbort() {
        signal();
        if (!busy.tryLock()) {
            return false;
        }
        try {
            close();
            return true;
        } finally {
            busy.unlock();
        }
    }

    private SqlError explained(SqlError failure) {
        return explainers.stream()
                .flatMap(explainer -> explainer.apply(failure).stream())
                .findFirst()
                .orElse(failure);
    }

    private Connection connection() {
        Connection result = connection;
        if (result == null) {
            result = database.connect();
            connection = result;
        }
        return result;
    }

    /** Makes what DuckDB runs from here on part of the open transaction. Without this, that never reaches DuckDB. */
    public void join() {
        if (inTransaction && !begun) {
            administer("BEGIN");
            begun = true;
        }
    }

    private boolean commit() {
        if (begun) {
            administer(COMMIT);
            begun = false;
        }
        return true;
    }

    private void rollBack() {
        if (begun) {
            begun = false;
            try {
                administer("ROLLBACK");
            } catch (SqlError e) {
                // A COMMIT that failed has rolled back already, and its error is the one to report.
                database.notice(e);
            }
        }
    }
}
