package dev.minilake.internal.tables.storage;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.DuckNames;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TableStorage;
import dev.minilake.internal.catalog.TableStorage.Change;
import dev.minilake.internal.catalog.TableStorage.Counts;
import dev.minilake.internal.catalog.TableStorage.StoredTable;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckTypes;
import dev.minilake.internal.sql.ast.Alteration;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The duckdb dialect's tables, which have their own names in their catalogs' databases. Its statements change them. */
final class ManagedStorage implements TableStorage {
    @Override
    public Entry create(Operation operation, Entry table, @Nullable String rows) {
        String columns =
                join(table.columns(), c -> name(c) + " " + type(c) + (c.field().nullable() ? "" : " NOT NULL"));
        operation.write("CREATE OR REPLACE TABLE " + DuckNames.table(table.name()) + " (" + columns + ")");
        if (rows != null) {
            operation.write("INSERT INTO " + DuckNames.table(table.name()) + " " + rows);
        }
        return table;
    }

    @Override
    public StoredTable open(Operation operation, Entry table) {
        return new ManagedTable(operation, table);
    }

    @Override
    public Entry alter(Operation operation, Entry before, Entry after, List<Alteration> changes, boolean reshapes) {
        if (reshapes) {
            throw notDelta(before);
        }
        return after;
    }

    @Override
    public void rename(Operation operation, Entry table, ObjectName to) {
        String from = DuckNames.table(table.name());
        if (to.parent().equals(table.name().parent())) {
            operation.write("ALTER TABLE " + from + " RENAME TO " + DuckTypes.name(to.simple()));
        } else {
            // DuckDB can neither move a table to another schema nor rename a schema.
            operation.write("CREATE TABLE " + DuckNames.table(to) + " AS FROM " + from);
            drop(operation, table);
        }
    }

    @Override
    public void drop(Operation operation, Entry table) {
        operation.write("DROP TABLE " + DuckNames.table(table.name()));
    }

    private static String name(TableColumn column) {
        return DuckNames.column(column.name());
    }

    private static String type(TableColumn column) {
        return DuckTypes.of(column.type());
    }

    private static String join(List<TableColumn> columns, Function<TableColumn, String> text) {
        return columns.stream().map(text).collect(Collectors.joining(", "));
    }

    private static SqlError notDelta(Entry table) {
        return SqlError.of(
                "DELTA_MISSING_DELTA_TABLE",
                "%s is not a Delta table: it did not move from DuckDB when the lake started, as the log explains.",
                table.name().quoted());
    }

    private record ManagedTable(Operation operation, Entry entry) implements StoredTable {
        @Override
        public String scan() {
            return "(SELECT " + join(entry.columns(), ManagedStorage::name) + " FROM " + DuckNames.table(entry.name())
                    + ")";
        }

        @Override
        public String scanWithRowIds() {
            throw notDelta(entry);
        }

        /** Adds the rows of a fixture. */
        @Override
        public Counts write(Change change) {
            if (!"WRITE".equals(change.operation()) || change.deleteAll()) {
                throw notDelta(entry);
            }
            String rows = Objects.requireNonNull(change.inserts()).sql();
            return new Counts(0, 0, operation.write("INSERT INTO " + DuckNames.table(entry.name()) + " " + rows));
        }
    }
}
