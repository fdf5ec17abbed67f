package dev.minilake.internal.catalog;

import dev.minilake.sql.DataType;

/** What the catalog's REST side needs of SQL. */
public interface Definitions {
    /** Reads a type, such as {@code DECIMAL(10,2)}. */
    DataType type(String text);

    /** The draft of a view with its query, and the columns which that gives. Names are relative to its schema. */
    Entry view(Entry draft, String query);
}
