package dev.minilake.internal.sql.function.math;

import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.alsoInJava;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.DOUBLE;
import static dev.minilake.sql.DataType.INT;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Kind;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Functions of numbers. Those that DuckDB may compute differently in the last digit run in Java, as Spark's do. */
public final class MathFunctions {
    private static final int LARGEST_FACTORIAL = 20;

    private MathFunctions() {}

    public static List<Builtin> rows() {
        return List.of(
                function("abs").arity(1).rule(MathFunctions::abs),
                unary("acos", Math::acos),
                unary("acosh", x -> StrictMath.log(x + Math.sqrt(x * x - 1))),
                unary("asin", Math::asin),
                unary("asinh", x -> x == Double.NEGATIVE_INFINITY ? x : StrictMath.log(x + Math.sqrt(x * x + 1))),
                unary("atan", Math::atan),
                binary("atan2", (y, x) -> Math.atan2(y + 0.0, x + 0.0)),
                unary("atanh", x -> 0.5 * (StrictMath.log1p(x) - StrictMath.log1p(-x))),
                function("bround")
                        .nullable()
                        .arity(2)
                        .defaults(literal(0))
                        .rule(call -> Rounding.round(call, RoundingMode.HALF_EVEN)),
                unary("cbrt", Math::cbrt),
                function("ceil")
                        .nullable()
                        .alias("ceiling")
                        .arity(1, 2)
                        .rule(call -> Rounding.toward(call, RoundingMode.CEILING)),
                unary("cos", Math::cos),
                unary("cosh", Math::cosh),
                unary("cot", x -> 1 / Math.tan(x)),
                unary("csc", x -> 1 / Math.sin(x)),
                unary("degrees", Math::toDegrees),
                function("e").shownAs("E").rule(call -> literal(Math.E, DOUBLE)),
                unary("exp", StrictMath::exp),
                unary("expm1", StrictMath::expm1),
                function("factorial", INT).nullable().java(BIGINT, a -> factorial(a.intAt(0))),
                function("floor").nullable().arity(1, 2).rule(call -> Rounding.toward(call, RoundingMode.FLOOR)),
                binary("hypot", Math::hypot),
                logarithm("ln", 0, StrictMath::log).shownAs("ln"),
                function("log", DOUBLE).nullable().arity(1, 2).shownAs("LOG").rule(MathFunctions::log),
                logarithm("log10", 0, StrictMath::log10),
                logarithm("log1p", -1, StrictMath::log1p),
                logarithm("log2", 0, x -> StrictMath.log(x) / StrictMath.log(2)),
                function("pi").shownAs("PI").rule(call -> literal(Math.PI, DOUBLE)),
                binary("pow", StrictMath::pow).shownAs("pow"),
                binary("power", StrictMath::pow),
                unary("radians", Math::toRadians),
                unary("rint", Math::rint).shownAs("rint"),
                function("round")
                        .nullable()
                        .arity(2)
                        .defaults(literal(0))
                        .rule(call -> Rounding.round(call, RoundingMode.HALF_UP)),
                unary("sec", x -> 1 / Math.cos(x)),
                function("sign").nullable().arity(1).rule(MathFunctions::signum),
                function("signum").nullable().arity(1).shownAs("SIGNUM").rule(MathFunctions::signum),
                unary("sin", Math::sin),
                unary("sinh", Math::sinh),
                function("sqrt", DOUBLE).nullable().shownAs("SQRT").sql(DOUBLE, "sqrt($1)"),
                unary("tan", Math::tan),
                unary("tanh", Math::tanh),
                function("width_bucket").nullable().arity(4).rule(MathFunctions::widthBucket));
    }

    private static Builtin unary(String name, DoubleUnaryOperator operator) {
        return function(name, DOUBLE)
                .nullable()
                .shownAs(name.toUpperCase(Locale.ROOT))
                .java(DOUBLE, a -> operator.applyAsDouble(a.doubleAt(0)));
    }

    private static Builtin binary(String name, DoubleBinaryOperator operator) {
        return function(name, DOUBLE, DOUBLE)
                .shownAs(name.toUpperCase(Locale.ROOT))
                .java(DOUBLE, a -> operator.applyAsDouble(a.doubleAt(0), a.doubleAt(1)));
    }

    private static Builtin logarithm(String name, double asymptote, DoubleUnaryOperator operator) {
        return function(name, DOUBLE)
                .nullable()
                .shownAs(name.toUpperCase(Locale.ROOT))
                .java(DOUBLE, a -> a.doubleAt(0) <= asymptote ? null : operator.applyAsDouble(a.doubleAt(0)));
    }

    private static Expr log(CallSite call) {
        if (call.size() == 1) {
            call.showAs("LOG(E(), " + call.text(0) + ")");
        }
        return call.java(
                DOUBLE,
                a -> a.doubleAt(0) <= 0 || a.doubleAt(1) <= 0
                        ? null
                        : StrictMath.log(a.doubleAt(1)) / StrictMath.log(a.doubleAt(0)),
                call.size() == 1 ? literal(Math.E, DOUBLE) : call.arg(0),
                call.arg(call.size() - 1));
    }

    private static Expr abs(CallSite call) {
        if (Types.isAnsiInterval(call.type(0))) {
            return call.forward("temporal abs").expr();
        }
        Expr value = call.numeric(0);
        return alsoInJava(
                sql(value.type(), "abs(CAST($1 AS $T))", value),
                a -> Math.copySign(1, a.doubleAt(0)) < 0 ? Values.negate((Number) a.get(0)) : a.get(0));
    }

    /** A number, or the months or microseconds of an interval. */
    private static Expr magnitude(CallSite call, int index) {
        return Types.isAnsiInterval(call.type(index)) ? sql(DOUBLE, "$1", call.arg(index)) : call.as(index, DOUBLE);
    }

    private static Expr signum(CallSite call) {
        return sql(DOUBLE, "CASE WHEN $1 = 0 OR isnan($1) THEN $1 ELSE sign($1) END", magnitude(call, 0));
    }

    private static @Nullable Long factorial(int number) {
        if (number < 0 || number > LARGEST_FACTORIAL) {
            return null;
        }
        return LongStream.rangeClosed(2, number).reduce(1, (product, factor) -> product * factor);
    }

    private static Expr widthBucket(CallSite call) {
        Function<DataType, Kind> family = type -> Types.isAnsiInterval(type) ? type.kind() : Kind.DOUBLE;
        for (int i = 1; i < 3; i++) {
            if (!Types.isVoid(call.type(i)) && family.apply(call.type(i)) != family.apply(call.type(0))) {
                throw call.mismatch(i, call.type(0).toString());
            }
        }
        return call.java(
                BIGINT,
                a -> bucket(a.doubleAt(0), a.doubleAt(1), a.doubleAt(2), a.longAt(3)),
                magnitude(call, 0),
                magnitude(call, 1),
                magnitude(call, 2),
                call.as(3, BIGINT));
    }

    private static @Nullable Long bucket(double value, double from, double to, long count) {
        if (count <= 0
                || count == Long.MAX_VALUE
                || Double.isNaN(value)
                || from == to
                || !Double.isFinite(from)
                || !Double.isFinite(to)) {
            return null;
        }
        if (from < to ? value < from : value > from) {
            return 0L;
        }
        if (from < to ? value >= to : value <= to) {
            return count + 1;
        }
        return (long) (count * (value - from) / (to - from)) + 1;
    }
}
