package dev.minilake.internal.sql.analyzer;

import static dev.minilake.internal.sql.plan.Exprs.literal;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The dot and the subscript. */
final class FieldAccess {
    private FieldAccess() {}

    /** A struct's field, that field of each struct in an array, or a map's value. */
    static Argument access(Surroundings context, Argument base, String name) {
        DataType type = base.type();
        if (type.kind() == Kind.MAP) {
            Argument value = context.call("[]", base, Argument.of(literal(name)));
            return new Argument(value.expr(), value.text(), name, false, null);
        }
        if (type.kind() == Kind.STRUCT) {
            return field(base, indexOf(type, name), name);
        } else if (isArrayOfStructs(type)) {
            int index = indexOf(type.elementType(), name);
            Expr each = Exprs.transform(base.expr(), element -> Exprs.field(element, index));
            return new Argument(each, base.text() + "." + name, name, false, null);
        } else if (type.kind() == Kind.ARRAY) {
            throw SqlError.of(
                    "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
                    "The array \"%s\" has no field %s.",
                    base.text(),
                    SqlError.quote(name));
        }
        throw notNested(base);
    }

    private static Argument field(Argument struct, int index, String name) {
        return new Argument(Exprs.field(struct.expr(), index), struct.text() + "." + name, name, false, null)
                .described(FieldMetadata.of(struct.type().fields().get(index)));
    }

    static Argument subscript(Surroundings context, Argument base, Argument index) {
        DataType type = base.type();
        if (!Types.isNested(type)) {
            throw notNested(base);
        }
        if ((type.kind() == Kind.STRUCT || isArrayOfStructs(type))
                && index.expr() instanceof Expr.Literal literal
                && literal.value() instanceof String name) {
            Argument field = access(context, base, name);
            return new Argument(field.expr(), field.text()).described(field.metadata());
        }
        if (type.kind() == Kind.STRUCT) {
            throw SqlError.of(
                    "INVALID_EXTRACT_FIELD_TYPE",
                    "Field name should be a non-null string literal, but it's \"%s\".",
                    index.text());
        }
        return context.call("[]", base, index);
    }

    static int indexOf(DataType struct, String name) {
        List<Field> fields = struct.fields();
        int[] found = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).name().equalsIgnoreCase(name))
                .toArray();
        if (found.length == 0) {
            List<String> known =
                    fields.stream().map(field -> SqlError.quote(field.name())).toList();
            throw SqlError.of(
                    "FIELD_NOT_FOUND",
                    "No such struct field %s in %s.",
                    SqlError.quote(name),
                    String.join(", ", known));
        } else if (found.length > 1) {
            throw SqlError.of(
                    "AMBIGUOUS_REFERENCE_TO_FIELDS", "Ambiguous reference to the field %s.", SqlError.quote(name));
        }
        return found[0];
    }

    /** Each field of a struct, under its own name. */
    static List<Argument> all(Argument struct) {
        List<Argument> fields = new ArrayList<>();
        for (Field field : struct.type().fields()) {
            fields.add(field(struct, fields.size(), field.name()));
        }
        return fields;
    }

    private static boolean isArrayOfStructs(DataType type) {
        return type.kind() == Kind.ARRAY && type.elementType().kind() == Kind.STRUCT;
    }

    private static SqlError notNested(Argument base) {
        return SqlError.of(
                "INVALID_EXTRACT_BASE_FIELD_TYPE",
                "Can't extract a value from \"%s\". Need a complex type [STRUCT, ARRAY, MAP] but got \"%s\".",
                base.text(),
                base.type());
    }
}
