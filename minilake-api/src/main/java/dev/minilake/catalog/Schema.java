package dev.minilake.catalog;

import dev.minilake.Doc;

/** A schema: a view of the REST API's {@code SchemaInfo}. */
public final class Schema extends Securable {
    /** A view of {@code doc}. */
    public Schema(Doc doc) {
        super(doc);
    }

    /** The catalog that holds this schema. */
    public String catalogName() {
        return doc().text("catalog_name");
    }
}
