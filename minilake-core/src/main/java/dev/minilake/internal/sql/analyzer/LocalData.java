package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a plan does not show of the steps that Spark computes while it plans; see {@link LocalChains}. */
final class LocalData {
    private final Set<Plan> sources = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Plan> distributed = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Plan, Plan> originals = new IdentityHashMap<>();
    private final Set<Expr.Column> deferred = new HashSet<>();
    private final Set<Integer> fallibleKeys = new HashSet<>();
    private final Set<Integer> overtaken = new HashSet<>();
    private final Map<String, Plan> definitions = new HashMap<>();
    private final Map<String, Integer> references = new HashMap<>();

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

    /** Notes a key of a sort or a shuffle that may fail; see {@link FallibleKeys}. */
    Expr.Column addFallibleKey(Expr.Column key) {
        fallibleKeys.add(key.id());
        return key;
    }

    /** Notes the key of a shuffle that another follows. */
    void overtake(Expr.Column key) {
        overtaken.add(key.id());
    }

    /** Notes a reference to a common table, in whose place Spark writes the definition. */
    void refer(Plan.Definition table) {
        if (!table.recursive()) {
            definitions.put(table.name(), table.plan());
            references.merge(table.name(), 1, Integer::sum);
        }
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

    boolean hasFallibleKeys() {
        return !fallibleKeys.isEmpty();
    }

    boolean isOvertaken(Expr.Column key) {
        return overtaken.contains(key.id());
    }

    boolean isFallibleKey(Expr expr) {
        return expr instanceof Expr.Column column && fallibleKeys.contains(column.id());
    }

    @Nullable
    Plan definition(String name) {
        return definitions.get(name);
    }

    int references(String name) {
        return references.getOrDefault(name, 0);
    }

    /** The rows of each VALUES with a cell that may fail. */
    List<LocalChain> fallibleValues() {
        return sources.stream()
                .map(rows -> new LocalChain(rows, false))
                .filter(LocalChain::cellsMayFail)
                .toList();
    }

    Plan asWritten(Plan plan) {
        return originals.getOrDefault(plan, plan);
    }
}
