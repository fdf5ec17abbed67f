package dev.minilake.internal.statement.ddl;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TableKey;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.catalog.TableStorage.StoredTable;
import dev.minilake.internal.engine.duckdb.DuckRows;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.Alteration;
import dev.minilake.internal.sql.ast.ColumnDefinition;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.types.Casts;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.dml.Dependents;
import dev.minilake.internal.statement.dml.RequiredValues;
import dev.minilake.internal.statement.dml.RowBuilder;
import dev.minilake.internal.tables.delta.Clustering;
import dev.minilake.internal.tables.delta.ColumnRules;
import dev.minilake.internal.tables.delta.IndexedColumns;
import dev.minilake.internal.tables.delta.TableProperties;
import dev.minilake.internal.tables.delta.log.TypeWidening;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The changes of one ALTER TABLE to columns and constraints.  */
final class AlterTable {
    private static final String DEPENDENT = "DEPENDENT_COLUMN_CHANGE";

    private final StatementContext context;
    private final Entry before;
    private final List<Expr.Column> old;
    private final Shape shape;
    private final List<List<String>> required = new ArrayList<>();
    private Entry table;

    AlterTable(StatementContext context, Entry table) {
        this.context = context;
        this.before = table;
        this.table = table;
        this.old = RowBuilder.columns(context.analyzer().scope(table.name().parts(), table.fields()));
        this.shape = new Shape(table.columns(), old);
    }

    Entry apply(List<Alteration> changes) {
        for (Alteration change : changes) {
            if (!applyToColumns(change)) {
                applyToTable(change);
            }
            table = table.withColumns(shape.columns);
        }
        if (table.isStored()) {
            ColumnRules.check(before.fields(), table);
            TableDefinitions.validate(context, before.columns(), table);
            checkRows();
            boolean loosened = IntStream.range(0, Math.min(old.size(), shape.columns.size()))
                    .anyMatch(i -> table.fields().get(i).nullable()
                            && !before.fields().get(i).nullable());
            boolean reshaped = loosened || !layout(table).equals(layout(before)) || !shape.values.equals(old);
            TableRules.check(table);
            table = context.catalog().storage(table).alter(context.operation(), before, table, changes, reshaped);
        }
        return table;
    }

    private boolean applyToColumns(Alteration change) {
        if (change instanceof Alteration.AddColumn add) {
            shape.within(add.parent(), inner -> addColumn(inner, add));
        } else if (change instanceof Alteration.DropColumn drop) {
            shape.within(parent(drop.column()), inner -> {
                if (!drop.ifExists() || inner.find(last(drop.column())) >= 0) {
                    dropColumn(inner, inner.position(last(drop.column())), drop.column());
                }
            });
        } else if (change instanceof Alteration.RenameColumn rename) {
            at(rename.column(), (inner, i) -> renameColumn(inner, i, rename));
        } else if (change instanceof Alteration.MoveColumn move) {
            at(move.column(), (inner, i) -> inner.add(inner.columns.get(i), inner.remove(i), move.placement()));
        } else if (change instanceof Alteration.SetColumnType set) {
            at(set.column(), (inner, i) -> retype(inner, i, set));
        } else if (change instanceof Alteration.SetColumnComment set) {
            field(set.column(), f -> f.withComment(set.comment()));
        } else if (change instanceof Alteration.SetNullable set) {
            setNullable(set);
        } else if (change instanceof Alteration.SetDefault set) {
            column(set.column(), c -> c.withDefault(TableDefinitions.text(set.value())));
            if (set.value() != null) {
                TableDefinitions.requireDefaultsAllowed(table, "ALTER TABLE");
            }
        } else if (change instanceof Alteration.SyncIdentity sync) {
            column(sync.column(), this::synced);
        } else if (change instanceof Alteration.SetTags set) {
            column(set.column(), c -> c.withTags(Alters.tagged(c.tags(), set.tags(), List.of())));
        } else if (change instanceof Alteration.UnsetTags unset) {
            column(unset.column(), c -> c.withTags(Alters.tagged(c.tags(), Map.of(), unset.keys())));
        } else {
            return false;
        }
        return true;
    }

    private void applyToTable(Alteration change) {
        if (change instanceof Alteration.ClusterBy cluster) {
            if (!table.partitionColumns().isEmpty()) {
                throw SqlError.of(
                        "DELTA_ALTER_TABLE_CLUSTER_BY_ON_PARTITIONED_TABLE_NOT_ALLOWED",
                        "ALTER TABLE CLUSTER BY cannot be applied to a partitioned table.");
            }
            table = Clustering.by(table, cluster.columns(), cluster.auto());
        } else if (change instanceof Alteration.AddConstraint add) {
            table = Constraints.add(context, table, add.constraint());
        } else if (change instanceof Alteration.DropConstraint drop) {
            table = Constraints.drop(context, table, drop);
        } else if (change instanceof Alteration.DropPrimaryKey drop) {
            table = Constraints.dropKey(
                    context, table, TableKey::isPrimary, drop.ifExists(), drop.cascade(), "PRIMARY KEY");
        } else if (change instanceof Alteration.DropForeignKey drop) {
            ObjectName columns = new ObjectName(drop.columns());
            Predicate<TableKey> which = key -> !key.isPrimary() && new ObjectName(key.columns()).equals(columns);
            table = Constraints.dropKey(context, table, which, drop.ifExists(), false, "FOREIGN KEY");
        } else if (change instanceof Alteration.ReplaceColumns replace) {
            ColumnReplacement.steps(table, replace).forEach(step -> {
                applyToColumns(step);
                table = table.withColumns(shape.columns);
            });
        } else {
            throw SqlError.unsupported("a policy or a default on a path");
        }
    }

    private void addColumn(Shape inner, Alteration.AddColumn add) {
        ColumnDefinition column = add.column();
        if (column.defaultValue() != null) {
            throw SqlError.of(
                    "WRONG_COLUMN_DEFAULTS_FOR_DELTA_ALTER_TABLE_ADD_COLUMN_NOT_SUPPORTED",
                    "A column cannot be added with a DEFAULT. Add it, then use ALTER COLUMN ... SET DEFAULT.");
        } else if (!column.nullable() || column.generatedAs() != null || column.identity() != null) {
            throw SqlError.of(
                    "DELTA_OPERATION_NOT_ALLOWED",
                    "A column that is NOT NULL, generated or an identity cannot be added to a table.");
        }
        if (ColumnRules.appliesTo(table)) {
            ColumnRules.requireEnforceable(column.name(), column.type());
        }
        TableColumn added = DefaultCollations.column(table, column);
        inner.add(added, Exprs.nullOf(Types.plain(added.type())), add.placement());
    }

    private void dropColumn(Shape inner, int position, List<String> path) {
        requireMapping("DROP");
        Dependents.requireNone(context, table, path, DEPENDENT);
        TableColumn column = inner.columns.get(position);
        boolean top = inner.equals(shape);
        if (column.partitionIndex().isPresent()) {
            throw SqlError.of(
                    "DELTA_UNSUPPORTED_DROP_PARTITION_COLUMN",
                    "Dropping partition columns (%s) is not allowed.",
                    column.name());
        } else if (inner.columns.size() == 1) {
            throw SqlError.of(
                    "DELTA_DROP_COLUMN_ON_SINGLE_FIELD_SCHEMA",
                    "Cannot drop %s, which is the only column.",
                    SqlError.quote(column.name()));
        }
        inner.remove(position);
        table = follow(path, null);
        table = top ? Constraints.follow(table, column.name(), null) : table;
    }

    private void renameColumn(Shape inner, int position, Alteration.RenameColumn rename) {
        requireMapping("RENAME");
        Dependents.requireNone(context, table, rename.column(), DEPENDENT);
        String to = rename.to();
        Field field = inner.columns.get(position).field();
        if (inner.find(to) >= 0 && inner.find(to) != position) {
            throw SqlError.of("FIELD_ALREADY_EXISTS", "The column %s already exists.", SqlError.quote(to));
        }
        inner.setField(position, field.withName(to));
        table = follow(rename.column(), to);
        table = inner.equals(shape) ? Constraints.follow(table, field.name(), to) : table;
    }

    private Entry follow(List<String> path, @Nullable String newName) {
        return IndexedColumns.follow(Clustering.follow(table, path, newName), path, newName);
    }

    private void requireMapping(String verb) {
        if (ColumnRules.appliesTo(table) && !TableProperties.mapsColumns(table)) {
            throw SqlError.of(
                    "DELTA_UNSUPPORTED_" + verb + "_COLUMN",
                    "%s COLUMN is not supported for your Delta table. Enable column mapping first: ALTER TABLE %s"
                            + " SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name').",
                    verb,
                    table.name().quoted());
        }
    }

    private void setNullable(Alteration.SetNullable set) {
        List<String> path = set.column();
        at(path, (inner, i) -> {
            Field field = inner.columns.get(i).field();
            if (field.nullable() && !set.nullable()) {
                required.add(path);
            }
            inner.setField(i, field.withNullable(set.nullable()));
        });
        if (!set.nullable() && path.size() > 1) {
            ColumnRules.requireEnforceable(
                    path.get(0), shape.columns.get(shape.position(path.get(0))).type());
        }
    }

    private void retype(Shape inner, int position, Alteration.SetColumnType set) {
        Field field = inner.columns.get(position).field();
        DataType to = set.type();
        boolean changes = !Types.plain(field.type()).equals(Types.plain(to));
        boolean widens = TypeWidening.allows(field.type(), to);
        if (!widens || (changes && !Types.isVoid(field.type()) && !TableProperties.widensTypes(table))) {
            throw SqlError.of(
                    "DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP",
                    "ALTER TABLE CHANGE COLUMN is not supported for changing column %s from %s to %s.%s",
                    field.name(),
                    field.type(),
                    to,
                    widens ? " Set the table property 'delta.enableTypeWidening' to 'true' first." : "");
        } else if (changes) {
            Dependents.requireNone(context, table, set.column(), DEPENDENT);
        }
        inner.setField(position, field.withType(to));
        inner.values.set(position, Casts.cast(inner.values.get(position), Types.plain(to), context.zone()));
    }

    private TableColumn synced(TableColumn column) {
        TableColumn.Identity identity = column.identity()
                .orElseThrow(() -> SqlError.of(
                        "DELTA_IDENTITY_COLUMNS_ALTER_NON_IDENTITY_COLUMN",
                        "ALTER TABLE ALTER COLUMN SYNC IDENTITY cannot be called on non IDENTITY columns."));
        Scope scope = newScope();
        Expr.Column id = RowBuilder.columns(scope).get(shape.position(column.name()));
        String extreme = single((identity.step() > 0 ? "max" : "min") + "(id)", Plan.select(rows(scope), List.of(id)));
        long steps =
                extreme.isEmpty() ? -1 : -Math.floorDiv(identity.start() - Long.parseLong(extreme), identity.step());
        Long last = identity.last();
        if (steps < 0 || (last != null && (last - identity.start()) / identity.step() >= steps)) {
            return column;
        }
        return column.withIdentity(new TableColumn.Identity(
                identity.always(), identity.start(), identity.step(), identity.start() + steps * identity.step()));
    }

    /** The rows that are there must meet the constraints that are new. */
    private void checkRows() {
        Scope scope = newScope();
        List<Expr.Column> columns = RowBuilder.columns(scope);
        for (List<String> path : required) {
            Expr broken =
                    RequiredValues.isNullAt(columns.get(shape.position(path.get(0))), path.subList(1, path.size()));
            requireNone(scope, broken, "NOT_NULL", "NOT NULL constraint on " + String.join(".", path));
        }
        table.checks().forEach((name, sql) -> {
            if (!sql.equals(before.checks().get(name))) {
                Expr condition = new RowBuilder(context, table).stored(sql, scope);
                requireNone(scope, RowBuilder.fails(condition), "CHECK", "CHECK constraint (" + sql + ")");
            }
        });
    }

    private void requireNone(Scope scope, Expr broken, String kind, String constraint) {
        String count = single("count(*)", new Plan.Filter(rows(scope), broken));
        if (!"0".equals(count)) {
            throw SqlError.of(
                    "CHECK".equals(kind) ? "DELTA_NEW_CHECK_CONSTRAINT_VIOLATION" : "DELTA_NEW_NOT_NULL_VIOLATION",
                    "%s rows in %s violate the new %s.",
                    count,
                    table.name(),
                    constraint);
        }
    }

    private String single(String aggregate, Plan plan) {
        String sql = "SELECT " + aggregate + " FROM (" + context.runner().sql(plan) + ") AS given(id)";
        // The runner recovers the error of a row that fails, which the driver can lose.
        try (DuckRows rows = context.runner().query(sql, List.of(DataType.BIGINT))) {
            return Objects.toString(Objects.requireNonNull(rows.next())[0], "");
        }
    }

    private Scope newScope() {
        return context.analyzer().scope(table.name().parts(), shape.fields());
    }

    /** The old rows in the new shape, as the columns of {@code scope}. */
    private Plan rows(Scope scope) {
        StoredTable stored = context.open(before);
        List<Expr.Column> columns = RowBuilder.columns(scope);
        return new Plan.Project(
                new Plan.Scan((unused, filter) -> stored.scan(), old),
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new Plan.Computed(columns.get(i), shape.values.get(i)))
                        .toList());
    }

    private void at(List<String> path, BiConsumer<Shape, Integer> edit) {
        shape.within(parent(path), inner -> edit.accept(inner, inner.position(last(path))));
    }

    private void field(List<String> path, UnaryOperator<Field> edit) {
        at(path, (inner, i) -> inner.setField(i, edit.apply(inner.columns.get(i).field())));
    }

    private void column(List<String> path, UnaryOperator<TableColumn> edit) {
        if (path.size() > 1) {
            throw SqlError.unsupported("defaults, identities and tags on a nested field");
        }
        at(path, (inner, i) -> inner.columns.set(i, edit.apply(inner.columns.get(i))));
    }

    private static DataType layout(Entry entry) {
        return Types.plain(DataType.struct(entry.fields()));
    }

    private static List<String> parent(List<String> path) {
        return path.subList(0, path.size() - 1);
    }

    private static String last(List<String> path) {
        return path.get(path.size() - 1);
    }
}
