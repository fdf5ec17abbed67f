package dev.minilake.catalog;

import dev.minilake.Doc;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import java.util.List;

/** The catalogs of a lake. Each new one has the schemas {@code default} and {@code information_schema}. */
public interface Catalogs extends Securables<Catalog> {
    /** Creates a catalog. */
    default Catalog create(String name) {
        return create(Doc.of("name", name));
    }

    /** All catalogs, by name. */
    List<Catalog> list();

    /** A page of {@link #list()}. */
    Page<Catalog> list(PageRequest page);

    /** Deletes a catalog; with {@code force}, all it holds too. */
    void delete(String name, boolean force);

    @Override
    default void delete(String name) {
        delete(name, false);
    }
}
