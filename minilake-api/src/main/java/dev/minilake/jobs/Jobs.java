package dev.minilake.jobs;

import dev.minilake.Doc;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The jobs of a lake, and their runs.
 *
 * <pre>{@code
 * Job job = lake.jobs().create("nightly",
 *         Task.sql("load", lake.queries().create("load", "CREATE TABLE n AS SELECT 1 AS id")),
 *         Task.sql("copy", lake.queries().create("copy", "CREATE TABLE m AS SELECT * FROM n")).dependsOn("load"));
 * Run run = lake.jobs().runAndWait(job.id(), Duration.ofSeconds(30));
 * }</pre>
 *
 * <p>A task of a kind that MiniLake cannot run fails, and says so.
 */
public interface Jobs {
    /** Creates a job with the given tasks. */
    default Job create(String name, Task... tasks) {
        return create(Doc.of(
                "name", name, "tasks", Arrays.stream(tasks).map(Task::doc).toList()));
    }

    /** Creates a job from the body of the REST call. Unknown fields are kept; a cycle of tasks is refused. */
    Job create(Doc settings);

    /** The job; fails if it does not exist. */
    Job get(long jobId);

    /** The job, if it exists. */
    Optional<Job> find(long jobId);

    /** All jobs, newest first. */
    List<Job> list();

    /** A page of the jobs that pass {@code filter}, which has the arguments of the REST call: {@code name}. */
    Page<Job> list(Doc filter, PageRequest page);

    /** Deletes the job, and cancels its active runs. */
    void delete(long jobId);

    /** Starts a run, and returns at once. */
    default Run runNow(long jobId) {
        return runNow(Doc.of("job_id", jobId));
    }

    /** Starts a run from the body of the REST call, and returns at once. */
    Run runNow(Doc request);

    /** Waits until the run has ended, well or badly. On {@code timeout} it fails, and the run goes on. */
    Run await(long runId, Duration timeout);

    /** Starts a run and waits for it, as {@link #await} does. */
    default Run runAndWait(long jobId, Duration timeout) {
        return await(runNow(jobId).id(), timeout);
    }

    /** The run of a job or of a task; fails if it does not exist. */
    Run getRun(long runId);

    /** The runs of a job, newest first. */
    List<Run> listRuns(long jobId);

    /** A page of the runs that pass {@code filter}, the arguments of the REST call, such as {@code job_id}. */
    Page<Run> listRuns(Doc filter, PageRequest page);

    /** What a task left behind. The id is that of the task's run, or of a job's run that has only one task. */
    RunOutput output(long runId);

    /** Cancels the run of a job, unless it has ended. Its state changes once the work has stopped. */
    void cancel(long runId);
}
