package dev.minilake.internal.sql.function.datetime;

import static dev.minilake.internal.base.value.Intervals.DAY_TO_SECOND;
import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.exact;
import static dev.minilake.internal.sql.plan.Exprs.nullOf;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.CALENDAR_INTERVAL;
import static dev.minilake.sql.DataType.DATE;
import static dev.minilake.sql.DataType.INT;
import static dev.minilake.sql.DataType.STRING;
import static dev.minilake.sql.DataType.TIMESTAMP;
import static dev.minilake.sql.DataType.TIMESTAMP_NTZ;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.CalendarInterval;
import dev.minilake.internal.base.value.Intervals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.IntervalUnit;
import dev.minilake.sql.DataType.Kind;
import java.time.Duration;
import java.time.LocalDate;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.IntFunction;

/** Arithmetic on dates, timestamps and intervals. The operators forward here when an operand is one of those. */
public final class TemporalOperators {
    private static final DataType DAYS = DataType.interval(IntervalUnit.DAY, IntervalUnit.DAY);

    private TemporalOperators() {}

    public static List<Builtin> rows() {
        return List.of(
                function("temporal +").arity(2).rule(call -> add(named(call))),
                function("temporal -").arity(2).rule(call -> subtract(named(call))),
                function("temporal *")
                        .nullableAsBuilt()
                        .alias("temporal /")
                        .arity(2)
                        .rule(call -> scale(named(call))),
                function("temporal div").nullable().arity(2).rule(call -> IntervalArithmetic.quotient(named(call))),
                function("temporal negative").arity(1).rule(call -> IntervalArithmetic.negate(call, call.arg(0))),
                function("temporal abs").arity(1).rule(IntervalArithmetic::abs));
    }

    static SqlError differentTypes(CallSite call) {
        if (call.type(0).equals(call.type(1))) {
            return call.typeError(
                    "BINARY_OP_WRONG_TYPE", "the binary operator does not take the type \"" + call.type(0) + "\".");
        }
        return call.typeError(
                "BINARY_OP_DIFF_TYPES",
                "the left and right operands of the binary operator have incompatible types (\"" + call.type(0)
                        + "\" and \"" + call.type(1) + "\").");
    }

    private static Expr scale(CallSite call) {
        Expr result = IntervalArithmetic.scale(call);
        return result.withNullable(Exprs.anyNullable(call.args()) || !Types.isAnsiInterval(result.type()));
    }

    private static CallSite named(CallSite call) {
        call.showAs("(" + call.text(0) + call.name().substring("temporal".length()) + " " + call.text(1) + ")");
        return call;
    }

    private static boolean areIntervals(DataType left, DataType right) {
        boolean untyped = Types.isVoid(left) || Types.isVoid(right);
        return (Types.isInterval(left) && left.kind() == right.kind())
                || (untyped && (Types.isAnsiInterval(left) || Types.isAnsiInterval(right)));
    }

    private static Expr add(CallSite call) {
        if (areIntervals(call.type(0), call.type(1))) {
            return IntervalArithmetic.sum(call, 1);
        }
        if (Types.isInterval(call.type(1))) {
            return shift(call, 0, 1);
        }
        if (Types.isInterval(call.type(0))) {
            return shift(call, 1, 1);
        }
        int time = Types.isDateTime(call.type(0)) ? 0 : 1;
        if (Types.isVoid(call.type(1 - time))) {
            call.showAs(call.text(time) + " + NULL");
            return nullOf(call.type(time).equals(DATE) ? TIMESTAMP : call.type(time));
        }
        if (!call.type(time).equals(DATE)) {
            throw differentTypes(call);
        }
        call.showAs("date_add(" + call.text(time) + ", " + call.text(1 - time) + ")");
        if (Types.isString(call.type(1 - time))) {
            throw call.mismatch(1 - time, "INT or SMALLINT or TINYINT");
        }
        return Times.plusDays(call.arg(time), Times.days(call, 1 - time));
    }

    private static Expr subtract(CallSite call) {
        DataType left = call.type(0);
        DataType right = call.type(1);
        if (areIntervals(left, right)) {
            return IntervalArithmetic.sum(call, -1);
        }
        if (Types.isInterval(right)) {
            return shift(call, 0, -1);
        }
        if (Types.isTimestamp(left) || Types.isTimestamp(right)) {
            boolean local = left.equals(TIMESTAMP_NTZ) || right.equals(TIMESTAMP_NTZ);
            IntFunction<Expr> operand = i -> local ? call.as(i, TIMESTAMP_NTZ) : Times.local(call, i);
            return sql(DAY_TO_SECOND, "epoch_us($1) - epoch_us($2)", operand.apply(0), operand.apply(1));
        }
        if (right.equals(DATE) || (left.equals(DATE) && (Types.isString(right) || Types.isVoid(right)))) {
            return sql(DAYS, "($1 - $2) * " + Intervals.MICROS_PER_DAY, call.as(0, DATE), call.as(1, DATE));
        }
        if (!left.equals(DATE)) {
            throw differentTypes(call);
        }
        call.showAs("date_sub(" + call.text(0) + ", " + call.text(1) + ")");
        return Times.minusDays(call.arg(0), Times.days(call, 1));
    }

    /** Moves the operand at {@code index} by the other, an interval. */
    private static Expr shift(CallSite call, int index, int sign) {
        DataType type = call.type(index);
        DataType by = call.type(1 - index);
        boolean months = by.kind() == Kind.YEAR_MONTH_INTERVAL;
        if (months && !Types.isDateTime(type)) {
            throw type.kind() == Kind.CALENDAR_INTERVAL || (sign > 0 && Types.isInterval(type))
                    ? call.mismatch(index, "TIMESTAMP")
                    : differentTypes(call);
        }
        call.showAs(call.text(index) + (sign > 0 ? " + " : " - ") + call.text(1 - index));
        Expr interval = sign > 0 ? call.arg(1 - index) : IntervalArithmetic.negate(call, call.arg(1 - index));
        if (type.equals(DATE) && by.equals(DAYS)) {
            String days = "extractansiintervaldays(" + call.text(1 - index) + ")";
            call.showAs("date_add(" + call.text(index) + ", " + (sign > 0 ? days : "(- " + days + ")") + ")");
            return sql(DATE, "$1 + CAST($2 // " + Intervals.MICROS_PER_DAY + " AS INTEGER)", call.arg(index), interval);
        }
        if (type.equals(DATE) && months) {
            return call.invoke("add_months", call.arg(index), exact(INT, "$1", interval));
        }
        if (type.equals(DATE) && by.equals(CALENDAR_INTERVAL)) {
            return call.java(
                    DATE, a -> plusCalendar(a.date(0), (CalendarInterval) a.get(1)), call.arg(index), interval);
        }
        Expr moved = shiftTimestamp(call, Times.timestamp(call, index), interval);
        return Types.isString(type) || Types.isVoid(type) ? call.cast(moved, STRING) : moved;
    }

    private static Expr shiftTimestamp(CallSite call, Expr time, Expr interval) {
        DataType type = time.type();
        if (Times.isPlain(call, type) && Types.isAnsiInterval(interval.type())) {
            String unit = interval.type().kind() == Kind.YEAR_MONTH_INTERVAL ? "to_months" : "to_microseconds";
            return call.cast(
                    exact(TIMESTAMP_NTZ, "$1 + " + unit + "($2)", call.cast(time, TIMESTAMP_NTZ), interval), type);
        }
        ZoneId zone = call.zone();
        return call.java(type, a -> Times.value(plus(Times.zoned(a.get(0), zone), a.get(1)), type), time, interval);
    }

    // Whole days move the wall clock, so they keep the time of day across a change of daylight saving.
    private static ZonedDateTime plus(ZonedDateTime time, Object interval) {
        if (interval instanceof CalendarInterval mixed) {
            return time.plusMonths(mixed.months()).plusDays(mixed.days()).plus(mixed.micros(), ChronoUnit.MICROS);
        }
        if (interval instanceof Duration duration) {
            long micros = Intervals.micros(duration);
            return time.plusDays(micros / Intervals.MICROS_PER_DAY)
                    .plus(micros % Intervals.MICROS_PER_DAY, ChronoUnit.MICROS);
        }
        return time.plusMonths(((Period) interval).toTotalMonths());
    }

    private static LocalDate plusCalendar(LocalDate date, CalendarInterval interval) {
        if (interval.micros() != 0) {
            throw SqlError.of(
                    "INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION",
                    "Cannot add an interval to a date because its microseconds part is not 0.");
        }
        return Times.checked(date.plusMonths(interval.months()).plusDays(interval.days()));
    }
}
