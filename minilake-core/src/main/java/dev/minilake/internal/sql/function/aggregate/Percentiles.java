package dev.minilake.internal.sql.function.aggregate;

import static dev.minilake.internal.sql.function.aggregate.Aggregates.aggregate;
import static dev.minilake.internal.sql.plan.Exprs.exact;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.DOUBLE;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Intervals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.SortKey;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Kind;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Aggregates of a value's place in its group. */
public final class Percentiles {
    private Percentiles() {}

    public static List<Builtin> rows() {
        return List.of(
                aggregate("approx_percentile")
                        .alias("percentile_approx")
                        .arity(3)
                        .defaults(literal(10000))
                        .rule(Percentiles::approximate),
                aggregate("median")
                        .arity(1)
                        .rule(call -> interpolated(call, Aggregates.summable(call, 0), literal(1L), 0.5, true)),
                aggregate("mode").arity(0, 2).takes(Builtin.Clause.WITHIN_GROUP).rule(Percentiles::mode),
                aggregate("percentile")
                        .arity(3)
                        .defaults(literal(1))
                        .rule(call -> interpolated(
                                call,
                                Aggregates.summable(call, 0),
                                call.cast(call.integral(2), BIGINT),
                                fractions(call, 1),
                                true)),
                aggregate("percentile_cont")
                        .alias("percentile_disc")
                        .arity(1)
                        .takes(Builtin.Clause.WITHIN_GROUP)
                        .rule(Percentiles::withinGroup));
    }

    /** A Double, or a list of them. */
    private static Object fractions(CallSite call, int index) {
        Object value =
                call.requiredConstant(index, call.type(index).kind() == Kind.ARRAY ? DataType.array(DOUBLE) : DOUBLE);
        for (Object fraction : value instanceof List<?> list ? list : List.of(value)) {
            if (!(fraction instanceof Double number && number >= 0 && number <= 1)) {
                throw call.typeError(
                        "VALUE_OUT_OF_RANGE", "The percentage must be between [0.0, 1.0], and is " + fraction + ".");
            }
        }
        return value;
    }

    private static DataType resultType(DataType each, Object fractions) {
        return fractions instanceof List ? DataType.array(each, false) : each;
    }

    private static @Nullable Object atEach(Object fractions, Function<Double, Object> percentile) {
        if (fractions instanceof List<?> list) {
            return list.isEmpty()
                    ? null
                    : list.stream()
                            .map(fraction -> percentile.apply((Double) fraction))
                            .toList();
        }
        return percentile.apply((Double) fractions);
    }

    private static Expr approximate(CallSite call) {
        Expr value = Types.isDateTime(call.type(0)) ? call.arg(0) : Aggregates.summable(call, 0);
        Object fractions = fractions(call, 1);
        call.integral(2);
        long accuracy = (Long) call.requiredConstant(2, BIGINT);
        if (accuracy <= 0 || accuracy > Integer.MAX_VALUE) {
            throw call.typeError(
                    "VALUE_OUT_OF_RANGE", "The accuracy must be between (0, 2147483647], and is " + accuracy + ".");
        }

        Expr values = Aggregates.values(call, value);
        return call.java(
                resultType(value.type(), fractions),
                row -> atEach(fractions, new QuantileSketch(row.list(0), 1.0 / accuracy)::at),
                exact(values.type(), "list_sort($1)", values));
    }

    private static SortKey orderKey(CallSite call) {
        List<SortKey> order = call.modifiers().withinGroup();
        if (order.size() != 1 || call.modifiers().distinct()) {
            String fault = order.isEmpty()
                    ? "WITHIN_GROUP_MISSING"
                    : order.size() > 1 ? "WRONG_NUM_ORDERINGS" : "DISTINCT_UNSUPPORTED";
            throw SqlError.of(
                    "INVALID_WITHIN_GROUP_EXPRESSION." + fault,
                    "The function %s needs WITHIN GROUP with one ordering, and takes no DISTINCT.",
                    SqlError.quote(call.name()));
        }
        return order.get(0);
    }

    private static Expr withinGroup(CallSite call) {
        SortKey key = orderKey(call);
        DataType type = key.expr().type();
        if (!Types.isNumeric(type) && !Types.isAnsiInterval(type) && !Types.isString(type) && !Types.isVoid(type)) {
            throw call.typeError(
                    "UNEXPECTED_INPUT_TYPE", "The ordering must be a number or an interval, not \"" + type + "\".");
        }
        return interpolated(call, key.expr(), literal(1L), fractions(call, 0), key.ascending());
    }

    private static Expr interpolated(CallSite call, Expr value, Expr weight, Object fractions, boolean ascending) {
        DataType from = value.type();
        DataType type = from.kind() == Kind.YEAR_MONTH_INTERVAL
                ? Intervals.YEAR_TO_MONTH
                : Types.isAnsiInterval(from) ? Intervals.DAY_TO_SECOND : DOUBLE;
        Expr number = Types.isAnsiInterval(from) ? sql(DOUBLE, "$1", value) : call.cast(value, DOUBLE);
        Expr pair = Exprs.tuple(List.of(number, weight));
        Expr pairs = Aggregates.of(call, "list", DataType.array(pair.type()), pair)
                .where(exact(BOOLEAN, "$1 IS NOT NULL AND $2 <> 0", number, weight));
        boolean discrete = call.name().equals("percentile_disc");
        return call.java(
                resultType(type, fractions),
                row -> {
                    Distribution distribution = new Distribution(row.list(0));
                    return atEach(
                            fractions,
                            fraction -> typed(
                                    discrete ? distribution.discrete(fraction) : distribution.continuous(fraction),
                                    type));
                },
                exact(pairs.type(), ascending ? "list_sort($1)" : "list_reverse_sort($1)", pairs));
    }

    private static Object typed(double value, DataType type) {
        return switch (type.kind()) {
            case YEAR_MONTH_INTERVAL -> Intervals.period((int) value);
            case DAY_TIME_INTERVAL -> Intervals.duration((long) value);
            default -> value;
        };
    }

    /** Sorted values, each standing a number of times. */
    private static final class Distribution {
        private final double[] values;
        private final long[] ends;

        Distribution(List<?> pairs) {
            values = new double[pairs.size()];
            ends = new long[pairs.size()];
            for (int i = 0; i < values.length; i++) {
                List<?> pair = (List<?>) pairs.get(i);
                long weight = (Long) pair.get(1);
                if (weight < 0) {
                    throw SqlError.of(
                            "NEGATIVE_VALUES_IN_FREQUENCY_EXPRESSION", "Found the negative frequency %d.", weight);
                }
                values[i] = (Double) pair.get(0);
                ends[i] = weight + (i == 0 ? 0 : ends[i - 1]);
            }
        }

        private double at(long position) {
            int found = Arrays.binarySearch(ends, position + 1);
            return values[found >= 0 ? found : -found - 1];
        }

        double discrete(double fraction) {
            return at(Math.max(0, (long) Math.ceil(fraction * ends[ends.length - 1]) - 1));
        }

        double continuous(double fraction) {
            double position = fraction * (ends[ends.length - 1] - 1);
            long lower = (long) Math.floor(position);
            long higher = (long) Math.ceil(position);
            return at(lower) == at(higher)
                    ? at(lower)
                    : (higher - position) * at(lower) + (position - lower) * at(higher);
        }
    }

    /** Of values that are equally frequent, the first in the order asked for, or else the least. */
    private static Expr mode(CallSite call) {
        SortKey key = call.size() == 0 ? orderKey(call) : new SortKey(call.arg(0), true, true);
        if (call.size() > 0 && !call.modifiers().withinGroup().isEmpty()) {
            throw SqlError.of(
                    "INVALID_WITHIN_GROUP_EXPRESSION.WRONG_NUM_ORDERINGS",
                    "mode takes an argument or WITHIN GROUP, not both.");
        }
        if (call.size() == 2) {
            call.showAs(
                    call.requiredConstant(1, BOOLEAN).equals(true)
                            ? "mode() WITHIN GROUP (ORDER BY " + call.text(0) + " DESC)"
                            : "mode(" + call.text(0) + ")");
        }
        boolean orderable = Types.isOrderable(key.expr().type());
        Comparator<Object> order = !orderable
                ? Comparator.comparing(String::valueOf)
                : key.ascending() ? Values::compare : (a, b) -> Values.compare(b, a);
        return call.java(
                key.expr().type(),
                row -> Sketches.frequencies(row.list(0)).stream()
                        .min(Comparator.comparing((Sketches.Frequency each) -> -each.count())
                                .thenComparing(Sketches.Frequency::item, order))
                        .orElseThrow()
                        .item(),
                Aggregates.values(call, key.expr()));
    }
}
