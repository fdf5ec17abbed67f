package dev.minilake.warehouse;

import dev.minilake.Doc;
import dev.minilake.Resource;
import java.util.Optional;

/** SQL kept under an id, for jobs to run: a view of the REST API's {@code Query}. */
public final class SavedQuery extends Resource {
    /** A view of {@code doc}. */
    public SavedQuery(Doc doc) {
        super(doc);
    }

    /** What a task gives as its {@code query_id}. */
    public String id() {
        return doc().text("id");
    }

    /** The {@code display_name}. */
    public String name() {
        return doc().text("display_name");
    }

    /** The statements, separated by semicolons. */
    public String text() {
        return doc().findText("query_text").orElse("");
    }

    /** The warehouse that the query is attached to. */
    public Optional<String> warehouseId() {
        return doc().findText("warehouse_id");
    }

    @Override
    public String toString() {
        return "SavedQuery[" + id() + ", " + name() + "]";
    }
}
