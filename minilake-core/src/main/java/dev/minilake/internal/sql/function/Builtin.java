package dev.minilake.internal.sql.function;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.internal.sql.plan.Lets;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A row in a family's table of functions: a signature, then one of {@link #sql}, {@link #java} and {@link #rule}.
 *
 * <pre>{@code
 * function("ascii", STRING).sql(INT, "ascii($1)"),
 * function("lpad", STRING, INT, STRING).defaults(literal(" ")).java(STRING, a -> pad(a.string(0), ...)),
 * function("round").arity(1, 2).rule(Rounding::round),
 * unsupported("http_request", "statements do not reach the network"),
 * }</pre>
 *
 * <p>A row is changed only while its table is built.
 */
public final class Builtin {
    /** No limit on the number of arguments. */
    public static final int MANY = Integer.MAX_VALUE;

    /** Where a function may stand. */
    public enum Kind {
        SCALAR,
        AGGREGATE,
        WINDOW,
        GENERATOR
    }

    /** When Spark reckons that a result can be NULL. */
    private enum Nulls {
        WITH_AN_ARGUMENT,
        ALWAYS,
        NEVER,
        AS_BUILT
    }

    /** Syntax that only some functions take. */
    public enum Clause {
        IGNORE_NULLS,
        WITHIN_GROUP,
        TIME_LITERAL,
        LAMBDA
    }

    private final List<String> names = new ArrayList<>();
    private final List<DataType> parameterTypes;
    private final Set<Clause> clauses = EnumSet.noneOf(Clause.class);
    private Kind kind = Kind.SCALAR;
    private Nulls nulls = Nulls.WITH_AN_ARGUMENT;
    private Consumer<CallSite> checks = call -> {};
    private int fewest;
    private int most;
    private List<Expr> defaults = List.of();
    private List<String> parameterNames = List.of();
    private @Nullable String shownName;
    private @Nullable String refusal;
    private Function<CallSite, Expr> rule = call -> {
        throw new IllegalStateException(call.name() + " has no rule");
    };

    private Builtin(String name, List<DataType> parameterTypes) {
        this.names.add(name);
        this.parameterTypes = parameterTypes;
        this.fewest = parameterTypes.size();
        this.most = fewest;
    }

    /** A function whose arguments are implicitly cast to these types; further ones to the last of them. */
    public static Builtin function(String name, DataType... parameterTypes) {
        return new Builtin(name, List.of(parameterTypes));
    }

    /** A function of Databricks that MiniLake refuses; {@code reason} completes "because ...". */
    public static Builtin unsupported(String name, String reason) {
        Builtin row = function(name).arity(0, MANY);
        row.refusal = reason;
        return row.rule(call -> {
            throw SqlError.unsupported("the function " + SqlError.quote(call.name()) + ", because " + reason);
        });
    }

    /** Other names for the same function. Result columns show the name that was called. */
    public Builtin alias(String... others) {
        names.addAll(List.of(others));
        return this;
    }

    public Builtin arity(int count) {
        return arity(count, count);
    }

    public Builtin arity(int atLeast, int atMost) {
        fewest = atLeast;
        most = atMost;
        return this;
    }

    /** Values for the last parameters. As in Spark, they show in column names. Call this after {@link #arity}. */
    public Builtin defaults(Expr... values) {
        defaults = List.of(values);
        fewest = Math.min(fewest, most - values.length);
        return this;
    }

    /** Lets callers write {@code name => value}. */
    public Builtin parameters(String... all) {
        parameterNames = List.of(all);
        return this;
    }

    /** The name that result columns show, whichever was called. See also {@link CallSite#showAs}. */
    public Builtin shownAs(String name) {
        shownName = name;
        return this;
    }

    public Builtin kind(Kind value) {
        kind = value;
        nulls = value == Kind.GENERATOR ? Nulls.AS_BUILT : Nulls.ALWAYS;
        return this;
    }

    /** The result can be NULL even if no argument can, as that of any aggregate and any {@code try_} function. */
    public Builtin nullable() {
        nulls = Nulls.ALWAYS;
        return this;
    }

    public Builtin neverNull() {
        nulls = Nulls.NEVER;
        return this;
    }

    /** The expression that the rule builds says whether it can be NULL. */
    public Builtin nullableAsBuilt() {
        nulls = Nulls.AS_BUILT;
        return this;
    }

    /** The arguments at these positions get no implicit cast. */
    public Builtin withoutCast(DataType type, int... positions) {
        return checking(positions, (call, position) -> call.exactly(position, type));
    }

    /** The arguments at these positions cannot be an untyped NULL. */
    public Builtin typed(int... positions) {
        return checking(positions, (call, position) -> {
            if (Types.isVoid(call.type(position))) {
                throw call.mismatch(position, "not VOID");
            }
        });
    }

    private Builtin checking(int[] positions, ObjIntConsumer<CallSite> check) {
        checks = checks.andThen(call -> IntStream.of(positions)
                .filter(position -> position < call.size())
                .forEach(position -> check.accept(call, position)));
        return this;
    }

    public Builtin takes(Clause clause) {
        clauses.add(clause);
        return this;
    }

    /** Rendered as a DuckDB template; see {@link Exprs#sql}. */
    public Builtin sql(DataType result, String template) {
        return rule(call -> Exprs.sql(result, template, call.args()));
    }

    /** As {@link #sql(DataType, String)}, with a body for small queries; see {@link Exprs#alsoInJava}. */
    public Builtin sql(DataType result, String template, JavaBody same) {
        return rule(call -> Exprs.alsoInJava(Exprs.sql(result, template, call.args()), same));
    }

    /** Computed in Java; NULL when any argument is. */
    public Builtin java(DataType result, JavaBody body) {
        return rule(call -> call.java(result, body, call.args()));
    }

    /** Checks and coerces the arguments, and builds the expression. */
    public Builtin rule(Function<CallSite, Expr> binder) {
        rule = binder;
        return this;
    }

    public List<String> names() {
        return List.copyOf(names);
    }

    public Kind kind() {
        return kind;
    }

    public boolean accepts(Clause clause) {
        return clauses.contains(clause);
    }

    /** Why MiniLake refuses the function, or null when it runs it. */
    public @Nullable String refusal() {
        return refusal;
    }

    public List<String> parameterNames() {
        return parameterNames;
    }

    /** The default of the parameter at {@code index}, if it has one. */
    public @Nullable Expr defaultAt(int index) {
        int offset = defaults.isEmpty() ? -1 : index - (most - defaults.size());
        return offset >= 0 && offset < defaults.size() ? defaults.get(offset) : null;
    }

    /** Checks a call to this function and builds its expression. */
    public Argument bind(
            String name, List<Argument> given, Modifiers modifiers, FunctionContext context, FunctionTable functions) {
        if (given.size() < fewest || given.size() > most) {
            String range = most == MANY ? "at least " + fewest : fewest == most ? "" + most : fewest + " to " + most;
            throw CallSite.wrongCount(name, range, given.size());
        }
        List<Argument> arguments = new ArrayList<>(given);
        for (Expr value = defaultAt(arguments.size()); value != null; value = defaultAt(arguments.size())) {
            arguments.add(Argument.of(value));
        }
        if (refusal == null && !accepts(Clause.LAMBDA) && given.stream().anyMatch(a -> a.lambda() != null)) {
            throw SqlError.of(
                    "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
                    "A lambda function should only be used in a higher order function, and %s is not one.",
                    SqlError.quote(name));
        }
        CallSite call =
                new CallSite(name, shownName == null ? name : shownName, arguments, modifiers, context, functions);
        checks.accept(call);
        for (int i = 0; i < arguments.size() && !parameterTypes.isEmpty(); i++) {
            Expr coerced = call.as(i, parameterTypes.get(Math.min(i, parameterTypes.size() - 1)));
            arguments.set(i, arguments.get(i).with(coerced));
        }
        Expr result = functions.build(call, rule);
        // The arguments of an aggregate are computed for each row, and its result for a group.
        boolean perRow = kind == Kind.SCALAR || kind == Kind.GENERATOR;
        Expr shared = perRow ? Lets.of(call.args(), result) : result;
        boolean nullable = switch (name.startsWith("try_") && nulls != Nulls.AS_BUILT ? Nulls.ALWAYS : nulls) {
            case WITH_AN_ARGUMENT -> call.hasNullableArgument();
            case ALWAYS -> true;
            case NEVER -> false;
            case AS_BUILT -> result.nullable();
        };
        return new Argument(shared.withNullable(nullable), call.text());
    }
}
