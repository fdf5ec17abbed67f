package dev.minilake.internal.statement.dml;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TableStorage.Change;
import dev.minilake.internal.catalog.TableStorage.Counts;
import dev.minilake.internal.sql.analyzer.Analyzer;
import dev.minilake.internal.sql.analyzer.From;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.DataStatement;
import dev.minilake.internal.sql.ast.DataStatement.MergeAction;
import dev.minilake.internal.sql.ast.DataStatement.MergeClause;
import dev.minilake.internal.sql.ast.DataStatement.MergeMatch;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.statement.context.Listing;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.sql.DataType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** MERGE: one join finds the clause that applies to each row, and what the row becomes; then that is written. */
final class Merges {
    private final Target target;
    private final Analyzer analyzer;
    private final DataStatement.Merge merge;
    private final List<MergeClause> clauses;
    private final boolean evolves;
    private final From source;
    private final Expr.Column inSource;

    Merges(Target given, DataStatement.Merge merge) {
        this.evolves = merge.schemaEvolution() || given.context.state().autoMerges();
        this.target = evolves ? SchemaEvolution.evolve(given, SchemaEvolution.written(given, merge)) : given;
        this.analyzer = target.context.analyzer();
        this.merge = merge;
        this.clauses = merge.clauses();
        this.source = analyzer.relation(merge.source());
        this.inSource = analyzer.newColumn(DataType.BOOLEAN);
    }

    Cursor run() {
        // The clauses may not read every column.
        target.context.evaluator().computeLocalSteps(Plan.select(source.plan(), List.of()));
        Expr.Column chosen = analyzer.newColumn(DataType.INT);
        Plan acted = new Plan.Filter(
                Plan.extend(join(), List.of(new Plan.Computed(chosen, choice()))), Exprs.isNotNull(chosen));
        List<List<Expr>> outcomes =
                clauses.stream().map(clause -> assignments(clause).values()).toList();
        List<Expr> values = IntStream.range(0, target.columns.size())
                .mapToObj(position -> pick(chosen, outcomes, position))
                .toList();
        Expr kept = Exprs.not(does(chosen, MergeAction.DELETE));
        Plan plan = target.rows.complete(acted, values, List.of(target.rowId, chosen), kept, scope -> List.of());

        List<Expr.Column> staged = target.newColumns(plan.output());
        Plan stage = target.stage(plan, staged);
        int width = values.size();
        requireOneMatch(stage, staged.get(width));
        MergeHistory history = new MergeHistory(target, merge);
        Counts counts = target.write(new Change(
                        "MERGE",
                        false,
                        rowsThat(MergeAction.DELETE, stage, staged.subList(width, width + 1)),
                        rowsThat(MergeAction.UPDATE, stage, staged.subList(0, width + 1)),
                        rowsThat(MergeAction.INSERT, stage, staged.subList(0, width)))
                .described(history.parameters(this::scope), history.metrics(stage, source.plan())));
        long all = counts.updated() + counts.deleted() + counts.inserted();
        return new Listing("num_affected_rows BIGINT, num_updated_rows BIGINT, num_deleted_rows BIGINT,"
                        + " num_inserted_rows BIGINT")
                .add(all, counts.updated(), counts.deleted(), counts.inserted())
                .cursor();
    }

    private Plan join() {
        boolean allSource = has(MergeMatch.NOT_MATCHED);
        Plan.JoinKind kind = has(MergeMatch.NOT_MATCHED_BY_SOURCE)
                ? allSource ? Plan.JoinKind.FULL : Plan.JoinKind.RIGHT
                : allSource ? Plan.JoinKind.LEFT : Plan.JoinKind.INNER;
        Plan marked = Plan.extend(source.plan(), List.of(new Plan.Computed(inSource, Exprs.TRUE)));
        return new Plan.Join(
                kind, marked, target.scan(), analyzer.condition(merge.on(), scope(MergeMatch.MATCHED)), false);
    }

    /** The number of the first clause that applies to a joined row, or NULL. */
    private Expr choice() {
        Expr choice = Exprs.nullOf(DataType.INT);
        for (int i = clauses.size() - 1; i >= 0; i--) {
            MergeClause clause = clauses.get(i);
            Expr applies = switch (clause.match()) {
                case MATCHED -> Exprs.and(List.of(Exprs.isNotNull(target.rowId), Exprs.isNotNull(inSource)));
                case NOT_MATCHED -> Exprs.isNull(target.rowId);
                case NOT_MATCHED_BY_SOURCE -> Exprs.isNull(inSource);
            };
            if (clause.condition() != null) {
                // Not AND, which might compute the condition, and fail, on a row of another kind.
                applies =
                        Exprs.when(applies, analyzer.condition(clause.condition(), scope(clause.match())), Exprs.FALSE);
            }
            choice = Exprs.when(applies, Exprs.literal(i), choice);
        }
        return choice;
    }

    private SetClause assignments(MergeClause clause) {
        SetClause set = new SetClause(target, clause.action() == MergeAction.INSERT, evolves);
        if (!clause.star()) {
            return set.setAll(clause.assignments(), scope(clause.match()));
        }
        List<Integer> except = clause.except().stream().map(this::excepted).toList();
        for (int i = 0; i < target.columns.size(); i++) {
            TableColumn column = target.rows.column(i);
            boolean offered = source.scope().columns().stream().anyMatch(entry -> column.isNamed(entry.name()));
            boolean automatic =
                    column.generatedSql().isPresent() || column.identity().isPresent();
            if (except.contains(i) || ((automatic || evolves) && !offered)) {
                continue;
            } else if (!offered) {
                throw SqlError.of(
                                "DELTA_MERGE_UNRESOLVED_EXPRESSION",
                                "Cannot resolve %s in %s clause given columns %s.",
                                column.name(),
                                clause.action(),
                                source.scope().columns().stream()
                                        .map(Scope.Entry::name)
                                        .toList())
                        .at(clause.position());
            }
            Expression value = new Expression.Column(Name.of(List.of(column.name()), clause.position()));
            set.set(List.of(column.name()), analyzer.expression(value, source.scope()));
        }
        return set;
    }

    /** The position of a column that a star leaves out; -1 for one of the source's that the table then does not get. */
    private int excepted(Name name) {
        List<String> path = evolves ? target.unqualified(name) : target.path(name);
        int position = target.rows.find(path.get(0));
        if (position >= 0 && path.size() > 1) {
            throw SqlError.unsupported("a struct's field in the EXCEPT of a MERGE")
                    .at(name.position());
        }
        return position >= 0 ? position : target.rows.find(path.get(path.size() - 1));
    }

    private Expr pick(Expr.Column chosen, List<List<Expr>> outcomes, int position) {
        Expr value = outcomes.get(0).get(position);
        for (int i = 1; i < outcomes.size(); i++) {
            Expr isThis = Exprs.compare(Operator.EQUAL, chosen, Exprs.literal(i));
            value = Exprs.when(isThis, outcomes.get(i).get(position), value);
        }
        return value;
    }

    private void requireOneMatch(Plan stage, Expr.Column id) {
        List<MergeClause> matched =
                clauses.stream().filter(c -> c.match() == MergeMatch.MATCHED).toList();
        // Deleting a row for each of its matches is not ambiguous.
        if (matched.stream().allMatch(c -> c.action() == MergeAction.DELETE && c.condition() == null)) {
            return;
        }
        String ids = target.sql(Plan.select(stage, List.of(id)));
        String twice = "SELECT count(id) > count(DISTINCT id) FROM (" + ids + ") AS ids(id)";
        if (Boolean.parseBoolean(target.context.operation().texts(twice).get(0).get(0))) {
            throw SqlError.of(
                    "DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE",
                    "Cannot perform Merge as multiple source rows matched and attempted to modify the same target row"
                            + " in possibly conflicting ways. Preprocess the source to eliminate multiple matches.");
        }
    }

    private @Nullable String rowsThat(MergeAction action, Plan stage, List<Expr.Column> columns) {
        if (clauses.stream().noneMatch(clause -> clause.action() == action)) {
            return null;
        }
        Expr.Column chosen = stage.output().get(stage.output().size() - 1);
        return target.sql(Plan.select(new Plan.Filter(stage, does(chosen, action)), columns));
    }

    private Expr does(Expr.Column chosen, MergeAction action) {
        return Exprs.or(IntStream.range(0, clauses.size())
                .filter(i -> clauses.get(i).action() == action)
                .mapToObj(i -> Exprs.compare(Operator.EQUAL, chosen, Exprs.literal(i)))
                .toList());
    }

    private Scope scope(MergeMatch match) {
        return switch (match) {
            case MATCHED -> Scope.concat(target.scope, source.scope());
            case NOT_MATCHED -> source.scope();
            case NOT_MATCHED_BY_SOURCE -> target.scope;
        };
    }

    private boolean has(MergeMatch match) {
        return clauses.stream().anyMatch(clause -> clause.match() == match);
    }
}
