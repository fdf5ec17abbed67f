package dev.minilake.testing;

import java.util.List;

/** Saved states of a lake: its tables, files and resources, and its clock. */
public interface Snapshots {
    /** Saves the lake as it is, in place of any snapshot of that name. Writers wait meanwhile. */
    Snapshot take(String name);

    /** Does what a reset does, and then puts back what was saved. A snapshot can be restored any number of times. */
    void restore(Snapshot snapshot);

    /** The snapshots, oldest first. */
    List<Snapshot> list();

    /** Frees the memory and the files of a snapshot; fails if it does not exist. */
    void delete(Snapshot snapshot);
}
