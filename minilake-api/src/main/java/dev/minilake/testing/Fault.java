package dev.minilake.testing;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.Resource;
import java.time.Duration;

/**
 * Something that goes wrong on purpose, by default once. It is immutable, and a view of the body of {@code POST
 * /_minilake/faults}. In a pattern, {@code *} is any text, and case is ignored.
 *
 * <pre>{@code
 * lake.faults().add(Fault.onRequest("POST", "/api/2.2/jobs/run-now").tooManyRequests().times(2));
 * lake.faults().add(Fault.onStatement("MERGE INTO orders*").fail("DELTA_CONCURRENT_APPEND", "Files were added."));
 * }</pre>
 */
public final class Fault extends Resource {
    /** A view of {@code doc}. */
    public Fault(Doc doc) {
        super(doc);
    }

    /** For HTTP requests. The path is that below the servlet's root, without the query; the method may be {@code *}. */
    public static Fault onRequest(String method, String pathPattern) {
        return new Fault(Doc.of("on", "REQUEST", "method", method, "match", pathPattern));
    }

    /** For SQL statements from any client. Each run of white space in them counts as one space. */
    public static Fault onStatement(String textPattern) {
        return new Fault(Doc.of("on", "STATEMENT", "match", textPattern));
    }

    /** For attempts of a job's task. */
    public static Fault onTask(String keyPattern) {
        return new Fault(Doc.of("on", "TASK", "match", keyPattern));
    }

    /** Fails with this error, and the HTTP status that goes with it. */
    public Fault fail(ErrorCode code, String message) {
        return new Fault(doc().with("error_code", code).with("message", message));
    }

    /** Fails a statement or a task with this SQL error class. */
    public Fault fail(String errorClass, String message) {
        return new Fault(doc().with("error_class", errorClass).with("message", message));
    }

    /** Answers a request with 429, which the SDKs retry. */
    public Fault tooManyRequests() {
        return fail(ErrorCode.RESOURCE_EXHAUSTED, "Too many requests.");
    }

    /** Waits this long in real time, at most ten minutes, and then goes on or fails. */
    public Fault delay(Duration time) {
        return new Fault(doc().with("delay_ms", time.toMillis()));
    }

    /** Closes the connection of a request without an answer. */
    public Fault dropConnection() {
        return new Fault(doc().with("drop_connection", true));
    }

    /** Strikes once the work has been done, as when an answer is lost. Otherwise the fault comes first. */
    public Fault afterEffect() {
        return new Fault(doc().with("after_effect", true));
    }

    /** Strikes this many times. */
    public Fault times(long count) {
        return new Fault(doc().with("times", count));
    }

    @Override
    public String toString() {
        return "Fault" + doc();
    }
}
