package dev.minilake.internal.storage;

import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.TableStorage;
import dev.minilake.internal.location.Locations;

/** Chooses the storage of each table from its entry. */
public final class Storages {
    private final TableStorage managed = new ManagedStorage();
    private final TableStorage nativeViews = new NativeViews();
    private final TableStorage unread = new UnreadStorage();

    private final Locations locations;

    public Storages(Locations locations) {
        this.locations = locations;
    }

    public Locations locations() {
        return locations;
    }

    public TableStorage of(Entry table) {
        if (table.isNativeView()) {
            return nativeViews;
        }
        return "MANAGED".equals(table.tableType()) ? managed : unread;
    }
}
