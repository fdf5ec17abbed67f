package dev.minilake.internal.sql.function.collection;

import static dev.minilake.internal.sql.function.Builtin.MANY;
import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.INT;
import static dev.minilake.sql.DataType.STRING;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds arrays, structs and maps, and reads their parts. */
public final class Constructors {
    private Constructors() {}

    public static List<Builtin> rows() {
        return List.of(
                function("[]").nullableAsBuilt().arity(2).rule(Constructors::subscript),
                function("array").neverNull().arity(0, MANY).rule(Constructors::array),
                function("array_size").arity(1).rule(call -> count(call.array(0))),
                function("element_at")
                        .typed(0)
                        .nullableAsBuilt()
                        .alias("try_element_at")
                        .arity(2)
                        .rule(Constructors::elementAt),
                function("get").nullableAsBuilt().arity(2).rule(Constructors::get),
                function("map").neverNull().arity(0, MANY).rule(Constructors::map),
                function("named_struct").neverNull().arity(0, MANY).rule(Constructors::namedStruct),
                function("row constructor").neverNull().arity(0, MANY).rule(Constructors::row),
                function("size")
                        .alias("cardinality")
                        .arity(1)
                        .rule(call -> call.type(0).kind() == Kind.MAP
                                ? sql(INT, "cardinality($1)", call.arg(0))
                                : count(call.array(0))),
                function("struct").neverNull().arity(0, MANY).rule(call -> struct(call, fieldNames(call), i -> i)));
    }

    private static Expr array(CallSite call) {
        List<Expr> elements = call.unify(call.args());
        return Exprs.array(elements.isEmpty() ? DataType.VOID : elements.get(0).type(), elements);
    }

    private static List<String> fieldNames(CallSite call) {
        return IntStream.range(0, call.size())
                .mapToObj(i -> Objects.requireNonNullElse(call.argument(i).name(), "col" + (i + 1)))
                .toList();
    }

    /** {@code place} gives the argument that holds a field's value. */
    private static Expr struct(CallSite call, List<String> names, IntUnaryOperator place) {
        List<Field> fields = new ArrayList<>();
        List<Expr> values = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            fields.add(call.argument(place.applyAsInt(i)).asField(names.get(i)));
            values.add(call.arg(place.applyAsInt(i)));
        }
        return Exprs.struct(DataType.struct(fields), values);
    }

    private static Expr row(CallSite call) {
        List<String> names = fieldNames(call);
        call.showAs(IntStream.range(0, call.size())
                .mapToObj(i -> names.get(i) + ", " + call.text(i))
                .collect(Collectors.joining(", ", "named_struct(", ")")));
        return struct(call, names, i -> i);
    }

    private static Expr namedStruct(CallSite call) {
        checkPairs(call);
        List<String> names = new ArrayList<>();
        for (int i = 0; i < call.size(); i += 2) {
            if (!call.isConstant(i) || !call.type(i).equals(STRING)) {
                throw call.typeError(
                        "CREATE_NAMED_STRUCT_WITHOUT_FOLDABLE_STRING",
                        "Only foldable `STRING` expressions may appear at odd positions.");
            }
            names.add((String) call.requiredConstant(i, STRING));
        }
        return struct(call, names, i -> 2 * i + 1);
    }

    private static void checkPairs(CallSite call) {
        if (call.size() % 2 != 0) {
            throw call.wrongCount("2n (n > 0)");
        }
    }

    private static List<Expr> alternate(CallSite call, int start) {
        return IntStream.range(0, call.size() / 2)
                .mapToObj(i -> call.arg(2 * i + start))
                .toList();
    }

    private static Expr map(CallSite call) {
        checkPairs(call);
        Expr keys = call.invoke("array", alternate(call, 0).toArray(Expr[]::new));
        return MapFunctions.fromArrays(
                call, keys, call.invoke("array", alternate(call, 1).toArray(Expr[]::new)));
    }

    private static Expr subscript(CallSite call) {
        call.showAs(call.text(0) + "[" + call.text(1) + "]");
        if (call.type(0).kind() == Kind.MAP) {
            call.checkOrderable(call.type(0).keyType());
            return lookUp(call.arg(0), call.as(1, call.type(0).keyType()));
        }
        Expr index = Types.isString(call.type(1)) && call.isConstant(1) ? call.as(1, INT) : call.integral(1);
        return element(
                call,
                call.arg(0),
                index,
                "CASE WHEN $2 < 0 OR $2 >= len($1) THEN CASE WHEN $1 IS NOT NULL THEN $3 END"
                        + " ELSE $1[CAST($2 AS BIGINT) + 1] END",
                outOfBounds(call.arg(0), index, "INVALID_ARRAY_INDEX", "get"));
    }

    private static Expr get(CallSite call) {
        if (call.type(0).kind() != Kind.ARRAY) {
            throw call.mismatch(0, "ARRAY");
        }
        return element(call, call.arg(0), call.as(1, INT), "CASE WHEN $2 >= 0 THEN $1[CAST($2 AS BIGINT) + 1] END");
    }

    private static Expr lookUp(Expr map, Expr key) {
        return sql(map.type().valueType(), "map_extract_value($1, $2)", map, key)
                .withNullable(true);
    }

    private static Expr element(CallSite call, Expr array, Expr index, String template, Expr... failures) {
        List<Expr> operands =
                Stream.concat(Stream.of(array, index), Stream.of(failures)).toList();
        boolean lenient = call.name().equals("get") || call.name().startsWith("try_");
        boolean missing = lenient;
        // Spark looks at a constant index, and then knows the element only of an array that is written out.
        if (index instanceof Expr.Literal literal && literal.value() instanceof Number number) {
            long position = call.name().endsWith("element_at") ? Math.abs(number.longValue()) - 1 : number.longValue();
            int size = writtenSize(array);
            missing = size < 0 || (lenient && (position < 0 || position >= size));
        }
        return sql(array.type().elementType(), template, operands)
                .withNullable(missing
                        || array.nullable()
                        || index.nullable()
                        || array.type().containsNull());
    }

    private static int writtenSize(Expr array) {
        return array instanceof Expr.Literal literal && literal.value() instanceof List<?> elements
                ? elements.size()
                : array.is(Operator.ARRAY) ? array.children().size() : -1;
    }

    private static Expr outOfBounds(Expr array, Expr index, String errorClass, String lenient) {
        Expr message = index instanceof Expr.Literal constant
                ? literal("The index " + constant.value() + " is out of bounds. Use `" + lenient
                        + "` to get NULL instead.")
                : literal("An index is out of bounds. Use `" + lenient + "` to get NULL instead.");
        return Exprs.raise(array.type().elementType(), errorClass, message);
    }

    private static Expr elementAt(CallSite call) {
        if (call.type(0).kind() == Kind.MAP) {
            List<Expr> both = MapFunctions.withKey(call);
            return lookUp(both.get(0), both.get(1));
        }
        Expr array = call.array(0);
        Expr index = call.smallInteger(1);
        DataType type = array.type().elementType();
        Expr zero = Exprs.raise(
                type,
                "INVALID_INDEX_OF_ZERO",
                "The index 0 is invalid. An index shall be either < 0 or > 0 (the first element has index 1).");
        Expr outside = call.name().startsWith("try_")
                ? Exprs.nullOf(type)
                : outOfBounds(array, index, "INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "try_element_at");
        return element(
                call,
                array,
                index,
                "CASE WHEN $1 IS NULL THEN NULL WHEN $2 = 0 THEN $3"
                        + " WHEN abs(CAST($2 AS BIGINT)) > len($1) THEN $4 ELSE $1[$2] END",
                zero,
                outside);
    }

    private static Expr count(Expr array) {
        return Exprs.alsoInJava(sql(INT, "len($1)", array), a -> a.list(0).size());
    }
}
