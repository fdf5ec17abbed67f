package dev.minilake.internal.tables.delta;

import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableStorage;
import dev.minilake.internal.catalog.TableStorage.StoredTable;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.ast.Alteration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a table's rows as Parquet files and a log. A managed table's folder goes with it; an external one's stays. */
public final class DeltaStorage implements TableStorage {
    private final DeltaTables tables;
    private final boolean managed;

    public DeltaStorage(DeltaTables tables, boolean managed) {
        this.tables = tables;
        this.managed = managed;
    }

    /** Adopts the log that is there. As in Unity Catalog, registering an external table writes none. */
    @Override
    public Entry create(Operation operation, Entry table, @Nullable String rows) {
        if (managed) {
            return tables.hasLog(operation, table)
                    ? tables.open(operation, table).entry()
                    : tables.created(operation, table, rows);
        }
        return rows == null ? current(operation, table) : tables.created(operation, table, rows);
    }

    @Override
    public Entry current(Operation operation, Entry table) {
        return tables.current(operation, table);
    }

    @Override
    public StoredTable open(Operation operation, Entry table) {
        return tables.open(operation, table);
    }

    @Override
    public Entry alter(Operation operation, Entry before, Entry after, List<Alteration> changes, boolean reshapes) {
        return tables.alter(operation, before, after, changes);
    }

    @Override
    public void rename(Operation operation, Entry table, ObjectName to) {
        // The folder's name has nothing of the table's.
    }

    @Override
    public void drop(Operation operation, Entry table) {
        operation.whenCommitted(() -> discard(table));
    }

    @Override
    public void setAside(Entry table) {
        tables.held().find(table.doc().text("storage_location")).ifPresent(log -> LogUpkeep.relieve(log, true));
    }

    @Override
    public void discard(Entry table) {
        if (managed || table.ownsFolder()) {
            tables.delete(table);
        }
    }
}
