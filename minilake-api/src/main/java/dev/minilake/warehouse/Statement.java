package dev.minilake.warehouse;

import dev.minilake.Doc;
import dev.minilake.Resource;
import java.util.Optional;

/** A statement sent to a warehouse: a view of the REST API's {@code StatementResponse}, without its rows. */
public final class Statement extends Resource {
    /** A view of {@code doc}. */
    public Statement(Doc doc) {
        super(doc);
    }

    /** The {@code statement_id}. */
    public String id() {
        return doc().text("statement_id");
    }

    /** {@code PENDING}, {@code RUNNING}, {@code SUCCEEDED}, {@code FAILED}, {@code CANCELED} or {@code CLOSED}. */
    public String state() {
        return doc().text("status", "state");
    }

    /** Why the statement failed. */
    public Optional<String> errorMessage() {
        return doc().findText("status", "error", "message");
    }

    /** How many chunks can be fetched: none unless the statement has succeeded and has rows. */
    public int chunkCount() {
        return doc().findNumber("manifest", "total_chunk_count").orElse(0L).intValue();
    }

    @Override
    public String toString() {
        return "Statement[" + id() + ", " + state() + "]";
    }
}
