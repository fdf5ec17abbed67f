package dev.minilake.internal.jobs;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;

/** The failure of a user's code in a task, with its stack trace. */
public final class TaskFailure extends MiniLakeException {
    private static final long serialVersionUID = 1L;

    private final String trace;

    public TaskFailure(String error, String trace) {
        super(ErrorCode.BAD_REQUEST, error);
        this.trace = trace;
    }

    public String trace() {
        return trace;
    }
}
