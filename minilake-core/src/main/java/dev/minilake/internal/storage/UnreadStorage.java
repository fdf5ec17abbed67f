package dev.minilake.internal.storage;

import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableStorage;
import dev.minilake.internal.catalog.TableStorage.StoredTable;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.error.SqlError;
import org.jspecify.annotations.Nullable;

/** For external tables whose files MiniLake cannot read: they are in the catalog, and their rows are refused. */
final class UnreadStorage implements TableStorage {
    @Override
    public Entry create(Operation operation, Entry table, @Nullable String rows) {
        if (rows != null) {
            throw refusal(table);
        }
        return table;
    }

    @Override
    public StoredTable open(Operation operation, Entry table) {
        throw refusal(table);
    }

    @Override
    public void reshape(Operation operation, Entry after, String rows) {
        throw refusal(after);
    }

    @Override
    public void rename(Operation operation, Entry table, ObjectName to) {
        // The files of an external table stay where they are.
    }

    @Override
    public void drop(Operation operation, Entry table) {
        // The files of an external table outlive it.
    }

    private static SqlError refusal(Entry table) {
        return SqlError.unsupported(
                "reading or writing the external " + table.doc().text("data_source_format") + " table "
                        + table.name().quoted());
    }
}
