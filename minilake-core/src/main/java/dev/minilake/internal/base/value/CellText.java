package dev.minilake.internal.base.value;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.minilake.sql.DataType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value as the Statement Execution API spells it in {@code JSON_ARRAY} and {@code CSV}. */
public final class CellText {
    private static final DateTimeFormatter MILLIS = DateTimeFormatter.ofPattern("'T'HH:mm:ss.SSS", Locale.ROOT);
    private static final DateTimeFormatter MICROS = DateTimeFormatter.ofPattern("'T'HH:mm:ss.SSSSSS", Locale.ROOT);

    private final ZoneId zone;
    private final DateTimeFormatter timeOfDay;

    private CellText(ZoneId zone, DateTimeFormatter timeOfDay) {
        this.zone = zone;
        this.timeOfDay = timeOfDay;
    }

    /** Timestamps are shown in {@code zone}; arrays, maps and structs as JSON whose leaves are strings. */
    public static String of(Object value, DataType type, ZoneId zone) {
        return new CellText(zone, MILLIS).spell(value, type);
    }

    /** As {@link #of}, without cutting timestamps to milliseconds. */
    public static String exact(Object value, DataType type, ZoneId zone) {
        return new CellText(zone, MICROS).spell(value, type);
    }

    private String spell(Object value, DataType type) {
        return switch (type.kind()) {
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case BINARY -> Base64.getEncoder().encodeToString((byte[]) value);
            case DATE -> DateTimes.format((LocalDate) value);
            case TIMESTAMP -> {
                OffsetDateTime time = OffsetDateTime.ofInstant((Instant) value, zone);
                yield timestamp(time.toLocalDateTime()) + time.getOffset();
            }
            case TIMESTAMP_NTZ -> timestamp((LocalDateTime) value);
            case YEAR_MONTH_INTERVAL -> Intervals.format((Period) value, type);
            case DAY_TIME_INTERVAL -> Intervals.format((Duration) value, type);
            case ARRAY, MAP, STRUCT -> {
                StringBuilder json = new StringBuilder();
                appendJson(value, type, json);
                yield json.toString();
            }
            default -> value.toString();
        };
    }

    private String timestamp(LocalDateTime time) {
        return DateTimes.format(time.toLocalDate()) + timeOfDay.format(time);
    }

    private void appendJson(@Nullable Object value, DataType type, StringBuilder json) {
        if (value == null) {
            json.append("null");
            return;
        }
        switch (type.kind()) {
            case ARRAY -> {
                json.append('[');
                for (Object element : (List<?>) value) {
                    separate(json);
                    appendJson(element, type.elementType(), json);
                }
                json.append(']');
            }
            case MAP -> {
                json.append('{');
                ((Map<?, ?>) value).forEach((key, mapped) -> {
                    appendName(spell(key, type.keyType()), json);
                    appendJson(mapped, type.valueType(), json);
                });
                json.append('}');
            }
            case STRUCT -> {
                json.append('{');
                Iterator<?> values = ((List<?>) value).iterator();
                for (DataType.Field field : type.fields()) {
                    appendName(field.name(), json);
                    appendJson(values.next(), field.type(), json);
                }
                json.append('}');
            }
            default -> appendString(spell(value, type), json);
        }
    }

    private static void appendName(String name, StringBuilder json) {
        separate(json);
        appendString(name, json);
        json.append(':');
    }

    private static void separate(StringBuilder json) {
        char last = json.charAt(json.length() - 1);
        if (last != '[' && last != '{') {
            json.append(',');
        }
    }

    private static void appendString(String text, StringBuilder json) {
        JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
        json.append('"');
    }
}
