package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Spark makes the projections right under a union into one, before it computes local rows. A column that only a branch
 * of a conditional reads is then computed only for the rows that take the branch.
 */
final class UnionInputs {
    private static final int MOST_MERGED = 50;

    private UnionInputs() {}

    /** The input, merged as far as that spares something which may fail. */
    static Plan merged(Surroundings context, Plan input) {
        LocalData data = context.analysis().local;
        List<Plan.Project> steps = new ArrayList<>();
        int fallible = 0;
        Plan next = input;
        while (steps.size() < MOST_MERGED
                && !data.isDistributed(next)
                && written(data, next) instanceof Plan.Project step) {
            steps.add(step);
            fallible = step.expressions().stream().anyMatch(LocalChain::mayFail) ? steps.size() : fallible;
            next = step.input();
        }
        Plan result = input;
        List<Plan.Computed> columns = fallible > 1 ? steps.get(0).columns() : List.of();
        for (int i = 1; i < fallible; i++) {
            Plan.Project inner = steps.get(i);
            Map<Expr, Expr> defined = new HashMap<>();
            inner.columns().forEach(item -> defined.put(item.column(), item.expr()));
            Map<Expr, Integer> reads = reads(columns);
            if (!columns.stream().allMatch(item -> Projections.isPlain(item.expr()))
                    || !reads.keySet().stream()
                            .allMatch(column ->
                                    fitsIn(defined.getOrDefault(column, column), reads.getOrDefault(column, 0)))) {
                break;
            }
            Set<Expr> always = new HashSet<>();
            columns.forEach(item -> LocalChains.addAlwaysRead(item.expr(), always));
            columns = columns.stream()
                    .map(item -> new Plan.Computed(
                            item.column(),
                            item.expr().rewrite(part -> part instanceof Expr.Column ? defined.get(part) : null)))
                    .toList();
            if (reads.keySet().stream()
                    .anyMatch(column ->
                            !always.contains(column) && LocalChain.mayFail(defined.getOrDefault(column, column)))) {
                result = new Plan.Project(
                        inner.input(),
                        columns.stream()
                                .map(item -> new Plan.Computed(item.column(), LocalChain.inSparksOrder(item.expr())))
                                .toList());
            }
        }
        return result == input ? input : context.tidy(result);
    }

    private static Plan written(LocalData data, Plan plan) {
        if (plan instanceof Plan.Reference reference) {
            Plan definition = data.definition(reference.name());
            // FallibleKeys counts references, which a copy of the definition would add to.
            return definition == null || data.hasFallibleKeys() || !definition.isDeterministic()
                    ? plan
                    : LocalChains.writtenOut(reference, definition);
        }
        Plan written = data.asWritten(plan);
        return written == plan ? plan : written(data, written);
    }

    private static boolean fitsIn(Expr definition, int reads) {
        return Projections.isPlain(definition)
                && (reads == 1 || definition.children().isEmpty());
    }

    private static Map<Expr, Integer> reads(List<Plan.Computed> columns) {
        Map<Expr, Integer> reads = new HashMap<>();
        columns.forEach(item -> item.expr().contains(part -> {
            if (part instanceof Expr.Column) {
                reads.merge(part, 1, Integer::sum);
            }
            return false;
        }));
        return reads;
    }
}
