package dev.minilake.internal.sql.function.document;

import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.DATE;
import static dev.minilake.sql.DataType.DOUBLE;
import static dev.minilake.sql.DataType.STRING;
import static dev.minilake.sql.DataType.TIMESTAMP;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Schemas as arguments, and schemas inferred from data. */
public final class InferredSchemas {
    private InferredSchemas() {}

    /** The constant argument at {@code index}, as DDL or in Spark's JSON form. */
    static DataType argument(CallSite call, int index) {
        if (!call.isConstant(index) || !(call.constant(index) instanceof String text)) {
            throw SqlError.of(
                    "INVALID_SCHEMA.NON_STRING_LITERAL",
                    "The input schema \"%s\" is not a valid schema string. It must be a string literal and not null.",
                    call.text(index));
        }
        try {
            Json json = text.stripLeading().startsWith("{") ? Json.parse(text, Json.LENIENT) : null;
            return unbounded(json == null ? SqlParser.schema(text) : ofJson(json));
        } catch (SqlError e) {
            throw e.unplaced();
        }
    }

    /** A schema to parse by, in which no string may have a length. */
    public static DataType unbounded(DataType schema) {
        if (Types.contains(schema, part -> part.kind() == Kind.CHAR || part.kind() == Kind.VARCHAR)) {
            throw SqlError.of(
                    "UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING",
                    "The char/varchar type can't be used in the schema \"%s\". Use STRING.",
                    schema);
        }
        return Types.plain(schema);
    }

    static DataType structArgument(CallSite call, int index) {
        DataType type = argument(call, index);
        if (type.kind() != Kind.STRUCT) {
            throw SqlError.of(
                    "INVALID_SCHEMA.NON_STRUCT_TYPE",
                    "The input schema should be a struct type, but got \"%s\".",
                    type);
        }
        return type;
    }

    /** The constant text that a {@code schema_of_} function looks at. */
    static String sample(CallSite call) {
        call.exactly(0, STRING);
        return call.requiredConstant(0, STRING).toString();
    }

    /** A struct with its fields sorted by name. */
    static DataType struct(List<Field> fields) {
        return DataType.struct(
                fields.stream().sorted(Comparator.comparing(Field::name)).toList());
    }

    static DataType struct(Map<String, DataType> fields) {
        return struct(fields.entrySet().stream()
                .map(field -> new Field(field.getKey(), field.getValue()))
                .toList());
    }

    /** The type that holds values of both; {@code fallback} where they have nothing in common. */
    public static DataType merge(DataType left, DataType right, DataType fallback) {
        if (left.kind() == Kind.STRUCT && right.kind() == Kind.STRUCT) {
            return DataType.struct(mergeFields(left, right, fallback));
        }
        if (left.kind() == Kind.ARRAY && right.kind() == Kind.ARRAY) {
            return DataType.array(merge(left.elementType(), right.elementType(), fallback));
        }
        if (Types.isVoid(left) || Types.isVoid(right) || left.equals(right)) {
            return Types.isVoid(left) ? right : left;
        }
        boolean related = (Types.isNumeric(left) && Types.isNumeric(right))
                || (Types.isDateTime(left) && Types.isDateTime(right));
        return related ? Objects.requireNonNull(Coercion.common(left, right)) : fallback;
    }

    /** Sorted fields, merged by name. As in Spark, case is ignored only between structs that are otherwise alike. */
    private static List<Field> mergeFields(DataType leftType, DataType rightType, DataType fallback) {
        boolean alike = areAlike(leftType, rightType);
        List<Field> left = leftType.fields();
        List<Field> right = rightType.fields();
        List<Field> merged = new ArrayList<>();
        int i = 0;
        int j = 0;
        while (i < left.size() && j < right.size()) {
            int order = alike ? 0 : left.get(i).name().compareTo(right.get(j).name());
            merged.add(
                    order != 0
                            ? order < 0 ? left.get(i) : right.get(j)
                            : new Field(
                                    left.get(i).name(),
                                    merge(left.get(i).type(), right.get(j).type(), fallback)));
            i += order <= 0 ? 1 : 0;
            j += order >= 0 ? 1 : 0;
        }
        merged.addAll(left.subList(i, left.size()));
        merged.addAll(right.subList(j, right.size()));
        return merged;
    }

    private static boolean areAlike(DataType left, DataType right) {
        if (left.kind() == Kind.STRUCT && right.kind() == Kind.STRUCT) {
            return left.fields().size() == right.fields().size()
                    && IntStream.range(0, left.fields().size())
                            .allMatch(i -> left.fields()
                                            .get(i)
                                            .name()
                                            .equalsIgnoreCase(
                                                    right.fields().get(i).name())
                                    && areAlike(
                                            left.fields().get(i).type(),
                                            right.fields().get(i).type()));
        } else if (left.kind() == Kind.ARRAY && right.kind() == Kind.ARRAY) {
            return areAlike(left.elementType(), right.elementType());
        }
        return left.equals(right)
                || Types.isVoid(left)
                || Types.isVoid(right)
                || Stream.of(left, right).allMatch(type -> Types.isNumeric(type) && !Types.isDecimal(type));
    }

    /** An inferred type as a {@code schema_of_} function shows it. */
    static String finish(DataType inferred, FormatOptions options) {
        boolean listed = inferred.kind() == Kind.ARRAY && inferred.elementType().kind() == Kind.STRUCT;
        DataType type = prune(inferred, options);
        DataType empty = DataType.struct(List.of());
        return (type != null ? type : listed ? DataType.array(empty) : inferred.kind() == Kind.STRUCT ? empty : STRING)
                .toString();
    }

    /** The decimal type of a number's text, or DOUBLE if it has too many digits. */
    static DataType decimalOf(String text) {
        BigDecimal number = new BigDecimal(text);
        int precision = Math.max(number.precision(), number.scale());
        return precision > DataType.MAX_PRECISION || number.scale() < 0
                ? DOUBLE
                : DataType.decimal(precision, number.scale());
    }

    /** The narrowest type for a cell of CSV or XML, trying the given integer types first. */
    public static DataType ofText(String text, FormatOptions options, DataType... integers) {
        List<DataType> candidates = new ArrayList<>(List.of(integers));
        if (text.matches("[+-]?\\d+") || (options.flag("prefersDecimal", false) && text.matches("[+-]?\\d*\\.\\d+"))) {
            candidates.addAll(text.contains(".") ? List.of() : List.of(BIGINT));
            candidates.add(decimalOf(text));
        }
        candidates.add(DOUBLE);
        if (options.flag("preferDate", true) && (options.has("dateFormat") || text.matches("\\d{4}-\\d\\d-\\d\\d"))) {
            candidates.add(DATE);
        }
        candidates.addAll(List.of(TIMESTAMP, BOOLEAN));
        return candidates.stream()
                .filter(type -> options.parse(text, type) != null)
                .findFirst()
                .orElse(STRING);
    }

    /** What was always NULL becomes STRING, and empty structs and names are dropped. Null if nothing is left. */
    public static @Nullable DataType prune(DataType type, FormatOptions options) {
        if (type.kind() == Kind.ARRAY) {
            DataType element = prune(type.elementType(), options);
            return element == null ? null : DataType.array(element);
        }
        if (type.kind() != Kind.STRUCT) {
            return !Types.isVoid(type) ? type : options.flag("dropFieldIfAllNull", false) ? null : STRING;
        }
        List<Field> fields = new ArrayList<>();
        for (Field field : type.fields()) {
            DataType kept = field.name().isEmpty() ? null : prune(field.type(), options);
            if (kept != null) {
                fields.add(new Field(field.name(), kept));
            }
        }
        return fields.isEmpty() ? null : DataType.struct(fields);
    }

    private static DataType ofJson(Json json) {
        if (json.isString()) {
            return SqlParser.dataType(json.text());
        }
        return switch (member(json, "type").text()) {
            case "array" -> DataType.array(ofJson(member(json, "elementType")));
            case "map" -> DataType.map(ofJson(member(json, "keyType")), ofJson(member(json, "valueType")));
            default ->
                DataType.struct(member(json, "fields").children().stream()
                        .map(InferredSchemas::fieldOfJson)
                        .toList());
        };
    }

    private static Field fieldOfJson(Json json) {
        Json metadata = json.field("metadata");
        return FieldMetadata.on(
                new Field(member(json, "name").text(), ofJson(member(json, "type"))),
                metadata != null && metadata.isObject() ? Doc.parse(metadata.toString()) : Doc.EMPTY);
    }

    private static Json member(Json json, String name) {
        Json member = json.field(name);
        if (member == null) {
            throw SqlError.of("INVALID_JSON_DATA_TYPE", "Failed to convert the JSON string '%s' to a data type.", json);
        }
        return member;
    }
}
