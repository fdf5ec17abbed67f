package dev.minilake.internal.engine.local;

import dev.minilake.internal.base.value.DateTimes;
import dev.minilake.internal.base.value.Intervals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.sql.DataType;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Values as DuckDB stores and orders them, so that no answer tells which of the two gave it. */
final class LocalValues {
    private LocalValues() {}

    /** The value as it would come back from a DuckDB column of that type. */
    static @Nullable Object stored(@Nullable Object value, DataType type) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case BOOLEAN -> value;
            case BINARY -> ((byte[]) value).clone();
            case TINYINT, SMALLINT, INT, BIGINT -> whole(((Number) value).longValue(), type);
            case FLOAT, DOUBLE, DECIMAL -> Values.fit(value, type);
            case STRING, CHAR, VARCHAR -> text((String) value);
            case DATE -> LocalDate.ofEpochDay(finite(((LocalDate) value).toEpochDay(), Integer.MAX_VALUE));
            case TIMESTAMP -> DateTimes.instant(ordinary(DateTimes.micros((Instant) value)));
            case TIMESTAMP_NTZ -> DateTimes.local(ordinary(DateTimes.micros((LocalDateTime) value)));
            case YEAR_MONTH_INTERVAL -> Intervals.period(Math.toIntExact(((Period) value).toTotalMonths()));
            case DAY_TIME_INTERVAL -> Intervals.duration(Intervals.micros((Duration) value));
            case ARRAY, STRUCT -> members((List<?>) value, type);
            case MAP -> {
                Map<?, ?> map = (Map<?, ?>) value;
                yield Collections.unmodifiableMap(Values.map(
                        members(map.keySet(), DataType.array(type.keyType())),
                        members(map.values(), DataType.array(type.valueType()))));
            }
            case VOID, VARIANT, CALENDAR_INTERVAL -> throw new Declined("a value of its type");
        };
    }

    static Object whole(long value, DataType type) {
        Number fitted = (Number) Objects.requireNonNull(Values.fit(value, type));
        Declined.unless(fitted.longValue() == value, "an overflow");
        return fitted;
    }

    /** DuckDB keeps the ends of the range for its infinities. */
    private static long finite(long time, long infinity) {
        Declined.unless(-infinity < time && time < infinity, "the end of time");
        return time;
    }

    private static long ordinary(long micros) {
        Declined.unless(micros >= DateTimes.FIRST_MIDNIGHT, "the start of time");
        return finite(micros, Long.MAX_VALUE);
    }

    /** Half of a surrogate pair has no form in UTF-8. */
    private static String text(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                Declined.unless(text.codePointAt(i++) > Character.MAX_VALUE, "half a character");
            }
        }
        return text;
    }

    private static List<@Nullable Object> members(Collection<?> values, DataType type) {
        List<@Nullable Object> members = new ArrayList<>(values.size());
        for (Object value : values) {
            members.add(stored(value, Values.memberType(type, members.size())));
        }
        return Collections.unmodifiableList(members);
    }

    static void requireOrdered(DataType type) {
        Declined.unless(
                !Types.isNested(type) || !Types.contains(type, part -> part.kind() == DataType.Kind.MAP),
                "the order of maps");
    }

    /** Of two values that are not NULL. Inside an array or a struct, NULL is the greatest. */
    static int compare(Object left, Object right) {
        if (!(left instanceof List<?> lefts && right instanceof List<?> rights)) {
            Declined.unless(left.getClass() == right.getClass(), "values of two types");
            return Values.compare(left, right);
        }
        for (int i = 0; i < Math.min(lefts.size(), rights.size()); i++) {
            int order = compare(lefts.get(i), rights.get(i), true, false);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(lefts.size(), rights.size());
    }

    static int compare(@Nullable Object left, @Nullable Object right, boolean ascending, boolean nullsFirst) {
        if (left == null || right == null) {
            return Boolean.compare(left != null, right != null) * (nullsFirst ? 1 : -1);
        }
        return ascending ? compare(left, right) : compare(right, left);
    }

    /** What is equal for the rows of one group. */
    static List<@Nullable Object> key(@Nullable Object[] cells) {
        List<@Nullable Object> key = new ArrayList<>(cells.length);
        for (Object cell : cells) {
            key.add(Values.key(cell));
        }
        return key;
    }
}
