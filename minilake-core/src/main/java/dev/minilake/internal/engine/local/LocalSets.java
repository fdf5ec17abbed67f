package dev.minilake.internal.engine.local;

import dev.minilake.internal.sql.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** DISTINCT, UNION, INTERSECT and EXCEPT. */
final class LocalSets {
    private LocalSets() {}

    static List<@Nullable Object[]> distinct(List<@Nullable Object[]> rows) {
        Set<List<@Nullable Object>> seen = new HashSet<>();
        return rows.stream().filter(row -> seen.add(LocalValues.key(row))).toList();
    }

    static List<@Nullable Object[]> of(Plan.SetOperation operation, Function<Plan, List<@Nullable Object[]>> run) {
        boolean union = operation.operator() == Plan.SetOperator.UNION;
        if (!union || !operation.all()) {
            operation.output().forEach(column -> LocalValues.requireOrdered(column.type()));
        }
        List<@Nullable Object[]> first = run.apply(operation.inputs().get(0));
        List<@Nullable Object[]> rows = new ArrayList<>(operation.all() ? first : distinct(first));
        for (Plan input : operation.inputs().subList(1, operation.inputs().size())) {
            if (union) {
                rows.addAll(run.apply(input));
            } else {
                Map<List<@Nullable Object>, Integer> unpaired = new HashMap<>();
                run.apply(input).forEach(row -> unpaired.merge(LocalValues.key(row), 1, Integer::sum));
                boolean keepsPaired = operation.operator() == Plan.SetOperator.INTERSECT;
                rows.removeIf(row -> (unpaired.merge(LocalValues.key(row), -1, Integer::sum) >= 0) != keepsPaired);
            }
        }
        return union && !operation.all() ? distinct(rows) : rows;
    }
}
