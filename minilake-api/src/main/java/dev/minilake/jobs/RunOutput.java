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

    @Override
    public String toString() {
        return "RunOutput" + doc().without("metadata");
    }
}
