package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

/** What a plan does not show of the steps that Spark computes while it plans; see {@link LocalChains}. */
final class LocalData {
    private final Set<Plan> sources = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Plan> distributed = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Plan, Plan> originals = new IdentityHashMap<>();
    private final Set<Expr.Column> deferred = new HashSet<>();

    /** Notes rows that the driver holds. */
    void add(Plan rows) {
        sources.add(rows);
    }

    /** Notes a step that leaves no operator here, but after which Spark's rows are no longer local. */
    void distribute(Plan rows) {
        distributed.add(rows);
    }

    /** Notes a column that Spark computes not in a projection, but in the sort or generator that reads it. */
    Expr.Column defer(Expr.Column column) {
        deferred.add(column);
        return column;
    }

    /** Notes that an optimized plan stands for the steps as they were written. */
    Plan replace(Plan written, Plan optimized) {
        if (!sources.isEmpty() && optimized != written) {
            originals.put(optimized, written);
        }
        return optimized;
    }

    boolean isEmpty() {
        return sources.isEmpty();
    }

    boolean isSource(Plan plan) {
        return sources.contains(plan);
    }

    boolean isDistributed(Plan plan) {
        return distributed.contains(plan);
    }

    boolean isDeferred(Expr.Column column) {
        return deferred.contains(column);
    }

    Plan asWritten(Plan plan) {
        return originals.getOrDefault(plan, plan);
    }
}
