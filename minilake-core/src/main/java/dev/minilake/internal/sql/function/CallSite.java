package dev.minilake.internal.sql.function;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.plan.Callee;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Expr.Literal;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.internal.sql.types.Casts;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Kind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One call of a function, as its rule sees it. Arguments are counted from 0. */
public final class CallSite {
    private final String name;
    private final String shownName;
    private final List<Argument> arguments;
    private final Modifiers modifiers;
    private final FunctionContext context;
    private final FunctionTable functions;
    private final List<Literal> constants = new ArrayList<>();
    private @Nullable String text;
    private boolean coercedToNullable;

    CallSite(
            String name,
            String shownName,
            List<Argument> arguments,
            Modifiers modifiers,
            FunctionContext context,
            FunctionTable functions) {
        this.name = name;
        this.shownName = shownName;
        this.arguments = arguments;
        this.modifiers = modifiers;
        this.context = context;
        this.functions = functions;
    }

    /** The name that was called, in lower case. */
    public String name() {
        return name;
    }

    public int size() {
        return arguments.size();
    }

    public Argument argument(int index) {
        return arguments.get(index);
    }

    public Expr arg(int index) {
        return arguments.get(index).expr();
    }

    public List<Expr> args() {
        return arguments.stream().map(Argument::expr).toList();
    }

    public DataType type(int index) {
        return arg(index).type();
    }

    public Modifiers modifiers() {
        return modifiers;
    }

    public FunctionContext context() {
        return context;
    }

    public ZoneId zone() {
        return context.zone();
    }

    /** The argument as it is if it has one of these types, or else implicitly cast to the first that it can be. */
    public Expr as(int index, DataType... accepted) {
        DataType type = type(index);
        if (Arrays.asList(accepted).contains(type)) {
            return arg(index);
        }
        for (DataType target : accepted) {
            if (Coercion.isImplicit(type, target)) {
                return cast(arg(index), target);
            }
        }
        throw mismatch(index, Arrays.stream(accepted).map(DataType::toString).collect(Collectors.joining(" or ")));
    }

    /** The argument, which must pass the test with no implicit cast. An untyped NULL becomes {@code ofNull}. */
    public Expr require(int index, Predicate<DataType> test, String expected, DataType ofNull) {
        if (Types.isVoid(type(index))) {
            return cast(arg(index), ofNull);
        }
        if (!test.test(type(index))) {
            throw mismatch(index, expected);
        }
        return arg(index);
    }

    /** The argument, which must have this very type. */
    public Expr exactly(int index, DataType type) {
        return require(index, type::equals, type.toString(), type);
    }

    /** A number of any type. A string or an untyped NULL becomes DOUBLE. */
    public Expr numeric(int index) {
        return Types.isString(type(index))
                ? cast(arg(index), DataType.DOUBLE)
                : require(index, Types::isNumeric, "NUMERIC", DataType.DOUBLE);
    }

    public Expr integral(int index) {
        return require(index, Types::isIntegral, "INTEGRAL", DataType.INT);
    }

    /** An INT, or a narrower integer as one. */
    public Expr smallInteger(int index) {
        return cast(
                require(index, type -> Types.isIntegral(type) && !type.equals(DataType.BIGINT), "INT", DataType.INT),
                DataType.INT);
    }

    public Expr array(int index) {
        return require(index, type -> type.kind() == Kind.ARRAY, "ARRAY", DataType.array(DataType.VOID));
    }

    public Expr map(int index) {
        return require(index, type -> type.kind() == Kind.MAP, "MAP", DataType.map(DataType.VOID, DataType.VOID));
    }

    /** Fails unless values of the type can be compared. */
    public void checkOrderable(DataType type) {
        if (!Types.isOrderable(type)) {
            throw typeError(
                    "INVALID_ORDERING_TYPE", "The `" + name + "` does not support ordering on type \"" + type + "\".");
        }
    }

    /** The values, cast to their least common type. */
    public List<Expr> unify(List<Expr> values) {
        List<DataType> types = values.stream().map(Expr::type).toList();
        DataType common = Coercion.common(types);
        if (common == null) {
            throw typeError(
                    "DATA_DIFF_TYPES", "Input to `" + name + "` should all be the same type, but it's " + types + ".");
        }
        return values.stream().map(value -> cast(value, common)).toList();
    }

    /** An explicit cast, in the session time zone. */
    public Expr cast(Expr value, DataType target) {
        Expr result = Casts.cast(value, target, zone());
        coercedToNullable |= result.nullable() && !value.nullable();
        return result;
    }

    /** After implicit casts, and without lambdas. */
    boolean hasNullableArgument() {
        return coercedToNullable
                || arguments.stream()
                        .anyMatch(argument ->
                                argument.lambda() == null && argument.expr().nullable());
    }

    public boolean isConstant(int index) {
        return Exprs.isConstant(arg(index));
    }

    /** The value of an argument that Spark requires to be constant. */
    public @Nullable Object constant(int index) {
        return constantOf(index, arg(index));
    }

    /** As {@link #constant(int)}, after an implicit cast. */
    public @Nullable Object constant(int index, DataType type) {
        return constantOf(index, as(index, type));
    }

    /** As {@link #constant(int, DataType)}, for an argument that must not be NULL. */
    public Object requiredConstant(int index, DataType type) {
        Object value = constant(index, type);
        if (value == null) {
            throw typeError("UNEXPECTED_NULL", "The " + ordinal(index) + " parameter must not be null.");
        }
        return value;
    }

    private @Nullable Object constantOf(int index, Expr value) {
        if (!Exprs.isConstant(value)) {
            throw typeError(
                    "NON_FOLDABLE_INPUT",
                    "The " + ordinal(index) + " parameter should be a foldable expression; however, got \""
                            + text(index) + "\".");
        }
        Object result = value instanceof Literal literal ? literal.value() : context.evaluate(value);
        constants.add(new Literal(result, value.type()));
        return result;
    }

    /** The number of parameters of a lambda argument. */
    public int lambdaArity(int index) {
        return openLambda(index).arity();
    }

    /** A lambda argument, resolved for parameters of these types. */
    public Expr.Lambda lambda(int index, Typing... parameterTypes) {
        Argument.OpenLambda open = openLambda(index);
        Argument bound = open.bind(List.of(parameterTypes));
        arguments.set(index, new Argument(bound.expr(), bound.text(), null, false, open));
        return (Expr.Lambda) bound.expr();
    }

    private Argument.OpenLambda openLambda(int index) {
        Argument given = argument(index);
        Argument.OpenLambda open = given.lambda();
        return open != null ? open : new PlainBody(given);
    }

    /** Spark takes a plain expression for a lambda that ignores its parameters. */
    private record PlainBody(Argument body) implements Argument.OpenLambda {
        @Override
        public int arity() {
            return 1;
        }

        @Override
        public Argument bind(List<Typing> parameterTypes) {
            List<Expr.Variable> unused = new ArrayList<>();
            parameterTypes.forEach(type -> unused.add(new Expr.Variable("unused" + unused.size(), type)));
            return new Argument(new Expr.Lambda(unused, body.expr()), body.text());
        }
    }

    /** Computed in Java; NULL when any argument is. The body may capture types and constants of this call. */
    public Expr java(DataType result, JavaBody body, Expr... args) {
        return java(result, body, List.of(args));
    }

    public Expr java(DataType result, JavaBody body, List<Expr> args) {
        return Exprs.java(identity(body), result, body, args);
    }

    /** As {@link #java}, but the body also sees NULL arguments. */
    public Expr javaOnNulls(DataType result, JavaBody body, Expr... args) {
        return javaOnNulls(result, body, List.of(args));
    }

    public Expr javaOnNulls(DataType result, JavaBody body, List<Expr> args) {
        return Exprs.javaOnNulls(identity(body), result, body, args);
    }

    /** The name of the built-in function that made a call of Java, if its identity begins with that. */
    public static Optional<String> functionOf(Callee.Java callee) {
        if (callee.identity() instanceof Callee.Drawn drawn) {
            return Optional.of(drawn.function());
        }
        Object first =
                callee.identity() instanceof List<?> parts && !parts.isEmpty() ? parts.get(0) : callee.identity();
        return first instanceof String function ? Optional.of(function) : Optional.empty();
    }

    /** What a body can have captured: its place in the source, the function's name and the constant arguments. */
    private Object identity(JavaBody body) {
        return List.of(
                name,
                body.getClass(),
                modifiers,
                args().stream().filter(Literal.class::isInstance).toList(),
                List.copyOf(constants));
    }

    /**
     * The joined arguments, or {@code failure} where their {@code size} is past the limit. Only a value joined with
     * itself is checked: that doubles it, so a few steps would use up the memory, which DuckDB does not count here.
     */
    public Expr unlessDoubledPast(Expr joined, String size, long limit, Expr failure) {
        List<Expr> varying =
                args().stream().filter(arg -> !(arg instanceof Literal)).toList();
        return new HashSet<>(varying).size() == varying.size()
                ? joined
                : Exprs.exact(
                        joined.type(),
                        "CASE WHEN " + size + "($1) > " + limit + " THEN $2 ELSE $1 END",
                        joined,
                        failure);
    }

    /** Another built-in function or operator, with its own checks and coercions. */
    public Expr invoke(String function, Expr... args) {
        return functions
                .call(function, Arrays.stream(args).map(Argument::of).toList(), context)
                .expr();
    }

    /** Puts another value in an argument's place, under the same name. */
    public void replace(int index, Expr value) {
        arguments.set(index, argument(index).with(value));
    }

    /** Another function on this call's arguments. */
    public Argument forward(String function) {
        return functions.call(function, arguments, context);
    }

    /** Another function on this call's arguments, with NULL in place of its own errors: the {@code try_} form. */
    public Expr attempt(String function) {
        return Exprs.attempt(args(), bound -> {
            List<Argument> rebound = new ArrayList<>();
            bound.forEach(value -> rebound.add(argument(rebound.size()).with(value)));
            return functions.call(function, rebound, context).expr();
        });
    }

    /** An argument as it appears in column names. */
    public String text(int index) {
        return argument(index).text();
    }

    /** The call as it appears in column names. */
    public String text() {
        return Objects.requireNonNullElseGet(
                text,
                () -> arguments.stream()
                        .map(Argument::text)
                        .collect(Collectors.joining(
                                ", ", shownName + (modifiers.distinct() ? "(DISTINCT " : "("), ")")));
    }

    /** Names the result column, where Spark does not call it {@code name(arguments)}. */
    public void showAs(String columnName) {
        text = columnName;
    }

    /** The error for an argument of the wrong type. */
    public SqlError mismatch(int index, String expected) {
        return typeError(
                "UNEXPECTED_INPUT_TYPE",
                "The " + ordinal(index) + " parameter requires the \"" + expected + "\" type, however \"" + text(index)
                        + "\" has the type \"" + type(index) + "\".");
    }

    /** An error of a subclass of DATATYPE_MISMATCH. */
    public SqlError typeError(String subclass, String detail) {
        return SqlError.of(
                "DATATYPE_MISMATCH." + subclass, "Cannot resolve \"%s\" due to data type mismatch: %s", text(), detail);
    }

    /** The error for a number of arguments that {@link Builtin#arity} cannot rule out. */
    public SqlError wrongCount(String expected) {
        return wrongCount(name, expected, size());
    }

    static SqlError wrongCount(String name, String expected, int actual) {
        return SqlError.of(
                "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                "The %s requires %s parameters but the actual number is %d.",
                SqlError.quote(name),
                expected,
                actual);
    }

    private static String ordinal(int index) {
        return index < 3 ? List.of("first", "second", "third").get(index) : (index + 1) + "th";
    }
}
