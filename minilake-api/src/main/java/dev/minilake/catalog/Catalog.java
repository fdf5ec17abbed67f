package dev.minilake.catalog;

import dev.minilake.Doc;

/** A catalog: a view of the REST API's {@code CatalogInfo}. */
public final class Catalog extends Securable {
    /** A view of {@code doc}. */
    public Catalog(Doc doc) {
        super(doc);
    }
}
