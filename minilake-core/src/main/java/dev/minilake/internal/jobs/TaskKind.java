package dev.minilake.internal.jobs;

import dev.minilake.Doc;

/** Runs the tasks that have one field, such as {@code sql_task}. */
public interface TaskKind {
    /** The name of the field. */
    String field();

    /** Refuses a value of the field that no job may have. */
    void check(Doc settings);

    /**
     * Runs a task on the calling thread, and returns the fields that it adds to the run's output. Failure throws.
     *
     * @param settings the value of the field, with references resolved
     */
    Doc run(Doc settings, Attempt attempt);
}
