package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import dev.minilake.internal.store.DocumentStore;
import dev.minilake.internal.store.Documents;
import dev.minilake.internal.store.Fields;
import dev.minilake.internal.store.Ids;
import dev.minilake.internal.store.Paging;
import dev.minilake.jobs.Job;
import dev.minilake.jobs.Run;
import dev.minilake.jobs.Task;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The records of runs. Each task's run is a document of its own, so that a step of a large job writes little. */
final class RunStore {
    private static final String TASK_RUN_IDS = "task_run_ids";
    private static final int PAGE_SIZE = 25;

    private final DocumentStore store;
    private final Documents jobRuns;
    private final Documents taskRuns;
    private final Documents outputs;
    private final Clock clock;

    RunStore(DocumentStore store, Clock clock) {
        this.store = store;
        this.jobRuns = store.collection("job-runs");
        this.taskRuns = store.collection("task-runs");
        this.outputs = store.collection("run-outputs");
        this.clock = clock;
    }

    Run create(Job job, Doc request) {
        return store.atomically(() -> {
            long id = store.nextNumber("runs");
            List<Long> taskIds = new ArrayList<>();
            for (Task task : job.tasks()) {
                long taskId = store.nextNumber("runs");
                Doc identity = Doc.of("run_id", taskId, "job_id", job.id(), "job_run_id", id, "attempt_number", 0);
                String state = task.dependencies().isEmpty() ? "PENDING" : "BLOCKED";
                taskRuns.put(key(taskId), task.doc().merge(identity).merge(active(state)));
                taskIds.add(taskId);
            }
            Map<String, String> given = request.textMap("job_parameters");
            List<Doc> parameters = job.settings().docs("parameters").stream()
                    .map(parameter -> parameter.withOptional("value", given.get(parameter.text("name"))))
                    .toList();
            Doc run = Doc.of("run_id", id, "job_id", job.id(), "job_run_id", id, "number_in_job", id)
                    .merge(Doc.of("original_attempt_run_id", id, "run_name", job.name(), "run_type", "JOB_RUN"))
                    .merge(Doc.of("trigger", "ONE_TIME", "creator_user_name", Ids.USER_NAME))
                    .merge(Doc.of("start_time", clock.millis(), "end_time", 0, TASK_RUN_IDS, taskIds))
                    .withOptional("job_parameters", parameters.isEmpty() ? null : parameters)
                    .withOptional(
                            "overriding_parameters", request.has("sql_params") ? request.only("sql_params") : null);
            return withTasks(jobRuns.put(key(id), run.merge(active("QUEUED"))));
        });
    }

    Run get(long id) {
        return jobRuns.find(key(id))
                .map(this::withTasks)
                .or(() -> taskRuns.find(key(id)).map(Run::new))
                .orElseThrow(() -> Fields.invalid("Run " + id + " does not exist."));
    }

    /** The runs of jobs, newest first. The filter sees them without their tasks. */
    List<Run> list(Predicate<Run> filter) {
        return jobRuns.view().descendingMap().values().stream()
                .filter(doc -> filter.test(new Run(doc)))
                .map(this::withTasks)
                .toList();
    }

    Page<Run> list(Predicate<Run> filter, PageRequest page) {
        return Paging.page(jobRuns.view().descendingMap(), doc -> filter.test(new Run(doc)), page, PAGE_SIZE)
                .map(this::withTasks);
    }

    Doc output(long taskRunId) {
        return outputs.find(key(taskRunId)).orElse(Doc.EMPTY);
    }

    void beginJob(long id) {
        jobRuns.update(key(id), run -> run.merge(active("RUNNING")));
    }

    void beginTask(long id) {
        taskRuns.update(key(id), run -> run.with("start_time", clock.millis()).merge(active("RUNNING")));
    }

    void endTask(long id, Outcome outcome, String message, Doc output) {
        store.atomically(() -> {
            if (!output.isEmpty()) {
                outputs.put(key(id), output);
            }
            return taskRuns.update(key(id), run -> ended(run, outcome, message, false));
        });
    }

    /** Ends the run of a job, and with it each task that has not ended. */
    void endJob(long id, Outcome outcome, String message) {
        store.atomically(() -> {
            for (Run task : get(id).tasks().values()) {
                if (!task.ended()) {
                    endTask(task.id(), outcomeOfUnfinished(task, outcome), message, Doc.EMPTY);
                }
            }
            return jobRuns.update(key(id), run -> ended(run, outcome, message, true));
        });
    }

    private static Outcome outcomeOfUnfinished(Run task, Outcome ofJob) {
        if (!task.lifeCycleState().equals("BLOCKED")) {
            return ofJob;
        }
        return switch (ofJob) {
            case CANCELED -> Outcome.UPSTREAM_CANCELED;
            case FAILED -> Outcome.UPSTREAM_FAILED;
            default -> ofJob;
        };
    }

    private Run withTasks(Doc run) {
        List<Doc> tasks = run.numbers(TASK_RUN_IDS).stream()
                .flatMap(id -> taskRuns.find(key(id)).stream())
                .toList();
        return new Run(run.without(TASK_RUN_IDS).with("tasks", tasks));
    }

    private static Doc active(String state) {
        return Doc.of(
                "state", Doc.of("life_cycle_state", state, "state_message", ""), "status", Doc.of("state", state));
    }

    private Doc ended(Doc run, Outcome outcome, String message, boolean ofJob) {
        long now = clock.millis();
        long start = run.findNumber("start_time").orElse(now);
        Doc state = Doc.of("life_cycle_state", outcome.lifeCycleState(ofJob), "result_state", outcome)
                .merge(Doc.of("state_message", message, "user_cancelled_or_timedout", outcome == Outcome.CANCELED));
        Doc details = Doc.of(
                "code",
                outcome.terminationCode(),
                "type",
                outcome.isFailure() ? "CLIENT_ERROR" : "SUCCESS",
                "message",
                message);
        return run.merge(
                        Doc.of("state", state, "status", Doc.of("state", "TERMINATED", "termination_details", details)))
                .merge(Doc.of(
                        "start_time",
                        start,
                        "end_time",
                        now,
                        ofJob ? "run_duration" : "execution_duration",
                        now - start));
    }

    private static String key(long id) {
        return Long.toString(id);
    }
}
