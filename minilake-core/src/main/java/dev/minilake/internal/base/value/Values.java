package dev.minilake.internal.base.value;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.sql.DataType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Equality, order and shape of SQL values held as Java objects. */
public final class Values {
    private static final int BYTES_OF_A_VALUE = 32;

    private Values() {}

    /** The value in exactly the Java class of its type. Any {@link Number} will do for a numeric type. */
    public static @Nullable Object fit(@Nullable Object value, DataType type) {
        if (value == null) {
            return null;
        }
        return switch (type.kind()) {
            case TINYINT -> (Object) ((Number) value).byteValue();
            case SMALLINT -> (Object) ((Number) value).shortValue();
            case INT -> (Object) ((Number) value).intValue();
            case BIGINT -> (Object) ((Number) value).longValue();
            case FLOAT -> (Object) ((Number) value).floatValue();
            case DOUBLE -> (Object) ((Number) value).doubleValue();
            case DECIMAL -> Decimals.fit(decimal((Number) value), type);
            case ARRAY, STRUCT -> fitAll((Collection<?>) value, type);
            case MAP -> {
                Map<@Nullable Object, @Nullable Object> fitted = new LinkedHashMap<>();
                ((Map<?, ?>) value).forEach((k, v) -> fitted.put(fit(k, type.keyType()), fit(v, type.valueType())));
                yield fitted;
            }
            default -> value;
        };
    }

    private static List<@Nullable Object> fitAll(Collection<?> values, DataType type) {
        List<@Nullable Object> fitted = new ArrayList<>(values.size());
        for (Object value : values) {
            fitted.add(fit(value, memberType(type, fitted.size())));
        }
        return fitted;
    }

    /** The type of an array's element or a struct's field. */
    public static DataType memberType(DataType type, int index) {
        return type.kind() == DataType.Kind.ARRAY
                ? type.elementType()
                : type.fields().get(index).type();
    }

    public static BigDecimal decimal(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal;
        }
        return number instanceof Double || number instanceof Float
                ? BigDecimal.valueOf(number.doubleValue())
                : new BigDecimal(number.toString());
    }

    /** The number with its sign turned, for {@link #fit} to narrow. */
    public static Number negate(Number number) {
        if (number instanceof BigDecimal decimal) {
            return decimal.negate();
        }
        return number instanceof Double || number instanceof Float
                ? (Number) (-number.doubleValue())
                : (Number) Math.negateExact(number.longValue());
    }

    /** A stand-in whose {@code equals} is SQL's equality, for use in sets and as a map key. */
    public static @Nullable Object key(@Nullable Object value) {
        if (value instanceof byte[] bytes) {
            return ByteBuffer.wrap(bytes);
        } else if (value instanceof Double || value instanceof Float) {
            return ((Number) value).doubleValue() + 0.0;
        } else if (value instanceof List<?> list) {
            return list.stream().map(Values::key).toList();
        } else if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> keys = new HashMap<>();
            map.forEach((k, v) -> keys.put(key(k), key(v)));
            return keys;
        }
        return value;
    }

    /** Roughly how many values a value holds, itself included. A long string counts as several. */
    public static long size(@Nullable Object value) {
        // The classes come first, since a test for an interface is slow to fail.
        if (value instanceof Number) {
            return 1;
        } else if (value instanceof String text) {
            return 1 + text.length() / BYTES_OF_A_VALUE;
        } else if (value instanceof byte[] bytes) {
            return 1 + bytes.length / BYTES_OF_A_VALUE;
        } else if (value instanceof Collection<?> items) {
            long size = 1;
            for (Object item : items) {
                size += size(item);
            }
            return size;
        }
        return value instanceof Map<?, ?> map ? size(map.keySet()) + size(map.values()) : 1;
    }

    /** Roughly how much of the heap a row takes. */
    public static long bytes(@Nullable Object[] row) {
        return BYTES_OF_A_VALUE * size(Arrays.asList(row));
    }

    public static boolean same(@Nullable Object left, @Nullable Object right) {
        return Objects.equals(key(left), key(right));
    }

    /** Spark's ascending order for two values of one type: NULL first, NaN last, strings by code point. */
    public static int compare(@Nullable Object left, @Nullable Object right) {
        if (left == null || right == null) {
            return Boolean.compare(left != null, right != null);
        } else if (left instanceof String text) {
            return compareText(text, (String) right);
        } else if (left instanceof BigDecimal decimal) {
            return decimal.compareTo((BigDecimal) right);
        } else if (left instanceof Double || left instanceof Float) {
            return Double.compare(((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
        } else if (left instanceof Number number) {
            return Long.compare(number.longValue(), ((Number) right).longValue());
        } else if (left instanceof Boolean flag) {
            return flag.compareTo((Boolean) right);
        } else if (left instanceof byte[] bytes) {
            return Arrays.compareUnsigned(bytes, (byte[]) right);
        } else if (left instanceof List<?> list) {
            return compareLists(list, (List<?>) right);
        }
        return compareTemporal(left, right);
    }

    private static int compareTemporal(Object left, Object right) {
        if (left instanceof LocalDate date) {
            return date.compareTo((LocalDate) right);
        } else if (left instanceof Instant instant) {
            return instant.compareTo((Instant) right);
        } else if (left instanceof LocalDateTime time) {
            return time.compareTo((LocalDateTime) right);
        } else if (left instanceof Duration duration) {
            return duration.compareTo((Duration) right);
        } else if (left instanceof Period period) {
            return Long.compare(period.toTotalMonths(), ((Period) right).toTotalMonths());
        }
        throw SqlError.of("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "The value %s cannot be ordered.", left);
    }

    private static int compareText(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int i = 0; i < shared; i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    private static int compareLists(List<?> left, List<?> right) {
        for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
            int order = compare(left.get(i), right.get(i));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(left.size(), right.size());
    }

    /** A SQL map, which has no NULL key and no key twice. */
    public static Map<Object, @Nullable Object> map(List<?> keys, List<?> values) {
        Map<Object, @Nullable Object> map = new LinkedHashMap<>();
        Map<@Nullable Object, Object> seen = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            Object key = keys.get(i);
            if (key == null) {
                throw SqlError.of("NULL_MAP_KEY", "Cannot use null as map key.");
            }
            if (seen.put(key(key), key) != null) {
                throw SqlError.of(
                        "DUPLICATED_MAP_KEY", "Duplicate map key %s was found, please check the input data.", key);
            }
            map.put(key, values.get(i));
        }
        return map;
    }
}
