package dev.minilake.connect.internal.session;

import com.google.protobuf.UnsafeByteOperations;
import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.connect.internal.value.ArrowRows;
import dev.minilake.connect.internal.value.ProtoTypes;
import dev.minilake.connect.proto.Base.ExecutePlanResponse;
import dev.minilake.internal.base.error.Failures;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.statement.session.Execution;
import dev.minilake.sql.DataType;
import dev.minilake.warehouse.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One ExecutePlan of a client: the statements that it runs, and its answer. */
public final class ClientOperation {
    private static final int MOST_MISSED_CHECKS = 5;
    private static final int MOST_BATCH_ROWS = 65_536;
    private static final long MOST_BATCH_BYTES = 2 << 20;

    private final ClientSession session;
    private final String id;
    private final List<String> tags;
    private final ResponseLog responses = new ResponseLog();
    private final Map<String, ExecutePlanResponse.ObservedMetrics> observed = new LinkedHashMap<>();
    private final Set<Execution> running = ConcurrentHashMap.newKeySet();
    private volatile boolean interrupted;
    private final AtomicInteger sent = new AtomicInteger();
    private final AtomicBoolean checking = new AtomicBoolean();
    private volatile int missedChecks;

    ClientOperation(ClientSession session, String id, List<String> tags) {
        this.session = session;
        this.id = id;
        this.tags = tags;
    }

    public ClientSession session() {
        return session;
    }

    public String id() {
        return id;
    }

    public List<String> tags() {
        return tags;
    }

    public ResponseLog responses() {
        return responses;
    }

    /** Does the operation's work. How it ends is for the attached call to tell. */
    public void perform(Runnable work, boolean reattachable) {
        RuntimeException failure = Operation.cancelled();
        try {
            Failures.contained(() -> {
                work.run();
                return this;
            });
            if (reattachable || !observed.isEmpty()) {
                ExecutePlanResponse.Builder last =
                        ExecutePlanResponse.newBuilder().addAllObservedMetrics(observed.values());
                send(
                        reattachable
                                ? last.setResultComplete(ExecutePlanResponse.ResultComplete.getDefaultInstance())
                                : last,
                        false);
            }
            failure = null;
        } catch (RuntimeException e) {
            failure = e;
        } finally {
            responses.end(failure);
        }
    }

    /**
     * Runs a statement that the journal and the query history show, and gives its rows to {@code reader}.
     *
     * @see FrameSession#prepare(String, boolean, Function)
     */
    public void run(
            String description, boolean isQuery, Function<StatementContext, Cursor> body, Consumer<Cursor> reader) {
        Execution execution = session.statements().prepare(description, isQuery, body);
        running.add(execution);
        if (interrupted) {
            execution.cancel();
        }
        Consumer<Statement> history =
                session.access().inHistory(UUID.randomUUID().toString(), description);
        Doc status = Doc.of("state", "FAILED");
        try (Cursor rows = execution.run()) {
            reader.accept(rows);
            status = Doc.of("state", "SUCCEEDED");
        } catch (MiniLakeException e) {
            status = Doc.of(
                    "state",
                    e.errorCode() == ErrorCode.CANCELLED ? "CANCELED" : "FAILED",
                    "error",
                    Doc.of("message", e.getMessage()));
            throw e;
        } finally {
            running.remove(execution);
            history.accept(new Statement(Doc.of("status", status)));
        }
    }

    /** Runs a statement that changes something, and whose rows nobody wants. */
    public void run(String description, Function<StatementContext, Cursor> body) {
        run(description, false, body, rows -> {});
    }

    public void sendRows(Cursor rows) {
        ZoneId zone = session.statements().timeZone();
        long offset = 0;
        @Nullable Object[] next = rows.next();
        do {
            List<@Nullable Object[]> batch = new ArrayList<>();
            for (long bytes = 0;
                    next != null && batch.size() < MOST_BATCH_ROWS && bytes < MOST_BATCH_BYTES;
                    next = rows.next()) {
                batch.add(next);
                bytes += Values.bytes(next);
            }
            ExecutePlanResponse.Builder response = ExecutePlanResponse.newBuilder()
                    .setArrowBatch(ExecutePlanResponse.ArrowBatch.newBuilder()
                            .setRowCount(batch.size())
                            .setStartOffset(offset)
                            .setData(UnsafeByteOperations.unsafeWrap(ArrowRows.write(rows.columns(), zone, batch))));
            send(
                    offset == 0 ? response.setSchema(ProtoTypes.write(DataType.struct(rows.columns()))) : response,
                    next != null);
            offset += batch.size();
        } while (next != null);
    }

    /** With {@code now} the client gets the response at once, and otherwise perhaps only with the next. */
    public void send(ExecutePlanResponse.Builder response, boolean now) {
        responses.send(addressed(response), now);
    }

    private ExecutePlanResponse addressed(ExecutePlanResponse.Builder response) {
        return response.setSessionId(session.id())
                .setServerSideSessionId(session.serverId())
                .setOperationId(id)
                .setResponseId(id + "-" + sent.getAndIncrement())
                .build();
    }

    /** Ends the operation if its client has not been there for several checks. A slow client can block this. */
    void checkClient() {
        if (isRunning() && checking.compareAndSet(false, true)) {
            missedChecks = responses.probe(addressed(ExecutePlanResponse.newBuilder())) ? 0 : missedChecks + 1;
            checking.set(false);
            if (missedChecks >= MOST_MISSED_CHECKS) {
                session.release(this);
            }
        }
    }

    /** The metrics go with the last response. */
    public void observe(ExecutePlanResponse.ObservedMetrics metrics) {
        observed.put(metrics.getName(), metrics);
    }

    public boolean isInterrupted() {
        return interrupted;
    }

    boolean isRunning() {
        return !responses.hasEnded();
    }

    void interrupt() {
        interrupted = true;
        running.forEach(Execution::cancel);
    }

    void abandon() {
        responses.abandon();
        interrupt();
    }
}
