package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.sql.plan.BatchBody;
import dev.minilake.internal.sql.plan.Callee;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Drops the columns that a plan computes for nothing, and merges neighbouring projections, so that its SQL is short.
 */
final class Projections {
    private static final int WORTH_OF_A_COLUMN = 4;

    private Projections() {}

    static Plan tidy(Plan plan) {
        return prune(plan, new HashSet<>(plan.output()));
    }

    /** Ids are unique, so one set of needed columns serves the whole way down. */
    private static Plan prune(Plan plan, Set<Expr.Column> needed) {
        if (plan instanceof Plan.Project project) {
            List<Plan.Computed> kept = project.columns().stream()
                    .filter(item -> needed.contains(item.column()) || makesRows(item.expr()))
                    .toList();
            kept.stream()
                    .filter(item -> item.expr() != item.column())
                    .forEach(item -> needed.addAll(SelectPlan.columnsIn(item.expr())));
            return merged(new Plan.Project(prune(project.input(), needed), kept));
        }
        if (plan instanceof Plan.Grouping grouping && !grouping.keys().isEmpty()) {
            List<Plan.Computed> kept = grouping.aggregates().stream()
                    .filter(item -> needed.contains(item.column())
                            || !(item.expr() instanceof Expr.Aggregate call
                                    && call.function().equals("first")))
                    .toList();
            if (kept.size() < grouping.aggregates().size()) {
                // Deduplication offers every column that its input ever had.
                return prune(new Plan.Grouping(grouping.input(), grouping.keys(), grouping.sets(), kept), needed);
            }
        }
        boolean readsOnlyWhatItNames = plan instanceof Plan.Filter
                || plan instanceof Plan.Sort
                || plan instanceof Plan.Limit
                || plan instanceof Plan.Grouping
                || (plan instanceof Plan.Join join && !join.lateral());
        if (!readsOnlyWhatItNames) {
            plan.inputs().forEach(input -> needed.addAll(input.output()));
        }
        if (plan instanceof Plan.Grouping grouping) {
            needed.addAll(grouping.keys());
        }
        if (plan instanceof Plan.Join join && join.lateral()) {
            // Its right side may read any column of its left.
            return new Plan.Join(join.kind(), prune(join.left(), needed), join.right(), join.condition(), true);
        } else if (!plan.inputs().isEmpty()) {
            plan.expressions().forEach(expr -> needed.addAll(SelectPlan.columnsIn(expr)));
        }
        return plan.mapInputs(input -> prune(input, needed));
    }

    /** Whether the expression gives the same value for a row wherever it stands, and may stand anywhere. */
    static boolean isPlain(Expr expr) {
        return Exprs.isDeterministic(expr)
                && !expr.contains(part -> part instanceof Expr.Window
                        || part instanceof Expr.Subquery
                        || part.is(Operator.UNNEST)
                        || BatchBody.isCalledBy(part));
    }

    private static boolean makesRows(Expr expr) {
        return expr.contains(part -> part.is(Operator.UNNEST));
    }

    /** One projection for two, where that computes nothing costly twice. */
    private static Plan merged(Plan.Project outer) {
        if (!(outer.input() instanceof Plan.Project inner)) {
            return outer;
        }
        Map<Expr, Expr> defined = new HashMap<>();
        inner.columns().stream()
                .filter(item -> !item.expr().equals(item.column()))
                .forEach(item -> defined.put(item.column(), item.expr()));
        if (defined.values().stream().anyMatch(expr -> !Exprs.isDeterministic(expr) || makesRows(expr))) {
            return outer;
        }
        // DuckDB pays for each column that a projection passes on, so in a wide one it is cheaper to repeat a little.
        int affordable = (int) Math.sqrt(WORTH_OF_A_COLUMN * outer.columns().size());
        Set<Expr> moved = new HashSet<>();
        List<Plan.Computed> columns = new ArrayList<>();
        for (Plan.Computed item : outer.columns()) {
            Expr value = item.expr();
            Expr definition = value instanceof Expr.Column ? defined.get(value) : null;
            if (definition != null && (definition instanceof Expr.Column || moved.add(value))) {
                columns.add(new Plan.Computed(item.column(), definition));
            } else if (value instanceof Expr.Column && definition == null) {
                columns.add(item);
            } else if (makesRows(value)
                    || (!defined.isEmpty()
                            && value.contains(part -> part instanceof Expr.Window || part instanceof Expr.Subquery))) {
                return outer;
            } else if (repeated(value, defined) > affordable) {
                return outer;
            } else {
                columns.add(new Plan.Computed(
                        item.column(), value.rewrite(part -> part instanceof Expr.Column ? defined.get(part) : null)));
            }
        }
        return new Plan.Project(inner.input(), columns);
    }

    /** The size of what would be written into an expression in place of the defined columns. */
    private static long repeated(Expr expr, Map<Expr, Expr> defined) {
        Expr definition = expr instanceof Expr.Column ? defined.get(expr) : null;
        // A constant in place of a column could be folded, and fail where no row would.
        return definition != null
                ? (definition.contains(Expr.Column.class) ? size(definition) : Integer.MAX_VALUE)
                : expr.children().stream()
                        .mapToLong(child -> repeated(child, defined))
                        .sum();
    }

    /** Only DuckDB's own functions of columns and constants are cheap. */
    private static long size(Expr expr) {
        boolean cheap = expr instanceof Expr.Column
                || expr instanceof Expr.Literal
                || (expr instanceof Expr.Call call && !(call.callee() instanceof Callee.Java));
        return cheap ? 1 + expr.children().stream().mapToLong(Projections::size).sum() : Integer.MAX_VALUE;
    }
}
