package dev.minilake.internal.engine.local;

import dev.minilake.internal.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The order that some sort keys give to rows. Rows that tie stay as they came. */
final class Ordering {
    private final List<SortKey> keys;
    private final Formula[] formulas;

    /** A row, its position in the input, and the values of its keys. */
    record Placed(
            @Nullable Object[] row, int origin, @Nullable Object[] keys) {}

    Ordering(List<SortKey> keys, Formulas input) {
        this.keys = keys;
        this.formulas = input.keys(keys.stream().map(SortKey::expr).toList());
    }

    List<Placed> place(List<@Nullable Object[]> rows) {
        List<Placed> placed = new ArrayList<>(rows.size());
        for (@Nullable Object[] row : rows) {
            placed.add(new Placed(row, placed.size(), Formula.all(formulas, row)));
        }
        placed.sort((left, right) -> compare(left, right, keys.size()));
        return placed;
    }

    List<@Nullable Object[]> sort(List<@Nullable Object[]> rows) {
        if (keys.isEmpty()) {
            return rows;
        }
        List<@Nullable Object[]> sorted = new ArrayList<>(rows.size());
        place(rows).forEach(placed -> sorted.add(placed.row));
        return sorted;
    }

    /** By the first {@code count} keys. */
    int compare(Placed left, Placed right, int count) {
        int order = 0;
        for (int i = 0; i < count && order == 0; i++) {
            SortKey key = keys.get(i);
            order = LocalValues.compare(left.keys[i], right.keys[i], key.ascending(), key.nullsFirst());
        }
        return order;
    }
}
