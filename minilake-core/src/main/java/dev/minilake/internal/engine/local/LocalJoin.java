package dev.minilake.internal.engine.local;

import dev.minilake.internal.sql.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A join that tries each pair of rows. */
final class LocalJoin {
    private final Plan.JoinKind kind;
    private final Formula condition;
    private final Budget budget;
    private final int leftWidth;
    private final @Nullable Object[] pair;
    private final List<@Nullable Object[]> joined = new ArrayList<>();

    LocalJoin(Plan.Join join, Formula condition, Budget budget) {
        this.kind = join.kind();
        this.condition = condition;
        this.budget = budget;
        this.leftWidth = join.left().output().size();
        this.pair = new Object[leftWidth + join.right().output().size()];
    }

    List<@Nullable Object[]> of(List<@Nullable Object[]> lefts, List<@Nullable Object[]> rights) {
        boolean filters = kind == Plan.JoinKind.SEMI || kind == Plan.JoinKind.ANTI;
        boolean[] matchedRight = new boolean[rights.size()];
        for (@Nullable Object[] left : lefts) {
            System.arraycopy(left, 0, pair, 0, leftWidth);
            boolean matched = false;
            for (int i = 0; i < rights.size(); i++) {
                setRight(rights.get(i));
                if (condition.holdsFor(pair)) {
                    matched = true;
                    matchedRight[i] = true;
                    emitIf(!filters);
                }
            }
            if (filters && matched == (kind == Plan.JoinKind.SEMI)) {
                joined.add(left);
            }
            Arrays.fill(pair, leftWidth, pair.length, null);
            checkIf(rights.isEmpty());
            emitIf(!matched && (kind == Plan.JoinKind.LEFT || kind == Plan.JoinKind.FULL));
        }
        Arrays.fill(pair, null);
        for (int i = 0; i < rights.size(); i++) {
            setRight(rights.get(i));
            checkIf(lefts.isEmpty());
            emitIf(!matchedRight[i] && (kind == Plan.JoinKind.RIGHT || kind == Plan.JoinKind.FULL));
        }
        return joined;
    }

    private void setRight(@Nullable Object[] right) {
        System.arraycopy(right, 0, pair, leftWidth, pair.length - leftWidth);
    }

    /** A term of the condition that reads one side can fail, though the other side has no rows. */
    private void checkIf(boolean alone) {
        if (alone) {
            condition.of(pair);
        }
    }

    private void emitIf(boolean wanted) {
        if (wanted) {
            budget.spend(pair.length);
            joined.add(pair.clone());
        }
    }
}
