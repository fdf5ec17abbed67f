package dev.minilake.connect.internal.frame;

import dev.minilake.Doc;
import dev.minilake.connect.internal.value.ProtoTypes;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.Applied;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameExpression;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.types.Assignment;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** {@code unionByName} and {@code to}, which match columns and the fields of structs by their names. */
final class ByName {
    private ByName() {}

    /** The two sides of a union, with the same columns in the same order. */
    static List<Relation> aligned(AnalyzedFrame left, AnalyzedFrame right, boolean allowMissing) {
        Stream.of(left, right).forEach(side -> TableRules.requireDistinct(side.columns()));
        List<Field> shape = merged(left.columns(), right.columns(), allowMissing);
        return Stream.of(left, right)
                .map(side -> Trees.select(
                        side,
                        shape.stream().map(wanted -> arranged(side, wanted)).toList()))
                .toList();
    }

    private static List<Field> merged(List<Field> left, List<Field> right, boolean allowMissing) {
        List<Field> all = new ArrayList<>();
        for (Field field : left) {
            int other = indexOf(right, field.name());
            if (other < 0 && !allowMissing) {
                throw SqlError.of(
                        "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
                        "Cannot resolve column name \"%s\" among (%s).",
                        field.name(),
                        right.stream().map(Field::name).collect(Collectors.joining(", ")));
            }
            all.add(new Field(
                    field.name(),
                    other < 0
                            ? field.type()
                            : merged(field.type(), right.get(other).type(), allowMissing)));
        }
        right.stream().filter(field -> indexOf(left, field.name()) < 0).forEach(all::add);
        if (all.size() > left.size() && !allowMissing) {
            throw SqlError.of(
                    "NUM_COLUMNS_MISMATCH",
                    "UNION can only be performed on inputs with the same number of columns, but the first"
                            + " has %d and the second %d.",
                    left.size(),
                    all.size());
        }
        return all;
    }

    private static DataType merged(DataType left, DataType right, boolean allowMissing) {
        if (left.kind() == Kind.STRUCT && right.kind() == Kind.STRUCT) {
            return DataType.struct(merged(left.fields(), right.fields(), allowMissing));
        }
        return left.kind() == Kind.ARRAY && right.kind() == Kind.ARRAY
                ? DataType.array(merged(left.elementType(), right.elementType(), allowMissing))
                : left;
    }

    private static Expression arranged(AnalyzedFrame side, Field wanted) {
        int index = indexOf(side.columns(), wanted.name());
        if (index < 0) {
            return Trees.alias(Trees.literal(null, wanted.type()), wanted.name());
        }
        Expression column = side.column(index);
        return side.columns().get(index).type().equals(wanted.type()) || !Types.isNested(wanted.type())
                ? column
                : Trees.alias(
                        new Applied(
                                List.of(column),
                                value -> value.get(0).with(arranged(value.get(0).expr(), wanted.type()))),
                        wanted.name());
    }

    /** The value with the fields of {@code shape}, each of its own type. Those that it lacks are NULL. */
    private static Expr arranged(Expr value, DataType shape) {
        DataType type = value.type();
        if (type.kind() != shape.kind() || type.equals(shape)) {
            return value;
        } else if (type.kind() == Kind.ARRAY) {
            return Exprs.transform(value, element -> arranged(element, shape.elementType()))
                    .withNullable(value.nullable());
        } else if (type.kind() != Kind.STRUCT) {
            return value;
        }
        List<Expr> parts = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (Field wanted : shape.fields()) {
            int index = indexOf(type.fields(), wanted.name());
            Expr part = index < 0 ? Exprs.nullOf(wanted.type()) : arranged(Exprs.field(value, index), wanted.type());
            parts.add(part);
            fields.add(
                    index < 0
                            ? new Field(wanted.name(), part.type())
                            : type.fields().get(index).withName(wanted.name()).withType(part.type()));
        }
        return FieldUpdates.rebuilt(value, fields, parts);
    }

    static Relation to(Decoder decoder, Relation input, dev.minilake.connect.proto.Types.DataType schema) {
        List<Field> wanted = ProtoTypes.read(schema).fields();
        return Dependent.on(input, frame -> {
            check(frame.columns(), wanted);
            List<Expression> items = new ArrayList<>();
            for (Field field : wanted) {
                int index = indexOf(frame.columns(), field.name());
                Expression value = index < 0
                        ? Trees.literal(null, field.type())
                        : new Applied(
                                List.of(frame.column(index)),
                                column -> column.get(0)
                                        .with(converted(
                                                column.get(0).expr(),
                                                field,
                                                decoder.context().zone())));
                // Only a column that Spark passes on as it is keeps its own metadata.
                Field given = index < 0 ? null : frame.columns().get(index);
                Doc metadata = given != null
                                && !Types.isNested(field.type())
                                && given.type().equals(field.type())
                        ? FieldMetadata.of(given).merge(FieldMetadata.of(field))
                        : FieldMetadata.of(field);
                items.add(Trees.alias(new FrameExpression.Annotated(value, metadata), field.name()));
            }
            return Trees.select(frame, items);
        });
    }

    private static Expr converted(Expr value, Field wanted, ZoneId zone) {
        Expr result = Assignment.to(arranged(value, wanted.type()), wanted.type(), wanted.name(), zone);
        return result.withType(FieldMetadata.like(wanted.type(), result.type()));
    }

    private static void check(List<Field> given, List<Field> wanted) {
        for (Field field : wanted) {
            int index = indexOf(given, field.name());
            if (index < 0 && !field.nullable()) {
                throw SqlError.of(
                        "UNRESOLVED_COLUMN.WITH_SUGGESTION",
                        "A column or field with the name %s cannot be resolved.",
                        SqlError.quote(field.name()));
            } else if (index >= 0) {
                check(given.get(index), field);
            }
        }
    }

    private static void check(Field given, Field wanted) {
        if (given.nullable() && !wanted.nullable()) {
            throw SqlError.of(
                    "NULLABLE_COLUMN_OR_FIELD",
                    "Column or field %s is nullable while it's required to be non-nullable.",
                    SqlError.quote(wanted.name()));
        } else if (Types.isNested(wanted.type())
                && wanted.type().kind() == given.type().kind()) {
            check(Types.parts(given.type()), Types.parts(wanted.type()));
        } else if (!Coercion.isAssignable(given.type(), wanted.type())
                || (Types.isString(given.type()) && !Types.isString(wanted.type()))) {
            throw SqlError.of(
                    "INVALID_COLUMN_OR_FIELD_DATA_TYPE",
                    "Column or field %s is of type \"%s\" while it's required to be \"%s\".",
                    SqlError.quote(wanted.name()),
                    given.type(),
                    wanted.type());
        }
    }

    private static int indexOf(List<Field> fields, String name) {
        return IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }
}
