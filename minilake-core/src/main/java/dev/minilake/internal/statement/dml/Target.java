package dev.minilake.internal.statement.dml;

import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.NewRows;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.Policies;
import dev.minilake.internal.catalog.TableStorage.Change;
import dev.minilake.internal.catalog.TableStorage.Counts;
import dev.minilake.internal.catalog.TableStorage.StoredTable;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.tables.delta.DeltaTable;
import dev.minilake.internal.tables.delta.TableProperties;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The table that a statement writes, while the statement holds its lock. */
final class Target {
    private static final int LONGEST_PREDICATE = 4096;
    private static final String STAGE = "temp.main.\"minilake stage\"";

    final StatementContext context;
    final RowBuilder rows;
    /** The table's columns, under the statement's alias for it. */
    final Scope scope;

    final List<Expr.Column> columns;
    final Expr.Column rowId;
    private final StoredTable table;
    private final List<String> qualifier;
    private final boolean onlyPlans;

    /** Ends a statement that is only planned, at the first query that it would run. */
    static final class Planned extends RuntimeException {
        private static final long serialVersionUID = 1L;

        final transient Plan plan;

        Planned(Plan plan) {
            super(null, null, false, false);
            this.plan = plan;
        }
    }

    private Target(StatementContext context, StoredTable table, List<String> qualifier, boolean onlyPlans) {
        this.onlyPlans = onlyPlans;
        this.context = context;
        this.table = table;
        this.rows = new RowBuilder(context, table.entry());
        this.qualifier = qualifier;
        this.scope = context.analyzer().scope(qualifier, table.entry().fields());
        this.columns = RowBuilder.columns(scope);
        this.rowId = context.analyzer().newColumn(DataType.BIGINT);
    }

    /** Runs {@code work} on the named table as one transaction, with the common tables of {@code with} in view. */
    static Cursor writing(
            StatementContext context,
            String statement,
            Name name,
            @Nullable String alias,
            Query.@Nullable With with,
            boolean onlyPlans,
            Function<Target, Cursor> work) {
        return context.locked(context.writableTable(name, statement).name(), () -> {
            Entry entry = context.storedTable(name, statement);
            if (!onlyPlans) {
                context.transaction().enlist(context.operation(), entry);
            }
            StoredTable table = context.open(entry);
            if (statement.equals("MERGE")) {
                new Policies(table.entry()).requireNone(statement);
            }
            Target target = new Target(
                    context, table, alias == null ? table.entry().name().parts() : List.of(alias), onlyPlans);
            Supplier<Cursor> run = () -> context.operation().transaction(() -> work.apply(target));
            Cursor result = with == null ? run.get() : context.analyzer().with(with, run);
            if (!onlyPlans) {
                context.noteWritten(entry.name());
            }
            return result;
        });
    }

    Entry entry() {
        return table.entry();
    }

    StoredTable stored() {
        return table;
    }

    /** This target once its table has more columns. */
    Target on(StoredTable evolved) {
        return new Target(context, evolved, qualifier, onlyPlans);
    }

    /** A column and the fields below it, without the table's qualifier. The column need not exist. */
    List<String> unqualified(Name written) {
        List<String> name = context.analyzer().name(written);
        List<String> own = new ObjectName(qualifier).parts();
        for (int length = Math.min(own.size(), name.size() - 1); length > 0; length--) {
            List<String> ending = own.subList(own.size() - length, own.size());
            if (new ObjectName(name.subList(0, length)).parts().equals(ending)
                    && (rows.find(name.get(length)) >= 0 || rows.find(name.get(0)) < 0)) {
                return name.subList(length, name.size());
            }
        }
        return name;
    }

    /** As {@link #unqualified}, for a column that must exist. */
    List<String> path(Name written) {
        List<String> path = unqualified(written);
        if (rows.find(path.get(0)) < 0) {
            throw RowBuilder.unresolved(context.analyzer().name(written), entry().fields());
        }
        return path;
    }

    /** The table's rows: {@link #columns}, then {@link #rowId}. */
    Plan scan() {
        List<Expr.Column> output = new ArrayList<>(columns);
        output.add(rowId);
        return new Plan.Scan((all, filter) -> table.scan(all, filter, true), output);
    }

    Plan matching(@Nullable Expression where) {
        return where == null
                ? scan()
                : new Plan.Filter(scan(), context.analyzer().condition(where, scope));
    }

    /** A query of the ids of some of the table's rows. */
    String ids(Plan some) {
        return sql(Plan.select(some, List.of(rowId)));
    }

    /** A condition as the table's history shows it. */
    String text(Expression condition, Scope visible) {
        String text = context.analyzer().text(condition, visible);
        return text.length() <= LONGEST_PREDICATE
                ? text
                : text.substring(0, text.offsetByCodePoints(LONGEST_PREDICATE, -1)) + "...";
    }

    String sql(Plan plan) {
        return newRows(plan).sql();
    }

    NewRows newRows(Plan plan) {
        context.requireNoSecret(plan, "a write");
        if (onlyPlans) {
            throw new Planned(plan);
        }
        return NewRows.of(context.operation(), plan);
    }

    /** Computes a plan once, into a table that lasts for the statement, and gives a scan of that as {@code output}. */
    Plan stage(Plan plan, List<Expr.Column> output) {
        context.operation().execute("CREATE OR REPLACE TEMP TABLE " + STAGE + " AS " + sql(plan));
        return new Plan.Scan((unused, filter) -> STAGE, output);
    }

    List<Expr.Column> newColumns(List<Expr.Column> like) {
        return like.stream()
                .map(column -> context.analyzer().newColumn(column.type()))
                .toList();
    }

    Counts write(Change change) {
        if (onlyPlans) {
            throw new Planned(scan());
        }
        boolean removes = change.deleteAll() || change.deletes() != null || change.updates() != null;
        if (removes) {
            new Policies(entry()).requireNone("Changing or removing rows");
            TableProperties.requireRemovable(entry());
        }
        if (table instanceof DeltaTable delta) {
            Counts counts = delta.write(change, () -> rows.advanced(entry()));
            context.saveDefinition(entry());
            return counts;
        }
        Counts counts = table.write(change);
        Entry advanced = rows.advanced(entry());
        if (!advanced.equals(entry())) {
            context.metastore().commit(context.operation(), List.of(entry()), List.of(advanced));
        }
        return counts;
    }
}
