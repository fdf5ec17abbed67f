package dev.minilake.internal.sql.plan;

import dev.minilake.sql.DataType;
import java.util.List;
import java.util.Set;

/**
 * Spark's decimal products need 128 bits by their types, but their values seldom do, and 64-bit arithmetic is several
 * times faster. So an aggregate query is first tried without the widening: DuckDB then gives the same result, or fails.
 */
public final class NarrowDecimals {
    // The parentheses tell it from a cast that the user wrote.
    private static final String WIDENED = "(CAST($1 AS $T))";
    private static final Set<String> OPERATORS = Set.of("($1 + $2)", "($1 - $2)", "($1 * $2)");

    private NarrowDecimals() {}

    /** A cast that changes no value, and only makes room for an operator's result. */
    public static Expr widened(Expr value, DataType type) {
        return new Expr.Native(WIDENED, List.of(value), type, true);
    }

    /**
     * The plan to try first. Only its outermost sums change, since those fail before the first row if they fail at all.
     */
    public static Plan attempt(Plan plan) {
        if (plan instanceof Plan.Project project) {
            return new Plan.Project(attempt(project.input()), project.columns());
        } else if (plan instanceof Plan.Filter filter) {
            return new Plan.Filter(attempt(filter.input()), filter.condition());
        } else if (plan instanceof Plan.Sort sort) {
            return new Plan.Sort(attempt(sort.input()), sort.keys());
        } else if (plan instanceof Plan.Limit limit) {
            return new Plan.Limit(attempt(limit.input()), limit.limit(), limit.offset());
        } else if (plan instanceof Plan.Grouping grouping) {
            return new Plan.Grouping(
                    grouping.input(),
                    grouping.keys(),
                    grouping.sets(),
                    grouping.aggregates().stream()
                            .map(each -> each.expr() instanceof Expr.Aggregate call
                                            && call.function().equals("sum")
                                    ? new Plan.Computed(each.column(), call.mapChildren(NarrowDecimals::narrowed))
                                    : each)
                            .toList());
        }
        return plan;
    }

    /** It goes through nothing but operators, since a function such as try_cast would hide the failure. */
    private static Expr narrowed(Expr expr) {
        if (expr instanceof Expr.Native sql && sql.template().equals(WIDENED)) {
            return narrowed(sql.args().get(0));
        }
        return expr instanceof Expr.Native sql && OPERATORS.contains(sql.template())
                ? sql.mapChildren(NarrowDecimals::narrowed)
                : expr;
    }
}
