package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Spark's partitions, where the user has given their number. No row moves: its partition is a column without a name,
 * which seeds and counters read, and which {@link Projections} drops if none does.
 */
final class Partitions {
    private final Surroundings context;

    Partitions(Surroundings context) {
        this.context = context;
    }

    /** With no partition there is one, and with the literal NULL there are several that are not known. */
    From move(From input, @Nullable Expression partition) {
        context.analysis().spread = partition != null;
        boolean unknown = partition instanceof Expression.Literal literal && literal.value() == null;
        // In a subquery the column would count against its being deterministic.
        return partition == null || unknown || context.outer() != null
                ? new From(input.plan(), input.scope().partitionedBy(null))
                : into(
                        input,
                        context.expressions(input.scope()).resolve(partition).expr());
    }

    /** Notes a call of {@code spark_partition_id}, and refuses it where a step has lost track of the partitions. */
    void read(Expr.@Nullable Column partition) {
        context.analysis().partitionReads++;
        if (partition == null && context.analysis().spread) {
            throw SqlError.unsupported(
                    "spark_partition_id() after repartitionByRange or a hint, or after a join, union, cache or view"
                            + " of a frame with several partitions; call it before that step, or after repartition");
        }
    }

    /** A range is cut into even slices. Its bounds are the start, the end and the step. */
    From slice(From range, List<Expr> bounds, int count) {
        List<BigInteger> numbers = bounds.stream()
                .map(bound -> BigInteger.valueOf((Long) Objects.requireNonNull(((Expr.Literal) bound).value())))
                .toList();
        BigInteger start = numbers.get(0);
        BigInteger step = numbers.get(2);
        BigInteger size = numbers.get(1)
                .subtract(start)
                .add(step)
                .subtract(BigInteger.valueOf(step.signum()))
                .divide(step);
        return into(
                range,
                Exprs.java(
                        List.of("slice of a range", numbers, count),
                        DataType.INT,
                        row -> {
                            BigInteger place = BigInteger.valueOf(row.longAt(0))
                                    .subtract(start)
                                    .divide(step)
                                    .add(BigInteger.ONE);
                            return place.multiply(BigInteger.valueOf(count))
                                    .subtract(BigInteger.ONE)
                                    .divide(size)
                                    .intValue();
                        },
                        List.copyOf(range.scope().output())));
    }

    private From into(From input, Expr partition) {
        context.analysis().spread = true;
        Plan.Computed column = context.computed(partition.withNullable(false));
        return new From(
                Plan.extend(input.plan(), List.of(column)), input.scope().partitionedBy(column.column()));
    }
}
