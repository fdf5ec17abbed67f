package dev.minilake.jobs;

/**
 * Java code that runs in place of a task, to test a job's orchestration without Spark. Throwing fails the task.
 *
 * <pre>{@code
 * lake.jobs().standIn("extract", task -> task.setValue("rows", 42));
 * }</pre>
 */
@FunctionalInterface
public interface StandIn {
    /** Runs one attempt of the task. A cancel or a timeout interrupts the thread. */
    void run(RunningTask task) throws Exception;
}
