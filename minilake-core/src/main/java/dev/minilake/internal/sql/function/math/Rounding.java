package dev.minilake.internal.sql.function.math;

import static dev.minilake.internal.sql.plan.Exprs.alsoInJava;
import static dev.minilake.internal.sql.plan.Exprs.nullOf;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.INT;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Decimals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.sql.DataType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** round, bround, ceil and floor. */
final class Rounding {
    // No number has a digit farther than this from the point.
    private static final int FARTHEST_DIGIT = 400;

    private Rounding() {}

    static Expr round(CallSite call, RoundingMode mode) {
        return toScale(call, call.numeric(0), mode);
    }

    static Expr toward(CallSite call, RoundingMode mode) {
        if (call.size() == 2) {
            boolean untyped = Types.isVoid(call.type(0)) || Types.isString(call.type(0));
            Expr value = untyped ? call.as(0, Decimals.SYSTEM_DEFAULT) : call.numeric(0);
            if (!call.isConstant(1) || !call.type(1).equals(INT) || call.constant(1) == null) {
                throw SqlError.of(
                        "NON_FOLDABLE_ARGUMENT",
                        "The function `%s` requires the parameter `scale` to be a constant \"INT\".",
                        call.name());
            }
            return toScale(call, call.cast(value, Decimals.forType(value.type())), mode);
        }
        if (!call.name().equals("ceiling")) {
            call.showAs(call.name().toUpperCase(Locale.ROOT) + "(" + call.text(0) + ")");
        }
        Expr value = call.numeric(0);
        DataType type = value.type();
        String rounded = mode == RoundingMode.FLOOR ? "floor($1)" : "ceil($1)";
        if (Types.isDecimal(type)) {
            return type.scale() == 0 ? value : sql(Decimals.bounded(Decimals.wholeDigits(type) + 1, 0), rounded, value);
        }
        if (Types.isIntegral(type)) {
            return call.cast(value, BIGINT);
        }
        // As in Java, NaN becomes 0 and what is too large becomes the nearest BIGINT.
        return sql(
                BIGINT,
                "coalesce(TRY_CAST(" + rounded + " AS BIGINT), CASE WHEN isnan($1) THEN 0 WHEN $1 > 0 THEN "
                        + Long.MAX_VALUE + " WHEN $1 < 0 THEN " + Long.MIN_VALUE + " END)",
                value);
    }

    private static Expr toScale(CallSite call, Expr value, RoundingMode mode) {
        DataType given = value.type();
        Integer wanted = (Integer) call.constant(1, INT);
        int scale = wanted == null ? 0 : Math.max(-FARTHEST_DIGIT, Math.min(wanted, FARTHEST_DIGIT));
        DataType type = Types.isDecimal(given) ? decimalType(given, scale) : given;
        if (wanted == null) {
            return nullOf(type);
        }
        if (Types.isIntegral(given) ? scale >= 0 : Types.isDecimal(given) && scale >= given.scale()) {
            return call.cast(value, type);
        }
        if (Types.isDecimal(given) && mode == RoundingMode.HALF_UP && scale >= 0) {
            return alsoInJava(
                    sql(type, "round($1, " + scale + ")", value),
                    a -> a.decimal(0).setScale(scale, mode));
        }
        return call.java(type, a -> round((Number) a.get(0), scale, mode, type), value);
    }

    private static DataType decimalType(DataType given, int scale) {
        int whole = Decimals.wholeDigits(given) + 1;
        int kept = Math.min(given.scale(), scale);
        return scale < 0 ? Decimals.bounded(Math.max(whole, 1 - scale), 0) : Decimals.bounded(whole + kept, kept);
    }

    private static Number round(Number number, int scale, RoundingMode mode, DataType type) {
        if (Types.isFloating(type)) {
            double value = number.doubleValue();
            return Double.isFinite(value)
                    ? BigDecimal.valueOf(value).setScale(scale, mode).doubleValue()
                    : value;
        }
        BigDecimal rounded = Values.decimal(number).setScale(scale, mode);
        if (Types.isDecimal(type)) {
            return Decimals.fit(rounded, type);
        }
        if (rounded.toBigInteger().bitLength() >= Types.bits(type)) {
            throw new ArithmeticException("Overflow");
        }
        return rounded.longValue();
    }
}
