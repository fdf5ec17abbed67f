package dev.minilake.internal.catalog;

import java.util.Locale;

/** The kinds of object in Unity Catalog, parents first. Each has its own names; a view is a TABLE. */
public enum Kind {
    CATALOG(1, "id"),
    SCHEMA(2, "schema_id"),
    TABLE(3, "table_id"),
    VOLUME(3, "volume_id"),
    FUNCTION(3, "function_id"),
    MODEL(3, "id");

    final int depth;
    final String idField;

    Kind(int depth, String idField) {
        this.depth = depth;
        this.idField = idField;
    }

    /** The kind of this kind's parent. */
    Kind parent() {
        return this == SCHEMA ? CATALOG : SCHEMA;
    }

    public String noun() {
        return name().toLowerCase(Locale.ROOT);
    }

    String title() {
        return name().charAt(0) + noun().substring(1);
    }
}
