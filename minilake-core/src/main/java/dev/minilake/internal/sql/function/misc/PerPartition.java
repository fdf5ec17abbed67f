package dev.minilake.internal.sql.function.misc;

import dev.minilake.internal.sql.plan.Callee;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.sql.DataType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;

/** The state of a generator or a counter, which Spark starts anew in each partition. */
final class PerPartition<T> {
    private final IntFunction<T> start;

    PerPartition(IntFunction<T> start) {
        this.start = start;
    }

    /** The next value of the state of each row's partition. */
    Expr next(Expr partition, DataType type, Function<T, Object> next) {
        boolean single = partition instanceof Expr.Literal;
        return Exprs.drawn(
                new Callee.Drawn("next", () -> single ? inOne(next) : inEach(next), false),
                type,
                single ? List.of() : List.of(partition));
    }

    private JavaBody inOne(Function<T, Object> next) {
        T only = start.apply(0);
        return none -> next.apply(only);
    }

    private JavaBody inEach(Function<T, Object> next) {
        Map<Integer, T> states = new ConcurrentHashMap<>();
        return row -> next.apply(states.computeIfAbsent(row.intAt(0), start::apply));
    }
}
