package dev.minilake.testing;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The faults that are waiting to strike. Of those that match, the oldest does. A reset removes them all. */
public interface Faults {
    /** Adds a fault, which must fail, delay or drop. */
    void add(Fault fault);

    /** The faults, each with the {@code times} that it has left. */
    List<Fault> list();

    /** Removes all faults. */
    void clear();

    /**
     * For what serves HTTP: does a request's work under the fault that matches it, if any. The failure of a fault is
     * thrown. The result is empty if the connection is to be dropped.
     */
    <T> Optional<T> intercept(String method, String path, Supplier<T> work);
}
