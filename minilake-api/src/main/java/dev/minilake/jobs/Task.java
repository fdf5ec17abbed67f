package dev.minilake.jobs;

import dev.minilake.Doc;
import dev.minilake.Resource;
import dev.minilake.warehouse.SavedQuery;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** A step of a job: a view of the REST API's {@code Task}. */
public final class Task extends Resource {
    /** A view of {@code doc}. */
    public Task(Doc doc) {
        super(doc);
    }

    /** A task that runs a saved query on the warehouse it is attached to. */
    public static Task sql(String key, SavedQuery query) {
        Doc sql = Doc.of("query", Doc.of("query_id", query.id()))
                .withOptional("warehouse_id", query.warehouseId().orElse(null));
        return new Task(Doc.of("task_key", key, "sql_task", sql));
    }

    /** A task that runs the notebook at a workspace path. */
    public static Task notebook(String key, String path) {
        return new Task(Doc.of("task_key", key, "notebook_task", Doc.of("notebook_path", path)));
    }

    /** A task that runs a Python file of the workspace, a volume or DBFS. */
    public static Task python(String key, String file, String... arguments) {
        return new Task(Doc.of(
                "task_key", key, "spark_python_task", Doc.of("python_file", file, "parameters", List.of(arguments))));
    }

    /** This task with one more setting of the REST API, such as {@code max_retries} or {@code run_if}. */
    public Task with(String field, Object value) {
        return new Task(doc().with(field, value));
    }

    /** This task, to be run after the tasks with the given keys and no others. */
    public Task dependsOn(String first, String... more) {
        List<Doc> dependencies = Stream.concat(Stream.of(first), Arrays.stream(more))
                .map(key -> Doc.of("task_key", key))
                .toList();
        return new Task(doc().with("depends_on", dependencies));
    }

    /** The {@code task_key}, unique in the job. */
    public String key() {
        return doc().text("task_key");
    }

    /** The keys of the tasks that this one waits for. */
    public List<String> dependencies() {
        return doc().docs("depends_on").stream()
                .map(task -> task.text("task_key"))
                .toList();
    }

    @Override
    public String toString() {
        return "Task[" + key() + "]";
    }
}
