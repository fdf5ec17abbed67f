package dev.minilake.warehouse;

import dev.minilake.Doc;
import dev.minilake.MiniLake;

/**
 * The Statement Execution API: SQL that runs in the background, each statement in a session of its own, with results
 * that are kept for an hour. Java code that only wants rows is better served by {@link MiniLake#sql()}.
 */
public interface Statements {
    /**
     * Starts the statement in the body of the REST call, and waits for it as {@code wait_timeout} says. SQL that fails
     * gives the state {@code FAILED}; only a faulty request throws.
     */
    Statement execute(Doc request);

    /** The statement as it is now; fails if it is unknown. */
    Statement get(String id);

    /** Interrupts the statement, unless it has ended. Its state changes once the work has stopped. */
    void cancel(String id);

    /** Cancels the statement, and frees its result. */
    void close(String id);

    /** A part of the result, counting from 0; fails unless the statement has succeeded. */
    ResultChunk chunk(String id, long index);
}
