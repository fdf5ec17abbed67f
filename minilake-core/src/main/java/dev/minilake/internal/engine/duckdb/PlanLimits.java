package dev.minilake.internal.engine.duckdb;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Refuses the plans that DuckDB would take minutes over, in a step that no cancel reaches. Its time grows with the
 * square of the operators that stack on one another, and with the cube of the joins whose order it chooses together.
 */
public final class PlanLimits {
    private static final int HIGHEST = 5_000;
    private static final int MOST_TOGETHER = 250;

    private final Map<String, Integer> definitions = new HashMap<>();

    private PlanLimits() {}

    public static void check(Plan plan) {
        new PlanLimits().of(plan);
    }

    /** Checks the plan, and gives its height. */
    private int of(Plan plan) {
        int height = 0;
        if (plan instanceof Plan.Reference reference) {
            height = definitions.getOrDefault(reference.name(), 0);
        } else if (plan instanceof Plan.With with) {
            for (Plan.Definition definition : with.definitions()) {
                definitions.put(definition.name(), of(definition.plan()));
            }
            height = of(with.input()) + with.definitions().size();
        } else {
            for (Plan input : plan.inputs()) {
                height = Math.max(height, of(input));
            }
        }
        List<Plan> subqueries = new ArrayList<>();
        Set<List<?>> windows = new HashSet<>();
        Set<List<?>> distincts = new HashSet<>();
        plan.expressions()
                .forEach(expr -> expr.contains(part -> {
                    if (part instanceof Expr.Subquery subquery) {
                        subqueries.add(subquery.plan());
                    } else if (part instanceof Expr.Window window) {
                        windows.add(List.of(window.partition(), window.order()));
                    } else if (part instanceof Expr.Aggregate aggregate && aggregate.distinct()) {
                        distincts.add(aggregate.args());
                    }
                    return false;
                }));
        requireFew(subqueries.size(), "subqueries in one clause");
        requireFew(windows.size(), "different windows in one SELECT");
        requireFew(distincts.size(), "different DISTINCT aggregates in one SELECT");
        requireFew(innerJoins(plan), "inner joins in one FROM clause");
        if (plan instanceof Plan.SetOperation operation && operation.operator() == Plan.SetOperator.INTERSECT) {
            requireFew(operation.inputs().size(), "queries in one INTERSECT");
        }
        for (Plan subquery : subqueries) {
            height = Math.max(height, of(subquery)) + 1;
        }
        if (height >= HIGHEST) {
            throw SqlError.of(
                    "FAILED_TO_PARSE_TOO_COMPLEX",
                    "The statement builds too many steps on one another through its common tables and subqueries;"
                            + " the limit is %d.",
                    HIGHEST);
        }
        return height + 1;
    }

    private static int innerJoins(Plan plan) {
        return plan instanceof Plan.Join join
                ? innerJoins(join.left()) + innerJoins(join.right()) + (join.kind() == Plan.JoinKind.INNER ? 1 : 0)
                : 0;
    }

    private static void requireFew(int count, String what) {
        if (count > MOST_TOGETHER) {
            throw SqlError.of(
                    "FAILED_TO_PARSE_TOO_COMPLEX",
                    "The statement has %d %s; the limit is %d.",
                    count,
                    what,
                    MOST_TOGETHER);
        }
    }
}
