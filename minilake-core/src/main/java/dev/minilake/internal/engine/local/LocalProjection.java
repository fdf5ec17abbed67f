package dev.minilake.internal.engine.local;

import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A select list, which may hold windows, or an array to be made into rows. */
final class LocalProjection {
    private final Formulas input;
    private final Formula[] items;
    private final Map<Integer, LocalWindow> windows = new LinkedHashMap<>();
    private int unnested = -1;

    LocalProjection(List<Plan.Computed> columns, Formulas input) {
        this.input = input;
        items = new Formula[columns.size()];
        for (int i = 0; i < items.length; i++) {
            Expr expr = columns.get(i).expr();
            if (expr instanceof Expr.Window window) {
                windows.put(i, new LocalWindow(window, input));
                items[i] = row -> null;
            } else if (expr.is(Operator.UNNEST) && unnested < 0) {
                unnested = i;
                items[i] = input.of(expr.children().get(0));
            } else {
                items[i] = input.of(expr);
            }
        }
    }

    List<@Nullable Object[]> of(List<@Nullable Object[]> rows) {
        List<@Nullable Object[]> projected = new ArrayList<>(rows.size());
        for (@Nullable Object[] row : rows) {
            projected.add(Formula.all(items, row));
        }
        List<@Nullable Object[]> ordered = windows.isEmpty() ? projected : withWindows(rows, projected);
        return unnested < 0 ? ordered : unnest(ordered);
    }

    /** As in Spark, the rows leave in the order of the last window. */
    private List<@Nullable Object[]> withWindows(List<@Nullable Object[]> rows, List<@Nullable Object[]> projected) {
        int[] order = {};
        @Nullable Object[] results = new Object[rows.size()];
        for (Map.Entry<Integer, LocalWindow> window : windows.entrySet()) {
            order = window.getValue().compute(rows, results);
            for (int i = 0; i < results.length; i++) {
                projected.get(i)[window.getKey()] = results[i];
            }
        }
        return IntStream.of(order).mapToObj(projected::get).toList();
    }

    private List<@Nullable Object[]> unnest(List<@Nullable Object[]> rows) {
        List<@Nullable Object[]> all = new ArrayList<>();
        for (@Nullable Object[] row : rows) {
            if (row[unnested] instanceof List<?> elements) {
                input.spendOn(elements.size());
                for (Object element : elements) {
                    @Nullable Object[] copy = row.clone();
                    copy[unnested] = element;
                    all.add(copy);
                }
            }
        }
        return all;
    }
}
