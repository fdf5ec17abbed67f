package dev.minilake.internal.sql.function.datetime;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The units that timestamps are truncated to, moved by and measured in. */
enum TimeUnit {
    YEAR(ChronoUnit.MONTHS, 12),
    QUARTER(ChronoUnit.MONTHS, 3),
    MONTH(ChronoUnit.MONTHS, 1),
    WEEK(ChronoUnit.DAYS, 7),
    DAY(ChronoUnit.DAYS, 1),
    HOUR(ChronoUnit.HOURS, 1),
    MINUTE(ChronoUnit.MINUTES, 1),
    SECOND(ChronoUnit.SECONDS, 1),
    MILLISECOND(ChronoUnit.MILLIS, 1),
    MICROSECOND(ChronoUnit.MICROS, 1);

    private final ChronoUnit base;
    private final int multiple;

    TimeUnit(ChronoUnit base, int multiple) {
        this.base = base;
        this.multiple = multiple;
    }

    static @Nullable TimeUnit named(String name) {
        String upper = name.toUpperCase(Locale.ROOT);
        return switch (upper) {
            case "YYYY", "YY" -> YEAR;
            case "MM", "MON" -> MONTH;
            case "DD" -> DAY;
            default ->
                Arrays.stream(values())
                        .filter(unit -> unit.name().equals(upper))
                        .findFirst()
                        .orElse(null);
        };
    }

    boolean spansDays() {
        return compareTo(DAY) < 0;
    }

    ZonedDateTime add(ZonedDateTime time, long amount) {
        return time.plus(Math.multiplyExact(amount, multiple), base);
    }

    long between(LocalDateTime start, LocalDateTime end) {
        return base.between(start, end) / multiple;
    }

    ZonedDateTime truncate(ZonedDateTime time) {
        return spansDays() ? truncate(time.toLocalDate()).atStartOfDay(time.getZone()) : time.truncatedTo(base);
    }

    LocalDate truncate(LocalDate date) {
        return this == WEEK
                ? date.with(DayOfWeek.MONDAY)
                : date.withDayOfMonth(1).minusMonths((date.getMonthValue() - 1) % multiple);
    }
}
