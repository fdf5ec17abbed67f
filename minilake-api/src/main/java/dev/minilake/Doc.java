package dev.minilake;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON object: the body of a request, or a resource as the REST API shows it.
 *
 * <pre>{@code
 * Doc job = Doc.of("name", "nightly", "tags", Doc.of("team", "data"));
 * job.text("tags", "team");   // "data"
 * }</pre>
 *
 * <p>A value is null, a {@link String}, a {@link Boolean}, a {@link Long}, a {@link BigDecimal}, a {@code Doc} or a
 * {@link List} of values. Fields keep their order. Getters take the path to a field, and treat null as absent. A
 * missing field or a wrong type is an {@link ErrorCode#INVALID_PARAMETER_VALUE} that names the field.
 */
public final class Doc {
    /** The object without fields. */
    public static final Doc EMPTY = new Doc(new Fields(0), "");

    private final Fields fields;
    // Where this object was found, such as "tasks[0].", so that errors name the whole path.
    private final String origin;

    private Doc(Fields fields, String origin) {
        this.fields = fields;
        this.origin = origin;
    }

    static Doc wrap(Fields fields) {
        return new Doc(fields, "");
    }

    /** An object of alternating names and values. Other numbers, enums, maps and collections are converted. */
    public static Doc of(@Nullable Object... namesAndValues) {
        if (namesAndValues.length % 2 != 0) {
            throw invalid("Doc.of takes names and values in pairs.");
        }
        Fields fields = new Fields(namesAndValues.length / 2);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            fields.set(name(namesAndValues[i]), convert(namesAndValues[i + 1]));
        }
        return wrap(fields);
    }

    /** An object with the entries of {@code map}, converted as by {@link #of}. */
    public static Doc from(Map<?, ?> map) {
        Fields fields = new Fields(map.size());
        map.forEach((name, value) -> fields.set(name(name), convert(value)));
        return wrap(fields);
    }

    /**
     * Reads a JSON object, nested at most 200 deep.
     *
     * @throws MiniLakeException {@link ErrorCode#MALFORMED_REQUEST}, with the line and column of the fault
     */
    public static Doc parse(String json) {
        return JsonReader.read(json);
    }

    /** Compact JSON text. */
    public String toJson() {
        return JsonWriter.write(this);
    }

    /** The names of the fields, in order. */
    public Set<String> keys() {
        return fields.keySet();
    }

    /** The fields, as an unmodifiable map. */
    public Map<String, @Nullable Object> asMap() {
        return fields;
    }

    /** Whether there are no fields. */
    public boolean isEmpty() {
        return fields.isEmpty();
    }

    /** Whether the field is present and not null. */
    public boolean has(String... path) {
        return get(path) != null;
    }

    /** The value of a field of any type, or null. */
    public @Nullable Object get(String... path) {
        Object value = this;
        for (int i = 0; i < path.length && value != null; i++) {
            if (!(value instanceof Doc doc)) {
                throw wrongType(label(Arrays.copyOf(path, i)), "an object", value);
            }
            value = doc.fields.get(path[i]);
        }
        return value;
    }

    /** A required string. */
    public String text(String... path) {
        return findText(path).orElseThrow(() -> missing(path));
    }

    /** An optional string. */
    public Optional<String> findText(String... path) {
        return find(path, Doc::asText);
    }

    /** A required whole number. As in Databricks' API, it may be written as a string. */
    public long number(String... path) {
        return findNumber(path).orElseThrow(() -> missing(path));
    }

    /** An optional whole number. */
    public Optional<Long> findNumber(String... path) {
        return find(path, Doc::asNumber);
    }

    /** A required boolean. As in Databricks' API, it may be written as a string. */
    public boolean flag(String... path) {
        return findFlag(path).orElseThrow(() -> missing(path));
    }

    /** An optional boolean. */
    public Optional<Boolean> findFlag(String... path) {
        return find(path, Doc::asFlag);
    }

    /** A required object. */
    public Doc doc(String... path) {
        return findDoc(path).orElseThrow(() -> missing(path));
    }

    /** An optional object. */
    public Optional<Doc> findDoc(String... path) {
        return find(path, Doc::asDoc);
    }

    /** An array of objects; empty if absent. */
    public List<Doc> docs(String... path) {
        return list(path, Doc::asDoc);
    }

    /** An array of strings; empty if absent. */
    public List<String> texts(String... path) {
        return list(path, Doc::asText);
    }

    /** An array of whole numbers; empty if absent. */
    public List<Long> numbers(String... path) {
        return list(path, Doc::asNumber);
    }

    /** An object whose values are strings, such as properties or tags; empty if absent. */
    public Map<String, String> textMap(String... path) {
        Doc doc = findDoc(path).orElse(EMPTY);
        Map<String, String> texts = new LinkedHashMap<>();
        doc.keys().forEach(key -> doc.findText(key).ifPresent(text -> texts.put(key, text)));
        return Collections.unmodifiableMap(texts);
    }

    /** A copy with one field added or replaced. */
    public Doc with(String name, @Nullable Object value) {
        return new Doc(new Fields(fields, 1).set(name, convert(value)), origin);
    }

    /** A copy with the field set, or removed if {@code value} is null. */
    public Doc withOptional(String name, @Nullable Object value) {
        return value == null ? without(name) : with(name, value);
    }

    /** This object if it has the field, or else a copy with it. */
    public Doc withDefault(String name, Object value) {
        return has(name) ? this : with(name, value);
    }

    /** A copy with the top-level fields of {@code other} added or replaced. */
    public Doc merge(Doc other) {
        if (other.isEmpty()) {
            return this;
        }
        Fields copy = new Fields(fields, other.fields.size());
        other.fields.forEach(copy::set);
        return new Doc(copy, origin);
    }

    /** A copy without the named fields. */
    public Doc without(String... names) {
        if (names.length == 1 && !fields.containsKey(names[0])) {
            return this;
        }
        Set<String> dropped = new HashSet<>(Arrays.asList(names));
        return new Doc(fields.filter(name -> !dropped.contains(name)), origin);
    }

    /** A copy with only the named fields. */
    public Doc only(String... names) {
        return new Doc(fields.filter(Arrays.asList(names)::contains), origin);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Doc doc && fields.equals(doc.fields);
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return toJson();
    }

    private <T> Optional<T> find(String[] path, BiFunction<String, Object, T> reader) {
        Object value = get(path);
        return value == null ? Optional.empty() : Optional.of(reader.apply(label(path), value));
    }

    private <T> List<T> list(String[] path, BiFunction<String, Object, T> reader) {
        Object value = get(path);
        if (value == null) {
            return List.of();
        }
        if (!(value instanceof List<?> items)) {
            throw wrongType(label(path), "an array", value);
        }
        List<T> result = new ArrayList<>(items.size());
        for (Object item : items) {
            String label = label(path) + "[" + result.size() + "]";
            if (item == null) {
                throw invalid("Field '" + label + "' must not be null.");
            }
            result.add(reader.apply(label, item));
        }
        return Collections.unmodifiableList(result);
    }

    private String label(String[] path) {
        String name = path.length == 1 ? path[0] : String.join(".", path);
        return origin.isEmpty() ? name : origin + name;
    }

    private MiniLakeException missing(String[] path) {
        return invalid("Missing required field: " + label(path));
    }

    private static String asText(String label, Object value) {
        if (value instanceof String text) {
            return text;
        }
        throw wrongType(label, "a string", value);
    }

    private static Long asNumber(String label, Object value) {
        if (value instanceof Long number) {
            return number;
        }
        try {
            return value instanceof BigDecimal decimal ? decimal.longValueExact() : Long.parseLong(value.toString());
        } catch (ArithmeticException | NumberFormatException e) {
            throw wrongType(label, "a whole number", value);
        }
    }

    private static Boolean asFlag(String label, Object value) {
        if (value instanceof Boolean flag) {
            return flag;
        }
        if (value instanceof String text && ("true".equalsIgnoreCase(text) || "false".equalsIgnoreCase(text))) {
            return Boolean.valueOf(text);
        }
        throw wrongType(label, "true or false", value);
    }

    private static Doc asDoc(String label, Object value) {
        if (value instanceof Doc doc) {
            return new Doc(doc.fields, label + ".");
        }
        throw wrongType(label, "an object", value);
    }

    private static String name(@Nullable Object name) {
        if (name instanceof String text) {
            return text;
        }
        throw invalid("A field's name must be a string, not " + name + ".");
    }

    private static @Nullable Object convert(@Nullable Object value) {
        if (value == null || value instanceof String || value instanceof Boolean || value instanceof Long) {
            return value;
        } else if (value instanceof Doc doc) {
            return doc.origin.isEmpty() ? doc : new Doc(doc.fields, "");
        } else if (value instanceof Number number) {
            return convertNumber(number);
        } else if (value instanceof Enum<?> constant) {
            return constant.name();
        } else if (value instanceof Map<?, ?> map) {
            return from(map);
        } else if (value instanceof Collection<?> items) {
            List<@Nullable Object> list = new ArrayList<>(items.size());
            items.forEach(item -> list.add(convert(item)));
            return Collections.unmodifiableList(list);
        }
        throw invalid("A " + value.getClass().getName() + " is not a JSON value.");
    }

    private static Object convertNumber(Number number) {
        if (number instanceof Integer || number instanceof Short || number instanceof Byte) {
            return number.longValue();
        }
        try {
            BigDecimal decimal = new BigDecimal(number.toString());
            BigInteger digits = decimal.unscaledValue();
            return decimal.scale() == 0 && digits.bitLength() < Long.SIZE ? (Object) digits.longValue() : decimal;
        } catch (NumberFormatException e) {
            throw invalid(number + " is not a JSON value.");
        }
    }

    private static MiniLakeException wrongType(String label, String expected, Object value) {
        String found = value instanceof Doc ? "an object" : value instanceof List ? "an array" : brief(value);
        return invalid("Field '" + label + "' must be " + expected + ", not " + found + ".");
    }

    private static String brief(Object value) {
        String text = JsonWriter.write(value);
        return text.length() > 40 ? text.substring(0, 40) + "..." : text;
    }

    private static MiniLakeException invalid(String message) {
        return new MiniLakeException(ErrorCode.INVALID_PARAMETER_VALUE, message);
    }
}
