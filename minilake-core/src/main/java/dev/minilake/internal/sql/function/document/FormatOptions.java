package dev.minilake.internal.sql.function.document;

import static dev.minilake.sql.DataType.DATE;
import static dev.minilake.sql.DataType.STRING;
import static dev.minilake.sql.DataType.TIMESTAMP;
import static dev.minilake.sql.DataType.TIMESTAMP_NTZ;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.DateTimePattern;
import dev.minilake.internal.base.value.DateTimes;
import dev.minilake.internal.base.value.Decimals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.ValueText;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.function.encoding.Encodings;
import dev.minilake.internal.sql.types.ValueCasts;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.math.BigDecimal;
import java.text.DecimalFormatSymbols;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options for reading or writing JSON, CSV or XML. As in Spark, unknown ones are ignored. */
public final class FormatOptions {
    private static final List<String> UNSUPPORTED =
            List.of("rescuedDataColumn", "singleVariantColumn", "readerCaseSensitive", "schemaLocationKey");
    private static final String TIMESTAMP_PATTERN = "yyyy-MM-dd'T'HH:mm:ss.SSS";

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    // Readers ask for each cell, and a search that ignores case is slow.
    private final Map<String, Optional<String>> asked = new ConcurrentHashMap<>();
    private final Map<String, DateTimePattern> patterns = new ConcurrentHashMap<>();
    private final ZoneId zone;

    /** Takes the options from the argument at {@code index}, if there is one. Only the data shows in column names. */
    FormatOptions(CallSite call, int index, DocumentFormat format) {
        call.showAs(call.name() + "(" + call.text(0) + ")");
        if (index < call.size()) {
            DataType type = call.type(index);
            if (type.kind() != Kind.MAP || !call.isConstant(index)) {
                throw SqlError.of(
                        "INVALID_OPTIONS.NON_MAP_FUNCTION",
                        "Invalid options: Must use the `map()` function for options.");
            }
            if (!Types.children(type).stream().allMatch(Types::isString)) {
                throw SqlError.of(
                        "INVALID_OPTIONS.NON_STRING_TYPE",
                        "Invalid options: Keys and values must be strings, but got \"%s\".",
                        type);
            }
            if (call.constant(index) instanceof Map<?, ?> given) {
                given.forEach((key, value) -> values.put(key.toString(), String.valueOf(value)));
            }
        }
        for (String name : UNSUPPORTED) {
            if (values.containsKey(name)) {
                throw SqlError.unsupported("the option " + name + " of " + call.name());
            }
        }
        format.check(this);
        if (format != DocumentFormat.XML) {
            Encodings.charset(text("encoding", text("charset", "UTF-8")));
        }
        if (call.name().startsWith("from_") && text("mode", "").equalsIgnoreCase("DROPMALFORMED")) {
            throw SqlError.of(
                    "PARSE_MODE_UNSUPPORTED",
                    "The function `%s` doesn't support the DROPMALFORMED mode. Acceptable modes are"
                            + " PERMISSIVE and FAILFAST.",
                    call.name());
        }
        this.zone = values.containsKey("timeZone") ? DateTimes.zone(values.get("timeZone")) : call.zone();
        requireEnglishNames();
    }

    /** The options of a reader or writer of files. */
    public FormatOptions(Map<String, String> given, ZoneId sessionZone) {
        values.putAll(given);
        this.zone = values.containsKey("timeZone") ? DateTimes.zone(values.get("timeZone")) : sessionZone;
        requireEnglishNames();
    }

    private void requireEnglishNames() {
        boolean names = Stream.of(DATE, TIMESTAMP, TIMESTAMP_NTZ)
                .anyMatch(type -> text(patternOption(type), "").matches(".*(MMM|LLL|E).*"));
        if (names && !"en".equals(locale().getLanguage())) {
            throw SqlError.unsupported("the names of months and days in the locale " + text("locale", ""));
        }
    }

    public FormatOptions with(String name, String value) {
        Map<String, String> changed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        changed.putAll(values);
        changed.put(name, value);
        return new FormatOptions(changed, zone);
    }

    public FormatOptions without(String name) {
        Map<String, String> changed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        changed.putAll(values);
        changed.remove(name);
        return new FormatOptions(changed, zone);
    }

    public FormatOptions withDefault(String name, String value) {
        return has(name) ? this : with(name, value);
    }

    public Locale locale() {
        return Locale.forLanguageTag(text("locale", "en-US"));
    }

    public ZoneId zone() {
        return zone;
    }

    public boolean has(String name) {
        return find(name).isPresent();
    }

    public String text(String name, String absent) {
        return find(name).orElse(absent);
    }

    private Optional<String> find(String name) {
        return asked.computeIfAbsent(name, key -> Optional.ofNullable(values.get(key)));
    }

    public boolean flag(String name, boolean absent) {
        String value = text(name, String.valueOf(absent));
        if (!value.equalsIgnoreCase("true") && !value.equalsIgnoreCase("false")) {
            throw SqlError.of(
                    "INVALID_BOOLEAN_STATEMENT", "The option %s must be true or false, but is '%s'.", name, value);
        }
        return Boolean.parseBoolean(value);
    }

    public int number(String name, int absent) {
        require(name, text -> parse(text, DataType.INT) != null, "an integer");
        return has(name) ? Integer.parseInt(text(name, "")) : absent;
    }

    /** Fails if the option is given, and is not what {@code wanted} describes. */
    public void require(String name, Predicate<String> valid, String wanted) {
        if (has(name) && !valid.test(text(name, ""))) {
            throw SqlError.of(
                    "INVALID_OPTIONS.WRONG_VALUE",
                    "The option %s must be %s, but is '%s'.",
                    name,
                    wanted,
                    text(name, ""));
        }
    }

    /** Refuses an option of which only the default is built. */
    public void requireDefault(String name, String value) {
        if (!text(name, value).equalsIgnoreCase(value)) {
            throw SqlError.unsupported("the option " + name + " = '" + text(name, "") + "'");
        }
    }

    /** Fails if the column for the text of malformed records cannot hold it. */
    public void checkCorruptColumn(List<Field> columns) {
        for (Field column : columns) {
            if (column.name().equals(text("columnNameOfCorruptRecord", "_corrupt_record"))
                    && !holdsCorruptRecord(column)) {
                throw SqlError.of(
                        "INVALID_CORRUPT_RECORD_TYPE",
                        "The column %s for corrupt records must have the nullable STRING type, but got \"%s\".",
                        SqlError.quote(column.name()),
                        column.type());
            }
        }
    }

    /** What a malformed record gives: an error under FAILFAST, or else what could be read, with the record's text. */
    @Nullable
    Object malformed(@Nullable String record, @Nullable Object partial, DataType type) {
        if (text("mode", "").equalsIgnoreCase("FAILFAST")) {
            throw SqlError.of(
                    "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
                    "Malformed records are detected in record parsing: %s. Parse Mode: FAILFAST. To process malformed"
                            + " records as null result, try setting the option 'mode' as 'PERMISSIVE'.",
                    record);
        }
        if (type.kind() != Kind.STRUCT) {
            return partial;
        }
        List<@Nullable Object> row = new ArrayList<>();
        for (Field field : type.fields()) {
            row.add(holdsCorruptRecord(field) ? record : partial instanceof List<?> read ? read.get(row.size()) : null);
        }
        return row;
    }

    public boolean holdsCorruptRecord(Field field) {
        return field.name().equals(text("columnNameOfCorruptRecord", "_corrupt_record"))
                && Types.isString(field.type());
    }

    /** A scalar from its text; null if the text is not of the type. */
    public @Nullable Object parse(String text, DataType type) {
        try {
            return switch (type.kind()) {
                case BOOLEAN ->
                    text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false") ? Boolean.valueOf(text) : null;
                case TINYINT, SMALLINT, INT, BIGINT ->
                    Types.fits(Long.parseLong(text), type) ? Long.valueOf(text) : null;
                case FLOAT -> Float.valueOf(floating(text));
                case DOUBLE -> Double.valueOf(floating(text));
                case DECIMAL -> Decimals.fit(decimal(text), type);
                case DATE, TIMESTAMP, TIMESTAMP_NTZ -> parseTime(text, type);
                default -> new ValueCasts(zone, true).cast(text, STRING, type);
            };
        } catch (NumberFormatException | SqlError e) {
            if (e instanceof SqlError error && !error.is("CANNOT_PARSE_TIMESTAMP") && Types.isDateTime(type)) {
                throw error;
            }
            boolean fallsBack =
                    (type.equals(DATE) || type.equals(TIMESTAMP)) && flag("enableDateTimeParsingFallback", false);
            return fallsBack ? new ValueCasts(zone, true).cast(text, STRING, type) : null;
        }
    }

    /** The text of a scalar. */
    public String format(Object value, DataType type) {
        return switch (type.kind()) {
            case DATE -> formatter(type, "yyyy-MM-dd").format(((LocalDate) value).atStartOfDay(zone));
            case TIMESTAMP -> formatter(type, TIMESTAMP_PATTERN + "XXXXX").format(((Instant) value).atZone(zone));
            case TIMESTAMP_NTZ -> formatter(type, TIMESTAMP_PATTERN).format((LocalDateTime) value);
            case DECIMAL -> value.toString();
            default -> ValueText.of(value, type, zone);
        };
    }

    /** As in Spark, the locale applies to decimals and not to floating-point numbers. */
    private BigDecimal decimal(String text) {
        if (!has("locale")) {
            return new BigDecimal(text.replace(",", ""));
        }
        DecimalFormatSymbols symbols = DecimalFormatSymbols.getInstance(locale());
        return new BigDecimal(text.replace(String.valueOf(symbols.getGroupingSeparator()), "")
                .replace(symbols.getDecimalSeparator(), '.'));
    }

    private String floating(String text) {
        if (text.equals(text("positiveInf", "Inf")) || text.equals(text("negativeInf", "-Inf"))) {
            return text.equals(text("positiveInf", "Inf")) ? "Infinity" : "-Infinity";
        }
        return text.equals(text("nanValue", "NaN")) ? "NaN" : text;
    }

    private @Nullable Object parseTime(String text, DataType type) {
        String pattern = find(patternOption(type)).orElse(null);
        if (pattern == null) {
            boolean refused = type.equals(TIMESTAMP_NTZ) && DateTimes.hasZone(text);
            return refused ? null : new ValueCasts(zone, true).cast(text, STRING, type);
        }
        ZonedDateTime time = patterns.computeIfAbsent("<" + pattern, key -> DateTimePattern.forParsing(pattern))
                .parse(text, type.equals(TIMESTAMP) ? zone : ZoneOffset.UTC);
        return type.equals(DATE)
                ? time.toLocalDate()
                : type.equals(TIMESTAMP) ? time.toInstant() : time.toLocalDateTime();
    }

    private DateTimePattern formatter(DataType type, String absent) {
        String pattern = text(patternOption(type), absent);
        return patterns.computeIfAbsent(">" + pattern, key -> DateTimePattern.forFormatting(pattern));
    }

    public static String patternOption(DataType type) {
        return type.equals(DATE) ? "dateFormat" : type.equals(TIMESTAMP) ? "timestampFormat" : "timestampNTZFormat";
    }
}
