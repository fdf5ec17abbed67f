package dev.minilake.internal.base.value;

import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Questions about data types. */
public final class Types {
    private Types() {}

    public static boolean isIntegral(DataType type) {
        return switch (type.kind()) {
            case TINYINT, SMALLINT, INT, BIGINT -> true;
            default -> false;
        };
    }

    public static boolean isFloating(DataType type) {
        return type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE;
    }

    public static boolean isDecimal(DataType type) {
        return type.kind() == Kind.DECIMAL;
    }

    public static boolean isNumeric(DataType type) {
        return isIntegral(type) || isFloating(type) || isDecimal(type);
    }

    public static boolean isString(DataType type) {
        return type.kind() == Kind.STRING || type.kind() == Kind.CHAR || type.kind() == Kind.VARCHAR;
    }

    public static boolean isVoid(DataType type) {
        return type.kind() == Kind.VOID;
    }

    public static boolean isTimestamp(DataType type) {
        return type.kind() == Kind.TIMESTAMP || type.kind() == Kind.TIMESTAMP_NTZ;
    }

    public static boolean isDateTime(DataType type) {
        return type.kind() == Kind.DATE || isTimestamp(type);
    }

    /** A year-month or a day-time interval. */
    public static boolean isAnsiInterval(DataType type) {
        return type.kind() == Kind.YEAR_MONTH_INTERVAL || type.kind() == Kind.DAY_TIME_INTERVAL;
    }

    public static boolean isInterval(DataType type) {
        return isAnsiInterval(type) || type.kind() == Kind.CALENDAR_INTERVAL;
    }

    public static boolean isNested(DataType type) {
        return type.kind() == Kind.ARRAY || type.kind() == Kind.MAP || type.kind() == Kind.STRUCT;
    }

    /** The element type, the key and value types, or the field types. */
    public static List<DataType> children(DataType type) {
        return switch (type.kind()) {
            case ARRAY -> List.of(type.elementType());
            case MAP -> List.of(type.keyType(), type.valueType());
            case STRUCT -> type.fields().stream().map(Field::type).toList();
            default -> List.of();
        };
    }

    /** As {@link #children}, with whether each can be NULL. */
    public static List<Field> parts(DataType type) {
        return switch (type.kind()) {
            case ARRAY -> List.of(new Field("element", type.elementType(), type.containsNull(), null));
            case MAP ->
                List.of(
                        new Field("key", type.keyType(), false, null),
                        new Field("value", type.valueType(), type.containsNull(), null));
            case STRUCT -> type.fields();
            default -> List.of();
        };
    }

    /** A type of the same kind, with these in place of its {@link #parts}. */
    public static DataType withParts(DataType type, List<Field> parts) {
        return switch (type.kind()) {
            case ARRAY -> DataType.array(parts.get(0).type(), parts.get(0).nullable());
            case MAP ->
                DataType.map(
                        parts.get(0).type(), parts.get(1).type(), parts.get(1).nullable());
            case STRUCT -> DataType.struct(parts);
            default -> type;
        };
    }

    /**
     * Two types of one shape as one, with the first's names. A struct keeps its fields' metadata only if both agree on
     * it. {@code nullable} says which parts can be NULL.
     */
    public static DataType merged(DataType left, DataType right, BinaryOperator<Boolean> nullable) {
        if (!isNested(left) || left == right || left.kind() != right.kind()) {
            return left;
        }
        List<Field> others = parts(right);
        List<Field> parts = new ArrayList<>();
        boolean agreed = FieldMetadata.agree(parts(left), others);
        for (Field own : parts(left)) {
            Field part = agreed ? own : new Field(own.name(), own.type(), own.nullable(), null);
            Field other = others.get(parts.size());
            parts.add(part.withType(merged(part.type(), other.type(), nullable))
                    .withNullable(nullable.apply(part.nullable(), other.nullable())));
        }
        return withParts(left, parts);
    }

    /** The type as queries see it: CHAR and VARCHAR are STRING. */
    public static DataType inQueries(DataType type) {
        if (!isNested(type)) {
            return isString(type) && type.kind() != Kind.STRING ? DataType.STRING : type;
        }
        return mapChildren(type, (position, child) -> inQueries(child));
    }

    /** Whether the type, or any type inside it, passes the test. */
    public static boolean contains(DataType type, Predicate<DataType> test) {
        return test.test(type) || (isNested(type) && children(type).stream().anyMatch(child -> contains(child, test)));
    }

    /** Whether the type has a string that is not compared byte by byte. */
    public static boolean isCollated(DataType type) {
        return isNested(type)
                ? children(type).stream().anyMatch(Types::isCollated)
                : !DataType.DEFAULT_COLLATION.equals(type.collation());
    }

    /** The type with each of its {@link #children} replaced; {@code change} gets their positions too. */
    public static DataType mapChildren(DataType type, BiFunction<Integer, DataType, DataType> change) {
        List<Field> parts = new ArrayList<>();
        parts(type).forEach(part -> parts.add(part.withType(change.apply(parts.size(), part.type()))));
        return withParts(type, parts);
    }

    public static boolean isOrderable(DataType type) {
        return !contains(
                type, t -> t.kind() == Kind.MAP || t.kind() == Kind.VARIANT || t.kind() == Kind.CALENDAR_INTERVAL);
    }

    /** As {@link #inQueries}, where every part can be NULL. */
    public static DataType plain(DataType type) {
        return switch (type.kind()) {
            case CHAR, VARCHAR -> DataType.STRING;
            case ARRAY -> DataType.array(plain(type.elementType()));
            case MAP -> DataType.map(plain(type.keyType()), plain(type.valueType()));
            case STRUCT ->
                DataType.struct(type.fields().stream().map(Types::plain).toList());
            default -> type;
        };
    }

    public static Field plain(Field field) {
        return field.withType(plain(field.type())).withNullable(true);
    }

    /** The type as {@code typeof} and DESCRIBE spell it: {@code struct<a:int,b:decimal(10,2)>}. */
    public static String simpleName(DataType type) {
        return switch (type.kind()) {
            case ARRAY -> "array<" + simpleName(type.elementType()) + ">";
            case MAP -> "map<" + simpleName(type.keyType()) + "," + simpleName(type.valueType()) + ">";
            case STRUCT ->
                type.fields().stream()
                        .map(field -> field.name() + ":" + simpleName(field.type()))
                        .collect(Collectors.joining(",", "struct<", ">"));
            case STRING -> isCollated(type) ? "string collate " + type.collation() : "string";
            default -> type.toString().toLowerCase(Locale.ROOT);
        };
    }

    /** The number of bits in an integral type. */
    public static int bits(DataType integral) {
        return switch (integral.kind()) {
            case TINYINT -> Byte.SIZE;
            case SMALLINT -> Short.SIZE;
            case INT -> Integer.SIZE;
            default -> Long.SIZE;
        };
    }

    public static boolean fits(long value, DataType integral) {
        int unused = Long.SIZE - bits(integral);
        return (value << unused) >> unused == value;
    }
}
