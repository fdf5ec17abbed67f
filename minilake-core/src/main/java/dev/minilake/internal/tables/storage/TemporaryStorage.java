package dev.minilake.internal.tables.storage;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableStorage;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckTypes;
import dev.minilake.internal.sql.ast.Alteration;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of sessions' temporary tables, which have no history: each is a DuckDB table in memory, named by its id. */
public final class TemporaryStorage implements TableStorage {
    private static final String DATABASE = DuckTypes.name("minilake temporary");

    private boolean attached;

    @Override
    public Entry create(Operation operation, Entry table, @Nullable String rows) {
        attach(operation);
        String columns = join(
                table, i -> column(i) + " " + DuckTypes.of(table.fields().get(i).type()));
        operation.transaction(() -> {
            operation.write("CREATE TABLE " + name(table) + " (" + columns + ")");
            if (rows != null) {
                operation.write("INSERT INTO " + name(table) + " " + rows);
            }
        });
        return table;
    }

    @Override
    public StoredTable open(Operation operation, Entry table) {
        return new Opened(operation, table);
    }

    @Override
    public Entry alter(Operation operation, Entry before, Entry after, List<Alteration> changes, boolean reshapes) {
        throw refusal("ALTER_TABLE", before);
    }

    @Override
    public void rename(Operation operation, Entry table, ObjectName to) {
        throw refusal("RENAME_TABLE", table);
    }

    /** A reset may have come first. */
    @Override
    public synchronized void drop(Operation operation, Entry table) {
        if (attached) {
            operation.administer("DROP TABLE IF EXISTS " + name(table));
        }
    }

    /** Drops the tables of every session. Nothing else may be running. */
    public synchronized void clear(Operation operation) {
        if (attached) {
            operation.administer("DETACH " + DATABASE);
            attached = false;
        }
    }

    /** Databricks' error for what a temporary table cannot do. */
    public static SqlError refusal(String operation, Entry table) {
        return SqlError.of(
                "TEMP_TABLE_OPERATION_NOT_SUPPORTED." + operation,
                "The session-local temporary table %s does not support %s.",
                table.name().quoted(),
                operation.replace('_', ' '));
    }

    private synchronized void attach(Operation operation) {
        if (!attached) {
            operation.administer("ATTACH ':memory:' AS " + DATABASE);
            attached = true;
        }
    }

    private static String name(Entry table) {
        return DATABASE + ".main." + DuckTypes.name(table.id());
    }

    private static String column(int position) {
        return "c" + position;
    }

    private static String join(Entry table, IntFunction<String> text) {
        return IntStream.range(0, table.columns().size()).mapToObj(text).collect(Collectors.joining(", "));
    }

    private record Opened(Operation operation, Entry entry) implements StoredTable {
        @Override
        public String scan() {
            return name(entry);
        }

        @Override
        public String scanWithRowIds() {
            return "(SELECT *, rowid AS " + DuckTypes.name(ROW_ID) + " FROM " + name(entry) + ")";
        }

        @Override
        public Counts write(Change change) {
            long deleted = 0;
            if (change.deleteAll() || change.deletes() != null) {
                String which = change.deleteAll() ? "" : " WHERE rowid IN (" + change.deletes() + ")";
                deleted = operation.write("DELETE FROM " + name(entry) + which);
            }
            long updated = change.updates() == null ? 0 : operation.write(update(change));
            long inserted = change.inserts() == null
                    ? 0
                    : operation.write("INSERT INTO " + name(entry) + " "
                            + change.inserts().sql());
            return new Counts(deleted, updated, inserted);
        }

        private String update(Change change) {
            String assignments = join(entry, i -> column(i) + " = fresh." + column(i));
            return "UPDATE " + name(entry) + " AS stale SET " + assignments + " FROM (" + change.updates()
                    + ") AS fresh(" + join(entry, TemporaryStorage::column) + ", id) WHERE stale.rowid = fresh.id";
        }
    }
}
