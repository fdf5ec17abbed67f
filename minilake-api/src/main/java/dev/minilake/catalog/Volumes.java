package dev.minilake.catalog;

import dev.minilake.Page;
import dev.minilake.PageRequest;
import java.util.List;

/** The volumes of a lake. */
public interface Volumes extends Securables<Volume> {
    /** Creates the managed volume {@code catalog.schema.name}. */
    Volume create(String fullName);

    /** The volumes of a schema, by name. */
    List<Volume> list(String catalog, String schema);

    /** A page of {@link #list(String, String)}. */
    Page<Volume> list(String catalog, String schema, PageRequest page);
}
