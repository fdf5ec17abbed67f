package dev.minilake.internal.sql.function.generator;

import static dev.minilake.sql.DataType.TIMESTAMP;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.CalendarInterval;
import dev.minilake.internal.base.value.DateTimes;
import dev.minilake.internal.base.value.Intervals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The tumbling and sliding windows of {@code window(time, size, slide, offset)}. */
final class TimeWindows {
    private static final int MOST_WINDOWS_OF_A_ROW = 100_000;

    private TimeWindows() {}

    static Expr windows(CallSite call) {
        Expr time =
                call.type(0).kind() == Kind.STRUCT ? lastMoment(call) : call.as(0, TIMESTAMP, DataType.TIMESTAMP_NTZ);
        long size = micros(call, 1);
        long slide = call.size() > 2 ? micros(call, 2) : size;
        long offset = call.size() > 3 ? micros(call, 3) : 0;
        if (size <= 0
                || slide <= 0
                || slide > size
                || Math.abs(offset) >= slide
                || size / slide > MOST_WINDOWS_OF_A_ROW) {
            throw call.typeError(
                    "PARAMETER_CONSTRAINT_VIOLATION",
                    "The slide must be positive, at most the window's duration"
                            + " and at least 1/100000 of it, and greater than the start time.");
        }
        DataType type = time.type();

        return call.java(
                DataType.array(DataType.struct(List.of(new Field("window", spanOf(type), slide != size, null))), false),
                row -> {
                    long moment = type.equals(TIMESTAMP)
                            ? DateTimes.micros(row.instant(0))
                            : DateTimes.micros(row.dateTime(0));
                    List<List<?>> windows = new ArrayList<>();
                    for (long start = moment - Math.floorMod(moment - offset, slide);
                            start + size > moment;
                            start -= slide) {
                        windows.add(List.of(List.of(at(start, type), at(start + size, type))));
                    }
                    return windows;
                },
                time);
    }

    /** The span that one row keeps its session open for. The analyzer merges those that overlap. */
    static Expr session(CallSite call) {
        Expr time = call.as(0, TIMESTAMP, DataType.TIMESTAMP_NTZ);
        Expr gap = Types.isInterval(call.type(1))
                ? call.arg(1)
                : call.cast(call.exactly(1, DataType.STRING), DataType.CALENDAR_INTERVAL);
        return Exprs.struct(spanOf(time.type()), List.of(time, call.invoke("+", time, gap)));
    }

    private static DataType spanOf(DataType time) {
        return DataType.struct(List.of(new Field("start", time), new Field("end", time)));
    }

    private static Object at(long micros, DataType type) {
        return type.equals(TIMESTAMP) ? DateTimes.instant(micros) : DateTimes.local(micros);
    }

    private static long micros(CallSite call, int index) {
        Object value = call.constant(index);
        if (value instanceof Duration duration) {
            return Intervals.micros(duration);
        }
        CalendarInterval interval = value instanceof String text ? Intervals.parseCalendar(text) : null;
        if (interval == null || interval.months() != 0) {
            throw SqlError.of(
                    "CANNOT_PARSE_INTERVAL", "Unable to parse %s as a duration of days or less.", call.text(index));
        }
        return interval.days() * Intervals.MICROS_PER_DAY + interval.micros();
    }

    static Expr lastMoment(CallSite call) {
        DataType type = call.type(0);
        if (type.kind() != Kind.STRUCT
                || type.fields().size() != 2
                || !Types.isTimestamp(type.fields().get(1).type())) {
            throw call.mismatch(0, "the result of window");
        }
        return call.invoke(
                "-", Exprs.field(call.arg(0), 1), Exprs.literal(Intervals.duration(1), Intervals.DAY_TO_SECOND));
    }
}
