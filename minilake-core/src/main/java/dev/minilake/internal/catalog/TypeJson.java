package dev.minilake.internal.catalog;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.base.value.Types;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.IntervalUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The catalog's spellings of a type: Spark's JSON, which Delta shares, {@code type_text} and {@code type_name}. */
public final class TypeJson {
    private static final Pattern SIZED = Pattern.compile("(decimal|char|varchar)\\((\\d{1,9})(?:,\\s*(\\d{1,2}))?\\)");
    private static final String UNIT = "(year|month|day|hour|minute|second)";
    private static final Pattern INTERVAL = Pattern.compile("interval " + UNIT + "(?: to " + UNIT + ")?");

    private TypeJson() {}

    /** A struct field, with its comment added to {@code metadata}. */
    public static Doc write(Field field, Doc metadata) {
        return Doc.of("name", field.name(), "type", write(field.type()), "nullable", field.nullable())
                .with("metadata", FieldCollations.write(field, metadata).withOptional("comment", field.comment()));
    }

    /** A string for a simple type, and a Doc for a nested one. */
    public static Object write(DataType type) {
        return switch (type.kind()) {
            case TINYINT -> "byte";
            case SMALLINT -> "short";
            case INT -> "integer";
            case BIGINT -> "long";
            case STRING -> "string";
            case ARRAY ->
                Doc.of("type", "array", "elementType", write(type.elementType()), "containsNull", type.containsNull());
            case MAP ->
                Doc.of("type", "map", "keyType", write(type.keyType()), "valueType", write(type.valueType()))
                        .with("valueContainsNull", type.containsNull());
            case STRUCT ->
                Doc.of(
                        "type",
                        "struct",
                        "fields",
                        type.fields().stream().map(f -> write(f, f.metadata())).toList());
            default -> text(type);
        };
    }

    /** A column, whose metadata the caller keeps beside it. */
    public static Field readField(Doc field) {
        return new Field(
                field.text("name"),
                FieldCollations.read(read(field.get("type")), field),
                field.findFlag("nullable").orElse(true),
                field.findText("metadata", "comment").orElse(null));
    }

    public static DataType read(@Nullable Object json) {
        if (!(json instanceof Doc doc)) {
            return readSimple(String.valueOf(json));
        }
        return switch (doc.text("type")) {
            case "array" ->
                DataType.array(
                        read(doc.get("elementType")),
                        doc.findFlag("containsNull").orElse(true));
            case "map" ->
                DataType.map(
                        read(doc.get("keyType")),
                        read(doc.get("valueType")),
                        doc.findFlag("valueContainsNull").orElse(true));
            case "struct" -> {
                if (!doc.has("fields")) {
                    throw unknown("struct without fields");
                }
                yield DataType.struct(doc.docs("fields").stream()
                        .map(field -> FieldMetadata.on(
                                readField(field), field.findDoc("metadata").orElse(Doc.EMPTY)))
                        .toList());
            }
            case "udt" -> throw SqlError.unsupported("user-defined types");
            default -> throw unknown(doc.text("type"));
        };
    }

    /** The type as DESCRIBE and {@code type_text} show it: {@code struct<a:int,b:decimal(10,2)>}. */
    public static String text(DataType type) {
        return switch (type.kind()) {
            case ARRAY -> "array<" + text(type.elementType()) + ">";
            case MAP -> "map<" + text(type.keyType()) + "," + text(type.valueType()) + ">";
            case STRUCT ->
                type.fields().stream()
                        .map(field -> quoteIfNeeded(field.name()) + ":" + text(field.type()))
                        .collect(Collectors.joining(",", "struct<", ">"));
            default -> Types.simpleName(type);
        };
    }

    /** The REST API's {@code ColumnTypeName}. */
    public static String name(DataType type) {
        return switch (type.kind()) {
            case VOID -> "NULL";
            case TINYINT -> "BYTE";
            case SMALLINT -> "SHORT";
            case BIGINT -> "LONG";
            case VARCHAR -> "STRING";
            case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL, CALENDAR_INTERVAL -> "INTERVAL";
            default -> type.kind().name();
        };
    }

    /** A name as SQL must spell it. */
    public static String quoteIfNeeded(String name) {
        boolean bare = !name.isEmpty()
                && !Character.isDigit(name.charAt(0))
                && name.chars().allMatch(c -> c == '_' || (c < 128 && Character.isLetterOrDigit(c)));
        return bare ? name : SqlError.quote(name);
    }

    private static DataType readSimple(String name) {
        return switch (name) {
            case "void" -> DataType.VOID;
            case "boolean" -> DataType.BOOLEAN;
            case "byte" -> DataType.TINYINT;
            case "short" -> DataType.SMALLINT;
            case "integer" -> DataType.INT;
            case "long" -> DataType.BIGINT;
            case "float" -> DataType.FLOAT;
            case "double" -> DataType.DOUBLE;
            case "decimal" -> DataType.decimal(10, 0);
            case "string" -> DataType.STRING;
            case "binary" -> DataType.BINARY;
            case "date" -> DataType.DATE;
            case "timestamp" -> DataType.TIMESTAMP;
            case "timestamp_ntz" -> DataType.TIMESTAMP_NTZ;
            case "interval" -> DataType.CALENDAR_INTERVAL;
            case "variant" -> DataType.VARIANT;
            default -> readParameterized(name);
        };
    }

    private static DataType readParameterized(String name) {
        Matcher sized = SIZED.matcher(name);
        if (sized.matches()) {
            int size = Integer.parseInt(sized.group(2));
            return switch (sized.group(1)) {
                case "char" -> DataType.character(size);
                case "varchar" -> DataType.varchar(size);
                default -> DataType.decimal(size, sized.group(3) == null ? 0 : Integer.parseInt(sized.group(3)));
            };
        }
        Matcher interval = INTERVAL.matcher(name);
        if (!interval.matches()) {
            throw unknown(name);
        }
        return DataType.interval(unit(interval.group(1)), unit(interval.group(interval.group(2) == null ? 1 : 2)));
    }

    private static IntervalUnit unit(String name) {
        return IntervalUnit.valueOf(name.toUpperCase(Locale.ROOT));
    }

    private static MiniLakeException unknown(String name) {
        return new MiniLakeException(ErrorCode.INVALID_PARAMETER_VALUE, "'" + name + "' is not a type in type_json.");
    }
}
