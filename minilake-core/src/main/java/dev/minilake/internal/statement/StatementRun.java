package dev.minilake.internal.statement;

import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.error.Failures;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.CatalogError;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.statement.context.SessionState;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.statement.session.Execution;
import dev.minilake.sql.DataType.Field;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One statement, from its start until its cursor is closed. Every failure leaves here as users should see it. */
final class StatementRun implements Execution {
    /** Is told once that the statement has ended. */
    interface Listener {
        void ended(long nanos, @Nullable String error);
    }

    private final Listener listener;
    private final UserSession session;
    private final String text;
    private final Function<Operation, Cursor> body;
    private volatile @Nullable Future<?> timer;
    private volatile boolean timedOut;
    private final AtomicBoolean reported = new AtomicBoolean();
    private volatile @Nullable Operation operation;
    private volatile boolean cancelled;
    private volatile @Nullable String error;
    private volatile long startNanos;

    StatementRun(UserSession session, String text, Function<Operation, Cursor> body, Listener listener) {
        this.listener = listener;
        this.session = session;
        this.text = text;
        this.body = body;
    }

    @Override
    public Cursor run() {
        Operation started = session.begin(this);
        operation = started;
        startNanos = System.nanoTime();
        boolean open = false;
        try {
            if (cancelled) {
                throw Operation.cancelled();
            }
            startTimer();
            Cursor rows = explained(started, () -> started.firstStep(text, () -> body.apply(started)));
            open = true;
            return new Rows(started, rows);
        } finally {
            if (!open) {
                end(started);
            }
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
        Operation started = operation;
        if (started != null) {
            started.cancel();
        }
    }

    private void startTimer() {
        long seconds = Long.parseLong(session.state().settings().getOrDefault(SessionState.STATEMENT_TIMEOUT, "0"));
        if (seconds > 0) {
            timer = session.engine().after(Duration.ofSeconds(seconds), () -> {
                timedOut = true;
                cancel();
            });
        }
    }

    private <T extends @Nullable Object> T explained(Operation started, Supplier<T> work) {
        try {
            return work.get();
        } catch (MiniLakeException e) {
            throw noted(Failures.logged(explain(started, e)));
        }
    }

    private MiniLakeException noted(MiniLakeException failure) {
        error = failure.getMessage();
        return failure;
    }

    private MiniLakeException explain(Operation started, MiniLakeException failure) {
        if (started.isCancelled()) {
            return timedOut
                    ? SqlError.of(
                            "QUERY_EXECUTION_TIMEOUT_EXCEEDED", "The statement ran longer than STATEMENT_TIMEOUT.")
                    : Operation.cancelled();
        }
        return failure instanceof CatalogError error ? error.inSql() : failure;
    }

    private void end(Operation started) {
        if (reported.compareAndSet(false, true)) {
            listener.ended(System.nanoTime() - startNanos, error);
        }
        Optional.ofNullable(timer).ifPresent(waiting -> waiting.cancel(false));
        session.ended(this);
        started.close();
    }

    private final class Rows implements Cursor {
        private final Operation started;
        private final Cursor rows;
        private final Supplier<@Nullable Object @Nullable []> next;

        Rows(Operation started, Cursor rows) {
            this.started = started;
            this.rows = rows;
            Supplier<@Nullable Object @Nullable []> read = rows::next;
            this.next = () -> started.step(read);
        }

        @Override
        public List<Field> columns() {
            return rows.columns();
        }

        @Override
        public @Nullable Object @Nullable [] next() {
            // Rows in memory report work that is done, which a late cancel must not disown.
            return rows.isLive() ? explained(started, next) : rows.next();
        }

        @Override
        public void readWhile(Predicate<@Nullable Object[]> reader) {
            if (!rows.isLive()) {
                rows.readWhile(reader);
                return;
            }
            explained(
                    started,
                    () -> started.step(() -> {
                        rows.readWhile(row -> {
                            started.checkCancelled();
                            return reader.test(row);
                        });
                        return rows;
                    }));
        }

        @Override
        public boolean isLive() {
            return rows.isLive();
        }

        /** Closing the operation's connection closes the result too. */
        @Override
        public void close() {
            end(started);
        }
    }
}
