package dev.minilake.internal.tables.parquet;

import dev.minilake.internal.base.value.DateTimes;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckRunner;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.sql.DataType;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TimeZone;
import java.util.stream.Collectors;

/**
 * Spark 2, and later versions in their LEGACY rebase mode, store a date before October 1582 by the Julian calendar, and
 * a time before 1900 by the zone's present standard offset. A file's footer says whether they did.
 *
 * @param dates whether dates, and timestamps stored as numbers, are old-style
 * @param int96 whether INT96 timestamps are
 */
public record JulianDates(boolean dates, boolean int96, String zone) {
    public static final JulianDates NONE = new JulianDates(false, false, "UTC");

    /** An entry of a footer. Without it Spark guesses the calendar from its settings, or refuses old dates. */
    public static final String GREGORIAN_NOTE = "'org.apache.spark.version': '4.0.0'";

    /** The calendar of each file. */
    public static List<JulianDates> of(Operation operation, List<Path> files) {
        Map<String, List<List<String>>> notes = ParquetFiles.describe(
                operation,
                files,
                "SELECT file_name, decode(key), decode(value) FROM parquet_kv_metadata(%s)"
                        + " WHERE regexp_matches(CAST(key AS VARCHAR), '^org.apache.spark.(version|legacy|timeZone)')");
        return files.stream()
                .map(file -> of(notes.getOrDefault(ParquetFiles.text(file), List.of()).stream()
                        .collect(Collectors.toMap(row -> row.get(1), row -> row.get(2), (first, second) -> first))))
                .toList();
    }

    /** Whether the calendar matters to any of the fields. */
    public static boolean concerns(List<SchemaField> fields) {
        return fields.stream().anyMatch(field -> Types.contains(field.type(), Types::isDateTime));
    }

    private static JulianDates of(Map<String, String> footer) {
        String version = footer.getOrDefault("org.apache.spark.version", "");
        boolean dates = version.matches("[12]\\..*") || footer.containsKey("org.apache.spark.legacyDateTime");
        boolean int96 = version.matches("([12]|3\\.0)\\..*") || footer.containsKey("org.apache.spark.legacyINT96");
        return dates || int96
                ? new JulianDates(dates, int96, footer.getOrDefault("org.apache.spark.timeZone", "UTC"))
                : NONE;
    }

    /** SQL for the value of a DATE or TIMESTAMP column, given the value that is stored. */
    String load(DuckRunner runner, String value, FileColumn stored, DataType type) {
        boolean isDate = "DATE".equals(stored.type());
        boolean isInt96 = "INT96".equals(stored.physical());
        boolean old = isInt96 ? int96 : dates && (isDate || type.equals(DataType.TIMESTAMP));
        if (!old) {
            return value;
        }
        DataType own = isDate ? DataType.DATE : DataType.TIMESTAMP;
        String typed = Conversions.cast(value, own);
        Expr rebased = Exprs.java(
                List.of(this, own),
                own,
                row -> row.get(0) instanceof LocalDate date
                        ? rebase(date.atStartOfDay(ZoneOffset.UTC).toInstant(), ZoneOffset.UTC)
                                .toLocalDate()
                        : rebase((Instant) Objects.requireNonNull(row.get(0)), DateTimes.zone(zone))
                                .toInstant(),
                List.of(Exprs.exact(own, typed)));
        return "CASE WHEN " + typed + " < '1900-01-01' THEN " + runner.sql(rebased) + " ELSE " + typed + " END";
    }

    /** The time whose clock and calendar read as the old classes read {@code stored}. */
    private static ZonedDateTime rebase(Instant stored, ZoneId zone) {
        Calendar old = new GregorianCalendar(TimeZone.getTimeZone(zone), Locale.ROOT);
        old.setTimeInMillis(stored.toEpochMilli());
        int year = old.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - old.get(Calendar.YEAR) : old.get(Calendar.YEAR);
        // Some Julian leap days are not in the Gregorian calendar.
        return LocalDate.of(year, old.get(Calendar.MONTH) + 1, 1)
                .plusDays(old.get(Calendar.DAY_OF_MONTH) - 1L)
                .atTime(
                        old.get(Calendar.HOUR_OF_DAY),
                        old.get(Calendar.MINUTE),
                        old.get(Calendar.SECOND),
                        stored.getNano())
                .atZone(zone);
    }
}
