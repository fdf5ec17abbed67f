package dev.minilake.jobs;

import dev.minilake.Doc;
import dev.minilake.Resource;
import java.util.Optional;

/** What a task left behind: a view of the REST API's {@code RunOutput}. */
public final class RunOutput extends Resource {
    /** A view of {@code doc}. */
    public RunOutput(Doc doc) {
        super(doc);
    }

    /** Why the task failed. */
    public Optional<String> error() {
        return doc().findText("error");
    }

    /** The last 5 MB of what the task has printed, with secrets redacted. It can be read while the task runs. */
    public String logs() {
        return doc().findText("logs").orElse("");
    }

    /** What a notebook passed to {@code dbutils.notebook.exit}. */
    public Optional<String> result() {
        return doc().findText("notebook_output", "result");
    }

    @Override
    public String toString() {
        return "RunOutput" + doc().without("metadata");
    }
}
