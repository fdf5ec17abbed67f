package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;

/** The runs that have not ended. Of each job, the oldest run, as many as it allows at once, and the others wait. */
final class RunQueue {
    private final LongUnaryOperator limitOfJob;
    // Oldest first.
    private final Map<Long, ActiveRun> active = new LinkedHashMap<>();

    RunQueue(LongUnaryOperator limitOfJob) {
        this.limitOfJob = limitOfJob;
    }

    /** The run is made under the lock, so that whoever sees its record also finds it here. */
    synchronized ActiveRun add(Supplier<ActiveRun> maker) {
        ActiveRun run = maker.get();
        active.put(run.id(), run);
        advance(run.jobId());
        Doc settings = run.settings();
        boolean queues = run.request()
                .findFlag("queue", "enabled")
                .or(() -> settings.findFlag("queue", "enabled"))
                .orElse(true);
        if (!queues || settings.number("max_concurrent_runs") == 0) {
            run.dequeue(false);
        }
        return run;
    }

    synchronized void remove(ActiveRun run) {
        active.remove(run.id(), run);
        advance(run.jobId());
    }

    /** Lets as many runs of the job go as it now allows. */
    synchronized void advance(long jobId) {
        ofJob(jobId).stream().limit(limitOfJob.applyAsLong(jobId)).forEach(run -> run.dequeue(true));
    }

    synchronized List<ActiveRun> ofJob(long jobId) {
        return active.values().stream().filter(run -> run.jobId() == jobId).toList();
    }

    synchronized Optional<ActiveRun> find(long runId) {
        return Optional.ofNullable(active.get(runId));
    }
}
