package dev.minilake.warehouse;

import dev.minilake.Doc;
import dev.minilake.Resource;

/** A SQL warehouse: a view of the REST API's {@code EndpointInfo}. */
public final class Warehouse extends Resource {
    /** A view of {@code doc}. */
    public Warehouse(Doc doc) {
        super(doc);
    }

    /** What statements and tasks give as their {@code warehouse_id}. */
    public String id() {
        return doc().text("id");
    }

    /** The name, which no other warehouse has. */
    public String name() {
        return doc().text("name");
    }

    /** {@code RUNNING} or {@code STOPPED}. */
    public String state() {
        return doc().text("state");
    }

    @Override
    public String toString() {
        return "Warehouse[" + id() + ", " + name() + ", " + state() + "]";
    }
}
