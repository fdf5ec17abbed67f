package dev.minilake.internal.statement.ddl;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.CatalogError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.NewRows;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TypeJson;
import dev.minilake.internal.sql.ast.TableStatement;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.delta.DeltaCommands;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.tables.delta.Copies;
import dev.minilake.internal.tables.delta.DeltaTable;
import dev.minilake.internal.tables.delta.DeltaTables;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a Delta table: first its log, which its entry in the catalog then adopts. */
final class DeltaCreation {
    private final StatementContext context;
    private final DeltaTables tables;
    private final boolean replace;

    DeltaCreation(StatementContext context, TableStatement.CreateMode mode) {
        this.context = context;
        this.tables = context.delta();
        this.replace = mode == TableStatement.CreateMode.OR_REPLACE || mode == TableStatement.CreateMode.REPLACE;
    }

    /** Calls {@code create} for a table that is only a path, unless the mode says not to. */
    void atPath(Entry draft, TableStatement.CreateMode mode, Consumer<Entry> create) {
        context.locked(draft.name(), () -> {
            boolean exists = tables.hasLog(context.operation(), draft);
            if (exists && mode == TableStatement.CreateMode.CREATE) {
                throw CatalogError.exists(Kind.TABLE, draft.name());
            } else if (!exists && mode == TableStatement.CreateMode.REPLACE) {
                throw CatalogError.notFound(Kind.TABLE, draft.name());
            } else if (!exists || replace) {
                create.accept(draft);
            }
            return draft;
        });
    }

    /** Whether a table that is created without a query takes the log at its location. */
    boolean adopts(Entry table) {
        return !"MANAGED".equals(table.tableType())
                && (table.columns().isEmpty() || (!replace && tables.hasLog(context.operation(), table)));
    }

    void create(Entry table, @Nullable NewRows rows) {
        boolean adopts = rows == null && adopts(table);
        register(table, () -> {
            if (adopts) {
                requireSame(table, tables.open(context.operation(), table).entry());
            } else {
                tables.create(context.operation(), table, rows, replace);
            }
            return table;
        });
    }

    Cursor clone(DeltaTable source, Entry table, boolean shallow) {
        return DeltaCommands.counts(register(table, () -> Copies.clone(tables, source, table, shallow, replace)));
    }

    private <T> T register(Entry table, Supplier<T> writeLog) {
        boolean fresh = "MANAGED".equals(table.tableType()) && !(replace && tables.hasLog(context.operation(), table));
        try {
            T result = writeLog.get();
            if (!DeltaTables.isPath(table)) {
                context.catalog().create(context.operation(), table, true, null);
            }
            return result;
        } catch (RuntimeException e) {
            if (fresh) {
                tables.delete(table);
            }
            throw e;
        }
    }

    private static void requireSame(Entry wanted, Entry found) {
        Function<List<TableColumn>, Set<String>> spelled = columns -> columns.stream()
                .map(column -> ObjectName.fold(column.name()) + " " + TypeJson.text(Types.plain(column.type())))
                .collect(Collectors.toCollection(LinkedHashSet::new));
        if (!wanted.columns().isEmpty()) {
            requireEqual("SCHEME_MISMATCH", "schema", spelled.apply(wanted.columns()), spelled.apply(found.columns()));
            requireEqual(
                    "WITH_DIFFERENT_PARTITIONING",
                    "partitioning",
                    spelled.apply(wanted.partitionColumns()),
                    spelled.apply(found.partitionColumns()));
        }
        if (!wanted.clustering().isEmpty()) {
            requireEqual("WITH_DIFFERENT_CLUSTERING", "clustering", wanted.clustering(), found.clustering());
        }
        wanted.properties().forEach((key, value) -> {
            if (key.startsWith("delta.")) {
                requireEqual(
                        "WITH_DIFFERENT_PROPERTY",
                        "property " + key,
                        value,
                        String.valueOf(found.properties().get(key)));
            }
        });
    }

    private static void requireEqual(String error, String what, Object wanted, Object found) {
        if (!wanted.equals(found)) {
            throw SqlError.of(
                    "DELTA_CREATE_TABLE_" + error,
                    "The specified %s, %s, does not match that of the table at the location, %s.",
                    what,
                    wanted,
                    found);
        }
    }
}
