package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.work.Workers;
import dev.minilake.jobs.Job;
import dev.minilake.jobs.Run;
import dev.minilake.jobs.Task;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Takes one run of a job through its tasks, one at a time. */
final class ActiveRun implements Workers.Work, TaskKind.Context {
    private static final String TASK_FAILED = "Workload failed, see run output for details.";

    final Job job;
    final Run created;
    private final Doc request;
    private final RunStore runs;
    private final TaskKinds kinds;
    private final Consumer<ActiveRun> endListener;
    private final CompletableFuture<Boolean> turn = new CompletableFuture<>();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile boolean cancelled;
    private volatile Runnable interrupt = () -> {};

    ActiveRun(Job job, Doc request, RunStore runs, TaskKinds kinds, Consumer<ActiveRun> endListener) {
        this.job = job;
        this.created = runs.create(job, request);
        this.request = request;
        this.runs = runs;
        this.kinds = kinds;
        this.endListener = endListener;
    }

    /** Takes the run out of the queue, to be run or else skipped. Only the first call counts. */
    void dequeue(boolean toRun) {
        turn.complete(toRun);
    }

    @Override
    public void run() {
        try {
            if (turn.join()) {
                runs.beginJob(created.id());
                runTasks();
            } else if (cancelled) {
                endCancelled();
            } else {
                runs.endJob(
                        created.id(),
                        Outcome.MAXIMUM_CONCURRENT_RUNS_REACHED,
                        "Skipping this run because the job's limit of concurrent runs has been reached.");
            }
        } catch (RuntimeException | Error e) {
            LoggerFactory.getLogger(ActiveRun.class).error("Run {} failed inside MiniLake", created.id(), e);
            runs.endJob(created.id(), Outcome.FAILED, "The run failed inside MiniLake: " + e);
        } finally {
            endListener.accept(this);
            ended.countDown();
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
        dequeue(false);
        interrupt.run();
    }

    /** Whether the run ended in time. */
    boolean await(Duration timeout) {
        try {
            return ended.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Workers.interrupted(e);
        }
    }

    @Override
    public Map<String, String> jobParameters() {
        Map<String, String> values = new HashMap<>();
        job.settings()
                .docs("parameters")
                .forEach(parameter -> values.put(parameter.text("name"), parameter.text("default")));
        values.putAll(request.textMap("job_parameters"));
        return values;
    }

    @Override
    public Doc request() {
        return request;
    }

    @Override
    public void onCancel(Runnable action) {
        interrupt = action;
        if (cancelled) {
            action.run();
        }
    }

    private void runTasks() {
        TaskGraph graph = new TaskGraph(job.tasks());
        Map<String, Run> taskRuns = created.tasks();
        Map<String, Outcome> outcomes = new LinkedHashMap<>();
        for (Task task : graph.inOrder()) {
            if (!cancelled) {
                long id = Objects.requireNonNull(taskRuns.get(task.key())).id();
                outcomes.put(
                        task.key(),
                        runOrSkip(
                                task,
                                id,
                                task.dependencies().stream().map(outcomes::get).toList()));
            }
        }
        List<String> failed = outcomes.entrySet().stream()
                .filter(entry -> entry.getValue().isFailure())
                .map(Map.Entry::getKey)
                .toList();
        if (cancelled) {
            endCancelled();
        } else if (failed.isEmpty()) {
            runs.endJob(created.id(), Outcome.SUCCESS, "");
        } else {
            Outcome outcome = failed.stream().anyMatch(graph::isLeaf) ? Outcome.FAILED : Outcome.SUCCESS_WITH_FAILURES;
            runs.endJob(created.id(), outcome, "Task " + failed.get(0) + " failed with message: " + TASK_FAILED);
        }
    }

    private Outcome runOrSkip(Task task, long id, List<Outcome> dependencies) {
        Optional<Outcome> skipped = task.doc().findFlag("disabled").orElse(false)
                ? Optional.of(Outcome.DISABLED)
                : RunIf.of(task).skip(dependencies);
        if (skipped.isPresent()) {
            return endTask(id, skipped.get(), "", Doc.EMPTY);
        }
        runs.beginTask(id);
        try {
            return endTask(id, Outcome.SUCCESS, "", kinds.run(task, this));
        } catch (MiniLakeException e) {
            if (cancelled) {
                return endTask(id, Outcome.CANCELED, "Run cancelled.", Doc.EMPTY);
            }
            // What MiniLake cannot do is said where a user looks first; on Databricks it would have run.
            String message = e.errorCode() == ErrorCode.NOT_IMPLEMENTED ? e.getMessage() : TASK_FAILED;
            return endTask(id, Outcome.FAILED, message, Doc.of("error", e.getMessage()));
        }
    }

    private Outcome endTask(long id, Outcome outcome, String message, Doc output) {
        runs.endTask(id, outcome, message, output);
        return outcome;
    }

    private void endCancelled() {
        runs.endJob(created.id(), Outcome.CANCELED, "Run cancelled.");
    }
}
