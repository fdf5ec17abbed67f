package dev.minilake.sql;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A Databricks SQL type. {@link #toString()} spells it as SQL does: {@code DECIMAL(10,2)}, {@code
 * ARRAY<INT>}.
 *
 * <p>Types are equal if they have the same shape and field names. Whether their parts may be NULL, the comments and
 * metadata of fields, and the collations of strings do not count.
 */
public final class DataType {
    /** The families of types, each with the Java class of its values. Releases may add kinds. */
    public enum Kind {
        /** The type of an untyped NULL. */
        VOID,
        /** {@link Boolean}. */
        BOOLEAN,
        /** {@link Byte}. */
        TINYINT,
        /** {@link Short}. */
        SMALLINT,
        /** {@link Integer}. */
        INT,
        /** {@link Long}. */
        BIGINT,
        /** {@link Float}. */
        FLOAT,
        /** {@link Double}. */
        DOUBLE,
        /** {@link java.math.BigDecimal}, at the scale of the type. */
        DECIMAL,
        /** {@link String}. */
        STRING,
        /** A table column of padded strings; queries see it as {@link #STRING}. */
        CHAR,
        /** A table column of bounded strings; queries see it as {@link #STRING}. */
        VARCHAR,
        /** {@code byte[]}. */
        BINARY,
        /** {@link java.time.LocalDate}. */
        DATE,
        /** {@link java.time.Instant}. */
        TIMESTAMP,
        /** {@link java.time.LocalDateTime}. */
        TIMESTAMP_NTZ,
        /** {@link java.time.Period}. */
        YEAR_MONTH_INTERVAL,
        /** {@link java.time.Duration}. */
        DAY_TIME_INTERVAL,
        /** The mixed interval of {@code make_interval}; {@code toString()} gives its text. */
        CALENDAR_INTERVAL,
        /** {@link List}. */
        ARRAY,
        /** {@link java.util.Map}, in entry order. */
        MAP,
        /** A {@link List} with one value for each field. */
        STRUCT,
        /** Semi-structured data; {@code toString()} gives its JSON text. */
        VARIANT
    }

    /** The units that bound an interval type, largest first. */
    public enum IntervalUnit {
        YEAR,
        MONTH,
        DAY,
        HOUR,
        MINUTE,
        SECOND
    }

    /**
     * A field of a struct, or a column of a result.
     *
     * @param metadata what Spark's {@code StructField} has beside the comment
     */
    public record Field(
            String name,
            DataType type,
            boolean nullable,
            @Nullable String comment,
            Doc metadata) {
        /** A nullable field without a comment. */
        public Field(String name, DataType type) {
            this(name, type, true, null);
        }

        /** A field without metadata. */
        public Field(String name, DataType type, boolean nullable, @Nullable String comment) {
            this(name, type, nullable, comment, Doc.EMPTY);
        }

        /** This field under another name. */
        public Field withName(String other) {
            return new Field(other, type, nullable, comment, metadata);
        }

        /** This field with another type. */
        public Field withType(DataType other) {
            return new Field(name, other, nullable, comment, metadata);
        }

        /** This field, which may or may not be NULL. */
        public Field withNullable(boolean other) {
            return new Field(name, type, other, comment, metadata);
        }

        /** This field with another comment, or none. */
        public Field withComment(@Nullable String other) {
            return new Field(name, type, nullable, other, metadata);
        }
    }

    /** The most digits that a decimal can hold. */
    public static final int MAX_PRECISION = 38;

    /** The collation of a string that names none. */
    public static final String DEFAULT_COLLATION = "UTF8_BINARY";

    /** The type of {@link Kind#VOID}. */
    public static final DataType VOID = of(Kind.VOID);
    /** The type of {@link Kind#BOOLEAN}. */
    public static final DataType BOOLEAN = of(Kind.BOOLEAN);
    /** The type of {@link Kind#TINYINT}. */
    public static final DataType TINYINT = of(Kind.TINYINT);
    /** The type of {@link Kind#SMALLINT}. */
    public static final DataType SMALLINT = of(Kind.SMALLINT);
    /** The type of {@link Kind#INT}. */
    public static final DataType INT = of(Kind.INT);
    /** The type of {@link Kind#BIGINT}. */
    public static final DataType BIGINT = of(Kind.BIGINT);
    /** The type of {@link Kind#FLOAT}. */
    public static final DataType FLOAT = of(Kind.FLOAT);
    /** The type of {@link Kind#DOUBLE}. */
    public static final DataType DOUBLE = of(Kind.DOUBLE);
    /** The type of {@link Kind#STRING}. */
    public static final DataType STRING = of(Kind.STRING);
    /** The type of {@link Kind#BINARY}. */
    public static final DataType BINARY = of(Kind.BINARY);
    /** The type of {@link Kind#DATE}. */
    public static final DataType DATE = of(Kind.DATE);
    /** The type of {@link Kind#TIMESTAMP}. */
    public static final DataType TIMESTAMP = of(Kind.TIMESTAMP);
    /** The type of {@link Kind#TIMESTAMP_NTZ}. */
    public static final DataType TIMESTAMP_NTZ = of(Kind.TIMESTAMP_NTZ);
    /** The type of {@link Kind#CALENDAR_INTERVAL}. */
    public static final DataType CALENDAR_INTERVAL = of(Kind.CALENDAR_INTERVAL);
    /** The type of {@link Kind#VARIANT}. */
    public static final DataType VARIANT = of(Kind.VARIANT);

    private final Kind kind;
    // Precision and scale, a length, or the ordinals of an interval's units.
    private final int first;
    private final int second;
    private final List<Field> children;
    private final String collation;

    private DataType(Kind kind, int first, int second, List<Field> children) {
        this(kind, first, second, children, DEFAULT_COLLATION);
    }

    private DataType(Kind kind, int first, int second, List<Field> children, String collation) {
        this.collation = collation;
        this.kind = kind;
        this.first = first;
        this.second = second;
        this.children = children;
    }

    private static DataType of(Kind kind) {
        return new DataType(kind, 0, 0, List.of());
    }

    /** {@code DECIMAL(precision, scale)}. */
    public static DataType decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw invalid("DECIMAL(" + precision + "," + scale + ")");
        }
        return new DataType(Kind.DECIMAL, precision, scale, List.of());
    }

    /** {@code STRING COLLATE collation}, with the name as Databricks spells it, such as {@code UTF8_LCASE}. */
    public static DataType string(String collation) {
        return new DataType(Kind.STRING, 0, 0, List.of(), collation);
    }

    /** {@code CHAR(length)}. */
    public static DataType character(int length) {
        return new DataType(Kind.CHAR, length, 0, List.of());
    }

    /** {@code VARCHAR(length)}. */
    public static DataType varchar(int length) {
        return new DataType(Kind.VARCHAR, length, 0, List.of());
    }

    /** {@code INTERVAL start TO end}. Both units are of years and months, or neither is. */
    public static DataType interval(IntervalUnit start, IntervalUnit end) {
        boolean months = start.compareTo(IntervalUnit.MONTH) <= 0;
        if (start.compareTo(end) > 0 || months != (end.compareTo(IntervalUnit.MONTH) <= 0)) {
            throw invalid("INTERVAL " + start + " TO " + end);
        }
        Kind kind = months ? Kind.YEAR_MONTH_INTERVAL : Kind.DAY_TIME_INTERVAL;
        return new DataType(kind, start.ordinal(), end.ordinal(), List.of());
    }

    /** {@code ARRAY<element>}. */
    public static DataType array(DataType element) {
        return array(element, true);
    }

    /** An array that may, or may not, have NULL elements. */
    public static DataType array(DataType element, boolean containsNull) {
        return new DataType(Kind.ARRAY, 0, 0, List.of(new Field("element", element, containsNull, null)));
    }

    /** {@code MAP<key, value>}. */
    public static DataType map(DataType key, DataType value) {
        return map(key, value, true);
    }

    /** A map that may, or may not, have NULL values. */
    public static DataType map(DataType key, DataType value, boolean containsNull) {
        return new DataType(
                Kind.MAP,
                0,
                0,
                List.of(new Field("key", key, false, null), new Field("value", value, containsNull, null)));
    }

    /** {@code STRUCT<fields>}. */
    public static DataType struct(List<Field> fields) {
        return new DataType(Kind.STRUCT, 0, 0, List.copyOf(fields));
    }

    /** The family of this type. */
    public Kind kind() {
        return kind;
    }

    /** The digits of a decimal. */
    public int precision() {
        require(kind == Kind.DECIMAL, "precision");
        return first;
    }

    /** The digits of a decimal that follow the point. */
    public int scale() {
        require(kind == Kind.DECIMAL, "scale");
        return second;
    }

    /** The length of a CHAR or VARCHAR, in characters. */
    public int length() {
        require(kind == Kind.CHAR || kind == Kind.VARCHAR, "length");
        return first;
    }

    /** The collation of a string, and {@link #DEFAULT_COLLATION} for any other type. */
    public String collation() {
        return collation;
    }

    /** The largest unit of a year-month or day-time interval. */
    public IntervalUnit startUnit() {
        return unit(first);
    }

    /** The smallest unit of a year-month or day-time interval. */
    public IntervalUnit endUnit() {
        return unit(second);
    }

    /** The type of an array's elements. */
    public DataType elementType() {
        require(kind == Kind.ARRAY, "element type");
        return children.get(0).type();
    }

    /** The type of a map's keys. */
    public DataType keyType() {
        require(kind == Kind.MAP, "key type");
        return children.get(0).type();
    }

    /** The type of a map's values. */
    public DataType valueType() {
        require(kind == Kind.MAP, "value type");
        return children.get(1).type();
    }

    /** Whether an array's elements, or a map's values, may be NULL. */
    public boolean containsNull() {
        require(kind == Kind.ARRAY || kind == Kind.MAP, "elements or values");
        return children.get(children.size() - 1).nullable();
    }

    /** The fields of a struct, in order. */
    public List<Field> fields() {
        require(kind == Kind.STRUCT, "fields");
        return children;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DataType type
                && kind == type.kind
                && first == type.first
                && second == type.second
                && haveSameShape(children, type.children);
    }

    private static boolean haveSameShape(List<Field> these, List<Field> those) {
        if (these.size() != those.size()) {
            return false;
        }
        for (int i = 0; i < these.size(); i++) {
            if (!these.get(i).name().equals(those.get(i).name())
                    || !these.get(i).type().equals(those.get(i).type())) {
                return false;
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        int hash = Objects.hash(kind, first, second);
        for (Field child : children) {
            hash = 31 * hash + child.type().hashCode();
        }
        return hash;
    }

    @Override
    public String toString() {
        return switch (kind) {
            case DECIMAL -> "DECIMAL(" + first + "," + second + ")";
            case CHAR, VARCHAR -> kind + "(" + first + ")";
            case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL ->
                "INTERVAL " + startUnit() + (first == second ? "" : " TO " + endUnit());
            case CALENDAR_INTERVAL -> "INTERVAL";
            case ARRAY -> "ARRAY<" + elementType() + ">";
            case MAP -> "MAP<" + keyType() + ", " + valueType() + ">";
            case STRUCT -> children.stream().map(DataType::spell).collect(Collectors.joining(", ", "STRUCT<", ">"));
            default -> DEFAULT_COLLATION.equals(collation) ? kind.name() : "STRING COLLATE " + collation;
        };
    }

    private static String spell(Field field) {
        String name = field.name();
        String comment = field.comment();
        boolean bare = name.matches("[A-Za-z_][A-Za-z0-9_]*");
        return (bare ? name : "`" + name.replace("`", "``") + "`")
                + ": "
                + field.type()
                + (field.nullable() ? "" : " NOT NULL")
                + (comment == null
                        ? ""
                        : " COMMENT '" + comment.replace("\\", "\\\\").replace("'", "\\'") + "'");
    }

    private IntervalUnit unit(int ordinal) {
        require(kind == Kind.YEAR_MONTH_INTERVAL || kind == Kind.DAY_TIME_INTERVAL, "units");
        return IntervalUnit.values()[ordinal];
    }

    private void require(boolean holds, String part) {
        if (!holds) {
            throw new MiniLakeException(
                    ErrorCode.INVALID_STATE, String.format(Locale.ROOT, "The type %s has no %s.", this, part));
        }
    }

    private static MiniLakeException invalid(String text) {
        return new MiniLakeException(ErrorCode.INVALID_PARAMETER_VALUE, text + " is not a valid type.");
    }
}
