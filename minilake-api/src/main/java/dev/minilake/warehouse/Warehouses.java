package dev.minilake.warehouse;

import dev.minilake.Doc;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import java.util.List;
import java.util.Optional;

/**
 * The SQL warehouses of a lake. A fresh lake has one, whose id is always the same. All of them see the same data, start
 * and stop at once, and never stop by themselves.
 */
public interface Warehouses {
    /** Creates a running warehouse. */
    default Warehouse create(String name) {
        return create(Doc.of("name", name));
    }

    /** Creates a running warehouse from the body of the REST call. Unknown fields are kept. */
    Warehouse create(Doc request);

    /** The warehouse; fails if it does not exist. */
    Warehouse get(String id);

    /** The warehouse, if it exists. */
    Optional<Warehouse> find(String id);

    /** All warehouses, oldest first. */
    List<Warehouse> list();

    /** A page of {@link #list()}. */
    Page<Warehouse> list(PageRequest page);

    /** Changes the given settings, and keeps the others. */
    Warehouse update(String id, Doc changes);

    /** Starts the warehouse. A statement sent to a stopped warehouse starts it too. */
    Warehouse start(String id);

    /** Stops the warehouse, and cancels its statements. */
    Warehouse stop(String id);

    /** Deletes the warehouse, and cancels its statements. */
    void delete(String id);
}
