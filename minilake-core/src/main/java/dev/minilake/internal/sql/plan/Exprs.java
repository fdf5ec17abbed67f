package dev.minilake.internal.sql.plan;

import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.STRING;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.plan.Expr.Lambda;
import dev.minilake.internal.sql.plan.Expr.Literal;
import dev.minilake.internal.sql.plan.Expr.Variable;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds expressions. Nothing here coerces: arguments already have the types that the operation needs. */
public final class Exprs {
    public static final Literal TRUE = new Literal(true, BOOLEAN);
    public static final Literal FALSE = new Literal(false, BOOLEAN);
    private static final int LARGEST_FOLDED = 16_384;

    private Exprs() {}

    public static Literal literal(@Nullable Object value, DataType type) {
        return new Literal(Values.fit(value, type), type);
    }

    public static Literal literal(String value) {
        return new Literal(value, STRING);
    }

    public static Literal literal(int value) {
        return new Literal(value, DataType.INT);
    }

    public static Literal literal(long value) {
        return new Literal(value, DataType.BIGINT);
    }

    public static Literal nullOf(DataType type) {
        return new Literal(null, type);
    }

    /** A call that can be NULL if an argument can. */
    public static Expr.Call call(Callee callee, DataType type, List<Expr> args) {
        return new Expr.Call(callee, args, new Typing(type, anyNullable(args)));
    }

    /** The typing of a value that is any one of these, which have one shape. */
    public static Typing anyOf(List<? extends Expr> values) {
        DataType type = values.get(0).type();
        for (Expr value : values) {
            type = Types.merged(type, value.type(), Boolean::logicalOr);
        }
        return new Typing(type, anyNullable(values));
    }

    public static boolean anyNullable(List<? extends Expr> values) {
        for (Expr value : values) {
            if (value.nullable()) {
                return true;
            }
        }
        return false;
    }

    /**
     * DuckDB SQL (see {@link Callee.Native}), cast to {@code type} by DuckDB's rules. An argument may be used many
     * times.
     */
    public static Expr sql(DataType type, String template, Expr... args) {
        return sql(type, template, List.of(args));
    }

    public static Expr sql(DataType type, String template, List<Expr> args) {
        return type.equals(BOOLEAN)
                ? exact(type, template, args)
                : call(new Callee.Native("CAST(" + template + " AS $T)", true), type, args);
    }

    /** DuckDB SQL that is known to have {@code type} already. */
    public static Expr exact(DataType type, String template, Expr... args) {
        return exact(type, template, List.of(args));
    }

    public static Expr exact(DataType type, String template, List<Expr> args) {
        return call(new Callee.Native("(" + template + ")", true), type, args);
    }

    /**
     * A call that {@link #sql} or {@link #exact} has built, which a small query may compute with {@code body} instead.
     * It is NULL when any argument is.
     */
    public static Expr alsoInJava(Expr call, JavaBody body) {
        return alsoInJavaOnNulls(call, row -> row.anyNull() ? null : body.apply(row));
    }

    /** As {@link #alsoInJava}, for a body that also sees NULL arguments. */
    public static Expr alsoInJavaOnNulls(Expr call, JavaBody body) {
        String spelling = ((Callee.Native) ((Expr.Call) call).callee()).spelling();
        return new Expr.Call(new Callee.Native(spelling, true, body), call.children(), call.typing());
    }

    /** The value of an aggregate in its own type, since DuckDB's may be wider. */
    public static Expr narrowed(Expr aggregate) {
        return alsoInJava(sql(aggregate.type(), "$1", aggregate), row -> row.get(0));
    }

    /** DuckDB SQL that gives another value on each row, such as {@code random()}. */
    public static Expr volatileSql(DataType type, String template, Expr... args) {
        return call(new Callee.Native("CAST(" + template + " AS $T)", false), type, List.of(args));
    }

    /**
     * A Java function that is NULL when any argument is. {@code identity} must differ between bodies that compute
     * different things from the same arguments.
     */
    public static Expr java(Object identity, DataType type, JavaBody body, List<Expr> args) {
        return javaOnNulls(identity, type, row -> row.anyNull() ? null : body.apply(row), args);
    }

    /** A Java function that also sees NULL arguments. On literals it is computed at once. */
    public static Expr javaOnNulls(Object identity, DataType type, JavaBody body, List<Expr> args) {
        Callee.Java function = new Callee.Java(identity, checked(body, type), true);
        return fold(call(function, type, args), function.body());
    }

    /** A Java function that sees NULL arguments, and is called anew for each row. */
    public static Expr volatileJava(Object identity, DataType type, JavaBody body, List<Expr> args) {
        return call(new Callee.Java(identity, checked(body, type), false), type, args);
    }

    /** A {@link #volatileJava} call that {@link #restarted} can repeat. */
    public static Expr drawn(Callee.Drawn values, DataType type, List<Expr> args) {
        return volatileJava(values, type, values.start().get(), args);
    }

    /** A {@link #drawn} call that gives its values from the first, and leaves those of this one alone. */
    public static Expr restarted(Expr part) {
        return part instanceof Expr.Call call
                        && call.callee() instanceof Callee.Java java
                        && java.identity() instanceof Callee.Drawn values
                ? drawn(values, call.type(), call.args()).with(call.typing())
                : part;
    }

    private static JavaBody checked(JavaBody body, DataType type) {
        return row -> {
            try {
                return Values.fit(body.apply(row), type);
            } catch (ArithmeticException e) {
                throw SqlError.of("ARITHMETIC_OVERFLOW", "%s.", e.getMessage());
            } catch (DateTimeException e) {
                throw SqlError.of("DATETIME_OVERFLOW", "Datetime operation overflow: %s.", e.getMessage());
            }
        };
    }

    private static Expr fold(Expr.Call call, JavaBody body) {
        @Nullable Object[] values = new Object[call.args().size()];
        for (int i = 0; i < values.length; i++) {
            if (!(call.args().get(i) instanceof Literal literal)) {
                return call;
            }
            values[i] = literal.value();
        }
        try {
            Object value = body.apply(new Args(values));
            return Values.size(value) > LARGEST_FOLDED
                    ? call
                    : new Literal(value, new Typing(call.type(), call.nullable() || value == null));
        } catch (SqlError e) {
            // It fails only if a row reaches it: CASE WHEN false THEN CAST('x' AS INT) END is NULL.
            return call;
        }
    }

    /** Fails the statement when a row reaches it. {@code type} is that of the branch it stands in. */
    public static Expr raise(DataType type, String errorClass, String message) {
        return raise(type, errorClass, literal(message));
    }

    public static Expr raise(DataType type, SqlError error) {
        return raise(type, error.errorClass().orElseThrow(), error.detail());
    }

    /** As {@link #raise(DataType, String, String)}, with a message joined from values of the row. */
    public static Expr raise(DataType type, String errorClass, Expr... message) {
        return call(
                        Operator.RAISE,
                        type,
                        Stream.concat(Stream.of(literal(errorClass)), Stream.of(message))
                                .toList())
                .withNullable(false);
    }

    /** NULL where {@code operation} fails, as in {@code try_add}. Failures of the operands themselves still count. */
    public static Expr attempt(List<Expr> operands, Function<List<Expr>, Expr> operation) {
        return Lets.first(operands, bound -> {
                    Expr body = operation.apply(bound);
                    if (body instanceof Expr.Call call
                            && call.callee() instanceof Callee.Java function
                            && call.args().stream().allMatch(a -> a instanceof Literal || bound.contains(a))) {
                        return javaOnNulls(
                                List.of("try", function.identity()), call.type(), orNull(function.body()), call.args());
                    }
                    return body instanceof Literal ? body : call(Operator.TRY, body.type(), List.of(body));
                })
                .withNullable(true);
    }

    /** The body, with NULL in place of its errors. */
    public static JavaBody orNull(JavaBody body) {
        return row -> {
            try {
                return body.apply(row);
            } catch (SqlError | ArithmeticException | DateTimeException e) {
                return null;
            }
        };
    }

    /** A struct of the given type. */
    public static Expr struct(DataType type, List<Expr> fields) {
        if (fields.stream().allMatch(Literal.class::isInstance)) {
            return new Literal(
                    fields.stream().map(field -> ((Literal) field).value()).toList(), type);
        }
        return call(Operator.STRUCT, type, fields).withNullable(false);
    }

    /** A struct whose field names do not matter. */
    public static Expr tuple(List<Expr> values) {
        List<Field> fields = new ArrayList<>();
        values.forEach(value -> fields.add(value.typing().named("f" + fields.size())));
        return struct(DataType.struct(fields), values);
    }

    public static Expr array(DataType elementType, List<Expr> elements) {
        DataType type = DataType.array(
                elements.isEmpty() ? elementType : anyOf(elements).type(), anyNullable(elements));
        if (elements.stream().allMatch(Literal.class::isInstance)) {
            return new Literal(
                    elements.stream()
                            .map(element -> ((Literal) element).value())
                            .toList(),
                    type);
        }
        return call(Operator.ARRAY, type, elements).withNullable(false);
    }

    /** A struct's field, counted from 0. */
    public static Expr field(Expr struct, int index) {
        Field field = struct.type().fields().get(index);
        Typing typing = new Typing(field.type(), struct.nullable() || field.nullable());
        if (struct instanceof Literal literal) {
            return new Literal(literal.value() instanceof List<?> values ? values.get(index) : null, typing);
        }

        return new Expr.Call(Operator.FIELD, List.of(struct, literal(index)), typing);
    }

    public static List<Expr> fields(Expr struct) {
        List<Expr> fields = new ArrayList<>();
        for (int i = 0; i < struct.type().fields().size(); i++) {
            fields.add(field(struct, i));
        }
        return fields;
    }

    /** Maps an array's elements. {@code change} must use nothing but the element. */
    public static Expr transform(Expr array, UnaryOperator<Expr> change) {
        Variable element = new Variable("e", Typing.ofElement(array.type()));
        Expr body = change.apply(element);
        return body.equals(element)
                ? array
                : sql(
                                DataType.array(body.type(), body.nullable()),
                                "list_transform($1, $2)",
                                array,
                                new Lambda(List.of(element), body))
                        .withNullable(array.nullable());
    }

    /** A map as an array of structs with the fields {@code key} and {@code value}. */
    public static Expr entries(Expr map) {
        return exact(DataType.array(entryType(map.type()), false), "map_entries($1)", map);
    }

    /** The struct that stands for one entry of a map. */
    public static DataType entryType(DataType map) {
        return DataType.struct(List.of(
                new Field("key", map.keyType(), false, null),
                new Field("value", map.valueType(), map.containsNull(), null)));
    }

    /** The reverse of {@link #entries}, for any struct of two fields. */
    public static Expr fromEntries(Expr entries) {
        List<Field> fields = entries.type().elementType().fields();
        return sql(
                DataType.map(
                        fields.get(0).type(),
                        fields.get(1).type(),
                        fields.get(1).nullable()),
                "map_from_entries($1)",
                entries);
    }

    /** {@code result}, or NULL where {@code source} is. */
    public static Expr unlessNull(Expr source, Expr result) {
        if (source instanceof Literal literal) {
            return literal.value() == null ? nullOf(result.type()) : result;
        }
        return when(isNotNull(source), result, nullOf(result.type()))
                .withNullable(source.nullable() || result.nullable());
    }

    public static Expr when(Expr condition, Expr then, Expr otherwise) {
        return cases(List.of(condition), List.of(then), otherwise);
    }

    /** CASE, whose results have one type. */
    public static Expr cases(List<Expr> conditions, List<Expr> results, Expr otherwise) {
        List<Expr> outcomes = new ArrayList<>(results);
        outcomes.add(otherwise);
        return new Expr.Case(conditions, results, otherwise, anyOf(outcomes));
    }

    public static Expr coalesce(List<Expr> values) {
        return values.size() == 1
                ? values.get(0)
                : call(Operator.COALESCE, anyOf(values).type(), values)
                        .withNullable(values.stream().allMatch(Expr::nullable));
    }

    public static Expr and(List<Expr> conditions) {
        return conditions.isEmpty() ? TRUE : joined(Operator.AND, conditions);
    }

    public static Expr or(List<Expr> conditions) {
        return conditions.isEmpty() ? FALSE : joined(Operator.OR, conditions);
    }

    public static Expr joined(Operator connective, List<Expr> conditions) {
        return conditions.size() == 1 ? conditions.get(0) : call(connective, BOOLEAN, conditions);
    }

    /** A comparison of two values of one type, in DuckDB's order. */
    public static Expr compare(Operator comparison, Expr left, Expr right) {
        Expr result = call(comparison, BOOLEAN, List.of(left, right));
        return comparison == Operator.SAME ? result.withNullable(false) : result;
    }

    public static Expr not(Expr condition) {
        return call(Operator.NOT, BOOLEAN, List.of(condition));
    }

    public static Expr isTrue(Expr condition) {
        return test(Operator.IS_TRUE, condition);
    }

    public static Expr isNull(Expr value) {
        return test(Operator.IS_NULL, value);
    }

    public static Expr isNotNull(Expr value) {
        return test(Operator.IS_NOT_NULL, value);
    }

    private static Expr test(Operator test, Expr value) {
        return new Expr.Call(test, List.of(value), new Typing(BOOLEAN, false));
    }

    /** Whether some row could make the expression fail, other than by overflow. */
    public static boolean mayFail(Expr expr) {
        return expr.contains(Exprs::mayItselfFail);
    }

    /** As {@link #mayFail}, whatever its operands do. */
    public static boolean mayItselfFail(Expr part) {
        return part.is(Operator.RAISE)
                || (part instanceof Expr.Call call && call.callee() instanceof Callee.Java)
                || (part instanceof Expr.Cast cast && !cast.lenient() && !cast.total());
    }

    /** The terms of a condition that must all be true. */
    public static List<Expr> terms(Expr condition) {
        return condition.is(Operator.AND) || condition.is(Operator.AND_THEN)
                ? condition.children().stream()
                        .flatMap(term -> terms(term).stream())
                        .toList()
                : List.of(condition);
    }

    public static boolean isDeterministic(Expr expr) {
        return !expr.contains(
                part -> part instanceof Expr.Call call && !call.callee().deterministic());
    }

    /** Whether Spark counts the expression as non-deterministic, and so bars it from some clauses. */
    public static boolean isRandom(Expr expr) {
        return expr.contains(part -> part instanceof Expr.Call call
                && !call.callee().deterministic()
                && !(call.callee() instanceof Callee.Java java && java.identity() instanceof Callee.Asked));
    }

    /** Whether the expression has one value for the whole statement, and can be computed without reading a table. */
    public static boolean isConstant(Expr expr) {
        return isClosed(expr, List.of()) && isDeterministic(expr);
    }

    private static boolean isClosed(Expr expr, List<Variable> bound) {
        if (expr instanceof Lambda lambda) {
            return isClosed(lambda.body(), bound, lambda.parameters());
        } else if (expr instanceof Expr.Let let) {
            return areClosed(let.values(), bound) && isClosed(let.body(), bound, let.variables());
        } else if (expr instanceof Expr.Call || expr instanceof Expr.Cast || expr instanceof Expr.Case) {
            return areClosed(expr.children(), bound);
        }
        return expr instanceof Literal || bound.contains(expr);
    }

    private static boolean isClosed(Expr body, List<Variable> outer, List<Variable> inner) {
        return isClosed(body, Stream.concat(outer.stream(), inner.stream()).toList());
    }

    private static boolean areClosed(List<Expr> parts, List<Variable> bound) {
        for (Expr part : parts) {
            if (!isClosed(part, bound)) {
                return false;
            }
        }
        return true;
    }
}
