package dev.minilake.internal.sql.function.datetime;

import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.nullOf;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.DATE;
import static dev.minilake.sql.DataType.DOUBLE;
import static dev.minilake.sql.DataType.INT;
import static dev.minilake.sql.DataType.STRING;
import static dev.minilake.sql.DataType.TINYINT;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.CalendarInterval;
import dev.minilake.internal.base.value.Intervals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.IntervalUnit;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Period;
import java.time.temporal.IsoFields;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The fields of dates, timestamps and intervals. */
public final class DateParts {
    private static final DataType SECONDS = DataType.decimal(8, 6);
    private static final String MICROS_AS_SECONDS = "CAST(%s AS DECIMAL(8, 0)) * 0.000001";

    private DateParts() {}

    public static List<Builtin> rows() {
        return List.of(
                function("date_part").alias("datepart", "extract").arity(2).rule(DateParts::extract),
                function("day", DATE)
                        .alias("dayofmonth")
                        .sql(INT, "day($1)", a -> a.date(0).getDayOfMonth()),
                function("dayname", DATE).sql(STRING, "dayname($1)[1:3]"),
                function("dayofweek", DATE)
                        .sql(
                                INT,
                                "dayofweek($1) + 1",
                                a -> a.date(0).getDayOfWeek().getValue() % 7 + 1),
                function("dayofyear", DATE)
                        .sql(INT, "dayofyear($1)", a -> a.date(0).getDayOfYear()),
                function("hour")
                        .alias("minute", "second")
                        .arity(1)
                        .rule(call -> sql(INT, call.name() + "($1)", Times.local(call, 0))),
                function("month", DATE).sql(INT, "month($1)", a -> a.date(0).getMonthValue()),
                function("monthname", DATE).sql(STRING, "monthname($1)[1:3]"),
                function("quarter", DATE).sql(INT, "quarter($1)", a -> a.date(0).get(IsoFields.QUARTER_OF_YEAR)),
                function("weekday", DATE).sql(INT, "isodow($1) - 1"),
                function("weekofyear", DATE).sql(INT, "week($1)"),
                function("year", DATE).sql(INT, "year($1)", a -> a.date(0).getYear()));
    }

    private static Expr extract(CallSite call) {
        if (!call.name().equals("date_part")) {
            call.showAs(call.name() + "(" + call.text(0) + " FROM " + call.text(1) + ")");
        }
        if (!call.isConstant(0) || !(Types.isString(call.type(0)) || Types.isVoid(call.type(0)))) {
            throw SqlError.of(
                    "NON_FOLDABLE_ARGUMENT",
                    "The function `%s` requires the parameter `field` to be a constant \"STRING\".",
                    call.name());
        }
        Object given = call.constant(0);
        if (given == null) {
            return nullOf(DOUBLE);
        }
        String field = canonical(given.toString().toUpperCase(Locale.ROOT));
        Expr part = Types.isInterval(call.type(1)) ? ofInterval(call, field) : ofDateTime(call, field);
        if (part == null) {
            throw SqlError.of("INVALID_EXTRACT_FIELD", "Cannot extract `%s` from \"%s\".", given, call.text(1));
        }
        return part;
    }

    private static String canonical(String field) {
        return switch (field) {
            case "Y", "YEARS", "YR", "YRS" -> "YEAR";
            case "QTR" -> "QUARTER";
            case "MON", "MONS", "MONTHS" -> "MONTH";
            case "W", "WEEKS" -> "WEEK";
            case "D", "DAYS" -> "DAY";
            case "DOW" -> "DAYOFWEEK";
            case "DOW_ISO" -> "DAYOFWEEK_ISO";
            case "H", "HOURS", "HR", "HRS" -> "HOUR";
            case "M", "MIN", "MINS", "MINUTES" -> "MINUTE";
            case "S", "SEC", "SECONDS", "SECS" -> "SECOND";
            default -> field;
        };
    }

    private static @Nullable Expr ofDateTime(CallSite call, String field) {
        return switch (field) {
            case "YEAR", "QUARTER", "MONTH", "WEEK", "DAY" -> sql(INT, field + "($1)", call.as(1, DATE));
            case "YEAROFWEEK" -> sql(INT, "isoyear($1)", call.as(1, DATE));
            case "DAYOFWEEK" -> sql(INT, "dayofweek($1) + 1", call.as(1, DATE));
            case "DAYOFWEEK_ISO" -> sql(INT, "isodow($1)", call.as(1, DATE));
            case "DOY" -> sql(INT, "dayofyear($1)", call.as(1, DATE));
            case "HOUR", "MINUTE" -> sql(INT, field + "($1)", Times.local(call, 1));
            case "SECOND" -> sql(SECONDS, MICROS_AS_SECONDS.formatted("microsecond($1)"), Times.local(call, 1));
            default -> null;
        };
    }

    private static @Nullable Expr ofInterval(CallSite call, String field) {
        DataType type = call.type(1);
        IntervalUnit unit = Arrays.stream(IntervalUnit.values())
                .filter(candidate -> candidate.name().equals(field))
                .findFirst()
                .orElse(null);
        if (unit == null
                || (Types.isAnsiInterval(type)
                        && (unit.compareTo(type.startUnit()) < 0 || unit.compareTo(type.endUnit()) > 0))) {
            return null;
        }
        DataType result = switch (unit) {
            case YEAR, DAY -> INT;
            case SECOND -> SECONDS;
            default -> TINYINT;
        };
        return call.java(result, a -> part(a.get(0), unit), call.arg(1));
    }

    private static Number part(Object interval, IntervalUnit unit) {
        CalendarInterval mixed = interval instanceof Period period
                ? new CalendarInterval((int) period.toTotalMonths(), 0, 0)
                : interval instanceof Duration duration
                        ? new CalendarInterval(0, 0, Intervals.micros(duration))
                        : (CalendarInterval) interval;
        return switch (unit) {
            case YEAR -> mixed.months() / 12;
            case MONTH -> mixed.months() % 12;
            case DAY -> mixed.days() + mixed.micros() / Intervals.MICROS_PER_DAY;
            case HOUR -> mixed.micros() / Intervals.MICROS_PER_HOUR % 24;
            case MINUTE -> mixed.micros() / Intervals.MICROS_PER_MINUTE % 60;
            case SECOND -> BigDecimal.valueOf(mixed.micros() % Intervals.MICROS_PER_MINUTE, 6);
        };
    }
}
