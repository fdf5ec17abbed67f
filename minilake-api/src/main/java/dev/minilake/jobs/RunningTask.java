package dev.minilake.jobs;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a {@link StandIn} can see and do. */
public interface RunningTask {
    /** The task's settings, with each {@code {{...}}} reference resolved. */
    Task task();

    /** The task's named parameters, overridden by the job's and the run's: what a notebook's widgets would hold. */
    Map<String, String> parameters();

    /** 0 at first, and one more for each retry or repair. */
    int attempt();

    /** Sets a task value: a string, number, boolean, list, map or {@link dev.minilake.Doc}. */
    void setValue(String key, @Nullable Object value);

    /** A value that an earlier task set. Whole numbers come back as {@link Long}. */
    Optional<Object> value(String taskKey, String key);

    /** Adds a line to the task's log. */
    void log(String line);

    /** Sets the result, as {@code dbutils.notebook.exit} does. */
    void setResult(String result);
}
