package dev.minilake.internal.sql.function.datetime;

import static dev.minilake.internal.sql.plan.Exprs.alsoInJava;
import static dev.minilake.sql.DataType.INT;
import static dev.minilake.sql.DataType.TIMESTAMP;
import static dev.minilake.sql.DataType.TIMESTAMP_NTZ;

import dev.minilake.internal.base.value.DateTimes;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.sql.DataType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** Lets one body serve both kinds of timestamp: a TIMESTAMP_NTZ is treated as a time in UTC. */
final class Times {
    static final DataType SECONDS = DataType.decimal(18, 6);

    private Times() {}

    static ZonedDateTime zoned(Object timestamp, ZoneId zone) {
        return timestamp instanceof Instant instant
                ? instant.atZone(zone)
                : ((LocalDateTime) timestamp).atZone(ZoneOffset.UTC);
    }

    /** The value of the given type; throws ArithmeticException past its range. */
    static Object value(ZonedDateTime time, DataType type) {
        return type.equals(TIMESTAMP)
                ? DateTimes.instant(DateTimes.micros(time.toInstant()))
                : DateTimes.local(DateTimes.micros(time.toLocalDateTime()));
    }

    static LocalDate checked(LocalDate date) {
        return LocalDate.ofEpochDay(Math.toIntExact(date.toEpochDay()));
    }

    /** Whether DuckDB's arithmetic on plain timestamps is right for the type in this session. */
    static boolean isPlain(CallSite call, DataType type) {
        return type.equals(TIMESTAMP_NTZ) || call.zone().normalized().equals(ZoneOffset.UTC);
    }

    static Expr timestamp(CallSite call, int index) {
        return call.as(index, TIMESTAMP, TIMESTAMP_NTZ);
    }

    /** The argument as the session's wall clock shows it. */
    static Expr local(CallSite call, int index) {
        return call.cast(timestamp(call, index), TIMESTAMP_NTZ);
    }

    /** A number of days, which BIGINT and fractions are not. */
    static Expr days(CallSite call, int index) {
        DataType type = call.type(index);
        if (Types.isNumeric(type) && !(Types.isIntegral(type) && Types.bits(type) <= Integer.SIZE)) {
            throw call.mismatch(index, "INT or SMALLINT or TINYINT");
        }
        return call.as(index, INT);
    }

    static long micros(BigDecimal seconds) {
        return seconds.movePointRight(6).longValueExact();
    }

    static Expr plusDays(Expr date, Expr days) {
        return alsoInJava(
                Exprs.sql(DataType.DATE, "$1 + $2", date, days), a -> a.date(0).plusDays(a.intAt(1)));
    }

    static Expr minusDays(Expr date, Expr days) {
        return alsoInJava(
                Exprs.sql(DataType.DATE, "$1 - $2", date, days), a -> a.date(0).minusDays(a.intAt(1)));
    }
}
