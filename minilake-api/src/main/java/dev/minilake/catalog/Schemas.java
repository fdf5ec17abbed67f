package dev.minilake.catalog;

import dev.minilake.Page;
import dev.minilake.PageRequest;
import java.util.List;

/** The schemas of a lake. */
public interface Schemas extends Securables<Schema> {
    /** Creates the schema {@code catalog.schema}. */
    Schema create(String fullName);

    /** The schemas of a catalog, by name. */
    List<Schema> list(String catalog);

    /** A page of {@link #list(String)}. */
    Page<Schema> list(String catalog, PageRequest page);

    /** Deletes a schema; with {@code force}, all it holds too. */
    void delete(String fullName, boolean force);

    @Override
    default void delete(String fullName) {
        delete(fullName, false);
    }
}
