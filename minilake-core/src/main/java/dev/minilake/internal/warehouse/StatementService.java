package dev.minilake.internal.warehouse;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.sql.session.Session;
import dev.minilake.internal.sql.session.Sessions;
import dev.minilake.internal.store.Ids;
import dev.minilake.internal.store.LakeDirectory;
import dev.minilake.internal.store.Lifecycle;
import dev.minilake.internal.work.Workers;
import dev.minilake.warehouse.ResultChunk;
import dev.minilake.warehouse.Statement;
import dev.minilake.warehouse.Statements;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;

/** Statement Execution. Statements and their results do not outlive the process. */
public final class StatementService implements Statements, Lifecycle {
    private static final Duration RESULT_LIFETIME = Duration.ofHours(1);
    private static final Duration SWEEP_INTERVAL = Duration.ofMinutes(5);
    private static final int MOST_REMEMBERED = 10_000;

    private record Ended(StatementRun run, Instant expiry) {}

    private final WarehouseService warehouses;
    private final Sessions sessions;
    private final ChunkStore chunks;
    private final Ids ids;
    private final Clock clock;
    private final Workers workers = new Workers("minilake-statement");
    private final Map<String, StatementRun> runs = new ConcurrentHashMap<>();
    // Both are oldest first, and guarded by this.
    private final Deque<Ended> readable = new ArrayDeque<>();
    private final Deque<Ended> expired = new ArrayDeque<>();
    private boolean sweepScheduled;

    public StatementService(
            WarehouseService warehouses, Sessions sessions, LakeDirectory directory, Ids ids, Clock clock) {
        this.warehouses = warehouses;
        this.sessions = sessions;
        this.chunks = new ChunkStore(() -> directory.scratch("results"));
        this.ids = ids;
        this.clock = clock;
        warehouses.onStop(id ->
                runs.values().stream().filter(run -> run.warehouseId.equals(id)).forEach(StatementRun::cancel));
    }

    @Override
    public Statement execute(Doc body) {
        StatementRequest request = StatementRequest.of(body);
        StatementRun run = workers.admit(() -> register(request));
        if (request.cancelOnTimeout()) {
            // The statement cannot outlast the wait, so it needs no thread of its own.
            Future<?> timeout = workers.schedule(run::cancel, request.waitTimeout());
            workers.runHere(run);
            timeout.cancel(false);
            return run.view();
        }
        if (request.waitTimeout().isZero()) {
            Statement pending = run.view();
            workers.runInBackground(run);
            return pending;
        }
        workers.runInBackground(run);
        run.await(request.waitTimeout());
        return run.view();
    }

    @Override
    public Statement get(String id) {
        return find(id).view();
    }

    @Override
    public void cancel(String id) {
        find(id).cancel();
    }

    @Override
    public void close(String id) {
        find(id).close();
    }

    @Override
    public ResultChunk chunk(String id, long index) {
        return find(id).chunk(index);
    }

    @Override
    public void stop() {
        workers.stop();
        synchronized (this) {
            runs.values().forEach(StatementRun::close);
            runs.clear();
            readable.clear();
            expired.clear();
        }
    }

    @Override
    public void start() {
        workers.resume();
    }

    @Override
    public void close() {
        workers.close();
    }

    private StatementRun register(StatementRequest request) {
        warehouses.start(request.warehouseId());
        Session session = sessions.open(request.catalog(), request.schema());
        StatementRun run = new StatementRun(ids.uuid(), request, session, chunks, this::remember);
        runs.put(run.id, run);
        return run;
    }

    private StatementRun find(String id) {
        expire();
        StatementRun run = runs.get(id);
        if (run == null) {
            throw new MiniLakeException(ErrorCode.NOT_FOUND, "The statement " + id + " was not found.");
        }
        return run;
    }

    private synchronized void remember(StatementRun run) {
        readable.add(new Ended(run, clock.instant().plus(RESULT_LIFETIME)));
        if (readable.size() + expired.size() > MOST_REMEMBERED) {
            StatementRun oldest = (expired.isEmpty() ? readable : expired).remove().run;
            runs.remove(oldest.id);
            oldest.close();
        }
        scheduleSweep();
    }

    private synchronized void expire() {
        Instant now = clock.instant();
        while (!readable.isEmpty() && !readable.element().expiry.isAfter(now)) {
            Ended ended = readable.remove();
            expired.add(ended);
            ended.run.close();
        }
    }

    /** Frees the files of a lake that nobody calls any more. */
    private synchronized void sweep() {
        sweepScheduled = false;
        expire();
        scheduleSweep();
    }

    private void scheduleSweep() {
        if (!sweepScheduled && !readable.isEmpty()) {
            sweepScheduled = true;
            workers.schedule(this::sweep, SWEEP_INTERVAL);
        }
    }
}
