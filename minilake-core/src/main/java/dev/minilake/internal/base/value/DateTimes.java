package dev.minilake.internal.base.value;

import dev.minilake.internal.base.error.SqlError;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Dates and timestamps as text, in the forms that casts read and write. */
public final class DateTimes {
    /** The first midnight that microseconds can count. DuckDB has no text, and so no statistics, for earlier times. */
    public static final long FIRST_MIDNIGHT = -9_223_372_022_400_000_000L;

    private static final Pattern DATE =
            Pattern.compile("([+-]?\\d{4,7})(?:-(\\d\\d?)(?:-(\\d\\d?)(?:[ T].*)?)?)?", Pattern.DOTALL);
    private static final String TIME =
            "(?<h>\\d\\d?)(?::(?<m>\\d\\d?)(?::(?<s>\\d\\d?)(?:\\.(?<f>\\d*+))?+(?<zone>\\D.*)?)?)?";
    private static final Pattern TIMESTAMP =
            Pattern.compile("([+-]?\\d{4,6})(?:-(\\d\\d?)(?:-(\\d\\d?)(?:[ T]" + TIME + ")?)?)?");
    private static final Pattern TIME_ONLY = Pattern.compile("(?:T|(?=\\d\\d?:))" + TIME);
    private static final Pattern ONE_DIGIT_HOUR = Pattern.compile("([+-])(\\d):");
    private static final Pattern ONE_DIGIT_MINUTE = Pattern.compile("([+-]\\d\\d):(\\d)$");

    private DateTimes() {}

    /** Reads {@code yyyy[-m[-d[ anything]]]}; null if the text is no date. */
    public static @Nullable LocalDate parseDate(String text) {
        Matcher match = DATE.matcher(text.trim());
        try {
            LocalDate date = match.matches() ? date(match) : null;
            return date != null && date.toEpochDay() == (int) date.toEpochDay() ? date : null;
        } catch (DateTimeException e) {
            return null;
        }
    }

    /** Reads a timestamp, in {@code zone} unless it names its own. A time alone is on the current day. */
    public static @Nullable Instant parseTimestamp(String text, ZoneId zone) {
        Matcher match = TIMESTAMP.matcher(text.trim());
        boolean dated = match.matches();
        if (!dated && !match.usePattern(TIME_ONLY).matches()) {
            return null;
        }
        try {
            ZoneId actual = match.group("zone") == null ? zone : zoneId(match.group("zone"));
            LocalDate date = dated ? date(match) : LocalDate.now(actual);
            return instant(micros(ZonedDateTime.of(date, time(match), actual).toInstant()));
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    /** Reads a local timestamp. A zone in the text must be valid, and is then ignored. */
    public static @Nullable LocalDateTime parseTimestampNtz(String text) {
        Matcher match = TIMESTAMP.matcher(text.trim());
        if (!match.matches()) {
            return null;
        }
        try {
            if (match.group("zone") != null) {
                zoneId(match.group("zone"));
            }
            return local(micros(LocalDateTime.of(date(match), time(match))));
        } catch (DateTimeException | ArithmeticException e) {
            return null;
        }
    }

    /** Reads epoch, now, today, tomorrow and yesterday, which are valid in constants only. */
    public static @Nullable ZonedDateTime parseSpecial(String text, ZonedDateTime now) {
        ZonedDateTime midnight = now.truncatedTo(ChronoUnit.DAYS);
        return switch (text.trim().toLowerCase(Locale.ROOT)) {
            case "epoch" -> Instant.EPOCH.atZone(ZoneOffset.UTC);
            case "now" -> now;
            case "today" -> midnight;
            case "tomorrow" -> midnight.plusDays(1);
            case "yesterday" -> midnight.minusDays(1);
            default -> null;
        };
    }

    /** Whether the text is a timestamp that names a zone. */
    public static boolean hasZone(String text) {
        Matcher match = TIMESTAMP.matcher(text.trim());
        return (match.matches() || match.usePattern(TIME_ONLY).matches()) && match.group("zone") != null;
    }

    public static String format(LocalDate date) {
        return date.toString();
    }

    /** The text of a cast to STRING: whole seconds, then the fraction without trailing zeros. */
    public static String format(LocalDateTime time) {
        StringBuilder text = new StringBuilder(format(time.toLocalDate()));
        twoDigits(text.append(' '), time.getHour());
        twoDigits(text.append(':'), time.getMinute());
        twoDigits(text.append(':'), time.getSecond());
        return text.append(fraction(time.getNano() / 1000)).toString();
    }

    /** A region, an offset or a three-letter name; fails with INVALID_TIMEZONE. */
    public static ZoneId zone(String name) {
        try {
            return zoneId(name);
        } catch (DateTimeException e) {
            throw SqlError.of(
                    "INVALID_TIMEZONE",
                    "The timezone: %s is invalid. The timezone must be either a region-based zone ID or a zone offset.",
                    name);
        }
    }

    /** Microseconds since the epoch; throws ArithmeticException if they do not fit. */
    public static long micros(Instant instant) {
        long seconds = instant.getEpochSecond();
        long fraction = instant.getNano() / 1000;
        return seconds < 0
                ? Math.addExact(Math.multiplyExact(seconds + 1, 1_000_000L), fraction - 1_000_000)
                : Math.addExact(Math.multiplyExact(seconds, 1_000_000L), fraction);
    }

    public static long micros(LocalDateTime time) {
        return micros(time.toInstant(ZoneOffset.UTC));
    }

    public static Instant instant(long micros) {
        return Instant.ofEpochSecond(Math.floorDiv(micros, 1_000_000L), Math.floorMod(micros, 1_000_000L) * 1000);
    }

    public static LocalDateTime local(long micros) {
        return LocalDateTime.ofInstant(instant(micros), ZoneOffset.UTC);
    }

    static void twoDigits(StringBuilder text, long number) {
        text.append(number < 10 ? "0" : "").append(number);
    }

    static String fraction(long micros) {
        return BigDecimal.valueOf(micros, 6)
                .stripTrailingZeros()
                .toPlainString()
                .substring(1);
    }

    private static ZoneId zoneId(String name) {
        String padded = ONE_DIGIT_HOUR.matcher(name.trim()).replaceFirst("$10$2:");
        return ZoneId.of(ONE_DIGIT_MINUTE.matcher(padded).replaceFirst("$1:0$2"), ZoneId.SHORT_IDS);
    }

    private static LocalDate date(Matcher match) {
        return LocalDate.of(number(match.group(1), 1), number(match.group(2), 1), number(match.group(3), 1));
    }

    private static LocalTime time(Matcher match) {
        String fraction = match.group("f");
        int micros = fraction == null ? 0 : Integer.parseInt((fraction + "000000").substring(0, 6));
        return LocalTime.of(
                number(match.group("h"), 0), number(match.group("m"), 0), number(match.group("s"), 0), micros * 1000);
    }

    private static int number(@Nullable String digits, int absent) {
        return digits == null ? absent : Integer.parseInt(digits);
    }
}
