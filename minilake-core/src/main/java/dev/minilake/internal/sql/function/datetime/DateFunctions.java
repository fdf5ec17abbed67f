package dev.minilake.internal.sql.function.datetime;

import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.function.Builtin.unsupported;
import static dev.minilake.internal.sql.plan.Exprs.exact;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.DATE;
import static dev.minilake.sql.DataType.DOUBLE;
import static dev.minilake.sql.DataType.INT;
import static dev.minilake.sql.DataType.STRING;
import static dev.minilake.sql.DataType.TIMESTAMP;
import static dev.minilake.sql.DataType.TIMESTAMP_NTZ;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.DateTimes;
import dev.minilake.internal.base.value.Intervals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Args;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The clock, and calendar arithmetic written as functions. */
public final class DateFunctions {
    private static final String NO_TIME_TYPE = "it needs the type TIME, which Spark 4.1 has switched off";
    private static final int SECONDS_PER_DAY = 86_400;

    private DateFunctions() {}

    public static List<Builtin> rows() {
        return List.of(
                function("add_months", DATE, INT).rule(DateFunctions::addMonths),
                function("convert_timezone").arity(2, 3).rule(DateFunctions::convertZone),
                function("current_date")
                        .alias("curdate")
                        .shownAs("current_date")
                        .rule(call -> literal(now(call).toLocalDate(), DATE)),
                function("current_timestamp")
                        .alias("now", "getdate")
                        .rule(call -> literal(now(call).toInstant(), TIMESTAMP)),
                function("current_timezone").rule(call -> literal(zoneName(call.zone()))),
                function("date_add")
                        .alias("dateadd")
                        .shownAs("date_add")
                        .arity(2)
                        .rule(call -> Times.plusDays(call.as(0, DATE), Times.days(call, 1))),
                function("date_from_unix_date", INT).sql(DATE, "DATE '1970-01-01' + $1"),
                function("date_sub").arity(2).rule(call -> Times.minusDays(call.as(0, DATE), Times.days(call, 1))),
                function("date_trunc", STRING, TIMESTAMP).nullable().rule(DateFunctions::truncateTimestamp),
                function("datediff", DATE, DATE)
                        .alias("date_diff")
                        .sql(
                                INT,
                                "$1 - $2",
                                a -> a.date(0).toEpochDay() - a.date(1).toEpochDay()),
                function("from_utc_timestamp", TIMESTAMP, STRING)
                        .java(TIMESTAMP, a -> rezone(a.instant(0), DateTimes.zone(a.string(1)), ZoneOffset.UTC)),
                function("last_day", DATE).sql(DATE, "last_day($1)"),
                function("localtimestamp").rule(call -> literal(now(call).toLocalDateTime(), TIMESTAMP_NTZ)),
                function("months_between", TIMESTAMP, TIMESTAMP, BOOLEAN)
                        .defaults(Exprs.TRUE)
                        .rule(DateFunctions::monthsBetween),
                function("next_day", DATE, STRING)
                        .nullable()
                        .java(DATE, a -> a.date(0).with(TemporalAdjusters.next(dayOfWeek(a.string(1))))),
                function("timestamp_micros").alias("timestamp_millis").arity(1).rule(DateFunctions::fromEpoch),
                function("timestamp_seconds")
                        .nullableAsBuilt()
                        .arity(1)
                        .rule(call -> call.java(
                                        TIMESTAMP,
                                        DateFunctions::fromSeconds,
                                        call.require(0, Types::isNumeric, "NUMERIC", INT))
                                .withNullable(call.arg(0).nullable() || Types.isFloating(call.type(0)))),
                function("timestampadd").arity(3).rule(DateFunctions::timestampAdd),
                function("timestampdiff").arity(3).rule(DateFunctions::timestampDiff),
                function("to_utc_timestamp", TIMESTAMP, STRING)
                        .java(TIMESTAMP, a -> rezone(a.instant(0), ZoneOffset.UTC, DateTimes.zone(a.string(1)))),
                function("trunc", DATE, STRING).nullable().rule(DateFunctions::truncateDate),
                function("unix_date").arity(1).rule(call -> sql(INT, "$1 - DATE '1970-01-01'", call.exactly(0, DATE))),
                function("unix_micros").arity(1).rule(call -> sinceEpoch(call, 1)),
                function("unix_millis").arity(1).rule(call -> sinceEpoch(call, 1000)),
                function("unix_seconds").arity(1).rule(call -> sinceEpoch(call, Intervals.MICROS_PER_SECOND)),
                unsupported("current_time", NO_TIME_TYPE)
                        .alias("make_time", "time", "time_diff", "time_trunc", "to_time", "try_to_time"));
    }

    /** Whole units since the epoch, rounded down. */
    private static Expr sinceEpoch(CallSite call, long micros) {
        Expr amount = exact(BIGINT, "epoch_us($1)", call.exactly(0, TIMESTAMP));
        return sql(BIGINT, "$1 // $2 - CASE WHEN $1 % $2 < 0 THEN 1 ELSE 0 END", amount, literal(micros));
    }

    private static ZonedDateTime now(CallSite call) {
        return call.context().now().truncatedTo(ChronoUnit.MICROS).atZone(call.zone());
    }

    private static String zoneName(ZoneId zone) {
        return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
    }

    private static Expr addMonths(CallSite call) {
        if (call.isConstant(0)) {
            return call.java(DATE, a -> Times.checked(a.date(0).plusMonths(a.intAt(1))), call.args());
        }
        return sql(DATE, "$1 + to_months($2)", call.args());
    }

    private static Instant rezone(Instant time, ZoneId readIn, ZoneId meantIn) {
        return time.atZone(readIn).toLocalDateTime().atZone(meantIn).toInstant();
    }

    private static Expr convertZone(CallSite call) {
        int last = call.size() - 1;
        if (last == 1) {
            call.showAs("convert_timezone(current_timezone(), " + call.text(0) + ", " + call.text(1) + ")");
        }
        return call.java(
                TIMESTAMP_NTZ,
                a -> a.dateTime(2)
                        .atZone(DateTimes.zone(a.string(0)))
                        .withZoneSameInstant(DateTimes.zone(a.string(1)))
                        .toLocalDateTime(),
                last == 1 ? literal(call.zone().getId()) : call.as(0, STRING),
                call.as(last - 1, STRING),
                call.as(last, TIMESTAMP_NTZ));
    }

    private static Expr fromEpoch(CallSite call) {
        long unit = call.name().endsWith("millis") ? 1000 : 1;
        return call.java(TIMESTAMP, a -> DateTimes.instant(Math.multiplyExact(a.longAt(0), unit)), call.integral(0));
    }

    private static @Nullable Instant fromSeconds(Args a) {
        if (a.get(0) instanceof Double || a.get(0) instanceof Float) {
            return Double.isFinite(a.doubleAt(0)) ? DateTimes.instant((long) (a.doubleAt(0) * 1e6)) : null;
        }
        return DateTimes.instant(Times.micros(Values.decimal((Number) a.get(0))));
    }

    private static DayOfWeek dayOfWeek(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return Arrays.stream(DayOfWeek.values())
                .filter(day -> day.name().equals(upper)
                        || (day.name().startsWith(upper) && (upper.length() == 2 || upper.length() == 3)))
                .findFirst()
                .orElseThrow(() -> SqlError.of("ILLEGAL_DAY_OF_WEEK", "Illegal input for day of week: %s.", name));
    }

    private static Expr monthsBetween(CallSite call) {
        ZoneId zone = call.zone();
        return call.java(
                DOUBLE,
                a -> {
                    ZonedDateTime end = a.instant(0).atZone(zone);
                    ZonedDateTime start = a.instant(1).atZone(zone);
                    double months = (double)
                            (end.getLong(ChronoField.PROLEPTIC_MONTH) - start.getLong(ChronoField.PROLEPTIC_MONTH));
                    if (end.getDayOfMonth() == start.getDayOfMonth() || (isLastDay(end) && isLastDay(start))) {
                        return months;
                    }
                    double result = months + (secondOfMonth(end) - secondOfMonth(start)) / (31.0 * SECONDS_PER_DAY);
                    return a.bool(2) ? Math.round(result * 1e8) / 1e8 : result;
                },
                call.args());
    }

    private static boolean isLastDay(ZonedDateTime time) {
        return time.getDayOfMonth() == time.toLocalDate().lengthOfMonth();
    }

    private static long secondOfMonth(ZonedDateTime time) {
        long midnight = time.toLocalDate().atStartOfDay(time.getZone()).toEpochSecond();
        return (long) time.getDayOfMonth() * SECONDS_PER_DAY + time.toEpochSecond() - midnight;
    }

    private static Expr timestampAdd(CallSite call) {
        TimeUnit unit = unit(call);
        Expr time = Times.timestamp(call, 2);
        ZoneId zone = call.zone();
        return call.java(
                time.type(),
                a -> {
                    try {
                        return Times.value(unit.add(Times.zoned(a.get(1), zone), a.longAt(0)), time.type());
                    } catch (ArithmeticException e) {
                        throw new DateTimeException("add " + a.get(0) + " " + unit + " to " + a.get(1), e);
                    }
                },
                call.as(1, BIGINT),
                time);
    }

    private static Expr timestampDiff(CallSite call) {
        TimeUnit unit = unit(call);
        return call.java(
                BIGINT, a -> unit.between(a.dateTime(0), a.dateTime(1)), Times.local(call, 1), Times.local(call, 2));
    }

    private static TimeUnit unit(CallSite call) {
        String name = call.isConstant(0) ? String.valueOf(call.constant(0)) : call.text(0);
        TimeUnit unit =
                name.equalsIgnoreCase("DAYOFYEAR") && call.name().endsWith("add") ? TimeUnit.DAY : TimeUnit.named(name);
        if (unit == null) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE.DATETIME_UNIT",
                    "The value of parameter(s) `unit` in `%s` is invalid: expects one of %s, but got %s.",
                    call.name(),
                    Arrays.toString(TimeUnit.values()),
                    name);
        }
        return unit;
    }

    private static @Nullable TimeUnit literalUnit(Expr argument) {
        return argument instanceof Expr.Literal literal ? TimeUnit.named(String.valueOf(literal.value())) : null;
    }

    private static Expr truncateTimestamp(CallSite call) {
        TimeUnit known = literalUnit(call.arg(0));
        if (known != null && Times.isPlain(call, TIMESTAMP)) {
            return call.cast(sql(TIMESTAMP_NTZ, "date_trunc('" + known + "', $1)", Times.local(call, 1)), TIMESTAMP);
        }
        ZoneId zone = call.zone();
        return call.java(
                TIMESTAMP,
                a -> {
                    TimeUnit unit = TimeUnit.named(a.string(0));
                    return unit == null
                            ? null
                            : unit.truncate(a.instant(1).atZone(zone)).toInstant();
                },
                call.args());
    }

    private static Expr truncateDate(CallSite call) {
        TimeUnit known = literalUnit(call.arg(1));
        if (known != null && known.spansDays()) {
            return sql(DATE, "date_trunc('" + known + "', $1)", call.arg(0));
        }
        return call.java(
                DATE,
                a -> {
                    TimeUnit unit = TimeUnit.named(a.string(1));
                    return unit != null && unit.spansDays() ? unit.truncate(a.date(0)) : null;
                },
                call.args());
    }
}
