package dev.minilake.jobs;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.Resource;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A run of a job, or of one of its tasks: a view of the REST API's {@code Run} or {@code RunTask}. */
public final class Run extends Resource {
    private static final Set<String> ENDED = Set.of("TERMINATED", "SKIPPED", "INTERNAL_ERROR");

    /** A view of {@code doc}. */
    public Run(Doc doc) {
        super(doc);
    }

    /** The {@code run_id}. Each task's run has one of its own. */
    public long id() {
        return doc().number("run_id");
    }

    /** Such as {@code RUNNING} or {@code TERMINATED}. As on Databricks, a failed job ends in {@code INTERNAL_ERROR}. */
    public String lifeCycleState() {
        return doc().text("state", "life_cycle_state");
    }

    /** How the run ended, such as {@code SUCCESS}, {@code FAILED} or {@code UPSTREAM_FAILED}. */
    public Optional<String> resultState() {
        return doc().findText("state", "result_state");
    }

    /** Why the run is in its state, or the empty string. {@link Jobs#output} has the error of a failed task. */
    public String stateMessage() {
        return doc().findText("state", "state_message").orElse("");
    }

    /** Whether the run is over, well or badly. */
    public boolean ended() {
        return ENDED.contains(lifeCycleState());
    }

    /** Whether the run ended in {@code SUCCESS}. */
    public boolean succeeded() {
        return resultState().filter("SUCCESS"::equals).isPresent();
    }

    /** The latest attempt of each task, by task key. */
    public Map<String, Run> tasks() {
        Map<String, Run> tasks = new LinkedHashMap<>();
        doc().docs("tasks").forEach(task -> tasks.put(task.text("task_key"), new Run(task)));
        return Collections.unmodifiableMap(tasks);
    }

    /** The run of one task; fails if there is no such key. */
    public Run task(String key) {
        Run task = tasks().get(key);
        if (task == null) {
            throw new MiniLakeException(
                    ErrorCode.INVALID_PARAMETER_VALUE,
                    "Run " + id() + " has no task '" + key + "'. It has " + tasks().keySet() + ".");
        }
        return task;
    }

    @Override
    public String toString() {
        String message = stateMessage().isEmpty() ? "" : ", " + stateMessage();
        return "Run[" + id() + ", " + resultState().orElse(lifeCycleState()) + message + "]";
    }
}
