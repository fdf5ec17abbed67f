package dev.minilake.internal.engine.local;

import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One of the everyday aggregates of DuckDB, in Java. */
final class LocalAggregate {
    private static final Set<String> OF_VALUES =
            Set.of("count", "sum", "avg", "min", "max", "bool_and", "bool_or", "arg_min", "arg_max");
    private static final Set<String> ALSO_OF_NULLS = Set.of("first", "last", "list", "arg_min_null", "arg_max_null");

    private final Expr.Aggregate call;
    private final Formula[] args;
    private final Formula filter;
    private final Ordering order;
    private final boolean skipsNulls;

    LocalAggregate(Expr.Aggregate call, Formulas input) {
        String function = call.function();
        // The order of a set is DuckDB's to choose.
        Declined.unless(
                OF_VALUES.contains(function) || (ALSO_OF_NULLS.contains(function) && !call.distinct()), function);
        this.call = call;
        this.args = input.keys(call.args());
        this.filter = input.of(Objects.requireNonNullElse(call.filter(), Exprs.TRUE));
        this.order = new Ordering(call.order(), input);
        this.skipsNulls = call.ignoreNulls() || OF_VALUES.contains(function);
    }

    @Nullable
    Object of(List<@Nullable Object[]> group) {
        List<@Nullable Object[]> inputs = inputs(group);
        if (call.function().equals("count")) {
            return (long) inputs.size();
        } else if (inputs.isEmpty()) {
            return null;
        }
        return switch (call.function()) {
            case "first" -> inputs.get(0)[0];
            case "last" -> inputs.get(inputs.size() - 1)[0];
            case "list" -> inputs.stream().map(input -> input[0]).toList();
            case "sum" -> sum(inputs);
            case "avg" -> (Double) sum(inputs) / inputs.size();
            case "min", "bool_and", "arg_min", "arg_min_null" -> extreme(inputs, true);
            default -> extreme(inputs, false);
        };
    }

    /** Computes a row's arguments for nothing but their failures. */
    void check(@Nullable Object[] row) {
        Formula.all(args, row);
        filter.of(row);
    }

    private List<@Nullable Object[]> inputs(List<@Nullable Object[]> group) {
        List<@Nullable Object[]> inputs = new ArrayList<>(group.size());
        Set<List<@Nullable Object>> seen = new HashSet<>();
        for (@Nullable Object[] row : order.sort(group)) {
            // Before the filter, as in DuckDB, so that what fails there fails here.
            @Nullable Object[] values = Formula.all(args, row);
            boolean missing = skipsNulls && values.length > 0 && values[0] == null;
            if (filter.holdsFor(row) && !missing && (!call.distinct() || seen.add(LocalValues.key(values)))) {
                inputs.add(values);
            }
        }
        return inputs;
    }

    private Object sum(List<@Nullable Object[]> inputs) {
        Object sum = Objects.requireNonNull(Values.fit(0, call.type()));
        for (@Nullable Object[] input : inputs) {
            sum = LocalOperators.arithmetic(
                    Operator.ADD, (Number) sum, (Number) Objects.requireNonNull(input[0]), call.type());
        }
        return sum;
    }

    /** The first argument, where the last is least or greatest. */
    private @Nullable Object extreme(List<@Nullable Object[]> inputs, boolean least) {
        Object best = null;
        Object value = null;
        for (@Nullable Object[] input : inputs) {
            if (LocalValues.compare(input[args.length - 1], best, least, false) < 0) {
                best = input[args.length - 1];
                value = input[0];
            }
        }
        return value;
    }
}
