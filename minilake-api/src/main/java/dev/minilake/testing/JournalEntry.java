package dev.minilake.testing;

import dev.minilake.Doc;
import dev.minilake.Resource;
import java.util.Optional;

/**
 * A request or a statement that has ended. Its document also has {@code sequence}, {@code time_ms} and {@code
 * duration_ms}.
 */
public final class JournalEntry extends Resource {
    /** A view of {@code doc}. */
    public JournalEntry(Doc doc) {
        super(doc);
    }

    /** The SQL of a statement, or the method and path of a request, such as {@code GET /api/2.2/jobs/get}. */
    public String text() {
        return doc().findText("text").orElseGet(() -> doc().text("method") + " " + doc().text("path"));
    }

    /** The HTTP status of a request; 0 for a dropped connection, and for a statement. */
    public int status() {
        return doc().findNumber("status").orElse(0L).intValue();
    }

    /** The fields of a request's query and JSON body; empty if they were too large to keep. */
    public Doc arguments() {
        return doc().findDoc("arguments").orElse(Doc.EMPTY);
    }

    /** The message, if it failed. */
    public Optional<String> error() {
        return doc().findText("error");
    }

    @Override
    public String toString() {
        return text()
                + (status() == 0 ? "" : " " + status())
                + error().map(message -> ": " + message).orElse("");
    }
}
