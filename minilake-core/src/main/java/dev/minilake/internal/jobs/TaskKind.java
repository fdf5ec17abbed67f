package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import java.util.Map;

/** Runs the tasks that have one field, such as {@code sql_task}. */
public interface TaskKind {
    /** What a running task knows of its run. */
    interface Context {
        /** The job's parameters, with the values of this run. */
        Map<String, String> jobParameters();

        /** The body of the call that started the run. */
        Doc request();

        /** Names what interrupts the work in hand; it is called at once if the run is already cancelled. */
        void onCancel(Runnable interrupt);
    }

    /** The name of the field. */
    String field();

    /** Refuses a value of the field that no job may have. */
    void check(Doc settings);

    /** Runs a task on the calling thread, and returns the fields that it adds to the run's output. Failure throws. */
    Doc run(Doc settings, Context context);
}
