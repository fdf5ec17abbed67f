package dev.minilake.internal.sql.analyzer;

import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.sql.DataType.BOOLEAN;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.sql.ast.Window;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.Modifiers;
import dev.minilake.internal.sql.function.all.Builtins;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves function calls, with the clauses that aggregates take. */
final class Calls {
    private final Expressions expressions;
    private final Surroundings context;

    Calls(Expressions expressions) {
        this.expressions = expressions;
        this.context = expressions.context();
    }

    /**
     * The built-in function of that name, which may be qualified by {@code system.builtin}. Those that only DataFrames
     * have are in {@code system.dataframe}.
     */
    static @Nullable Builtin builtin(List<String> name) {
        String qualifier = String.join(".", name.subList(0, name.size() - 1)).toLowerCase(Locale.ROOT);
        String last = name.get(name.size() - 1);
        if (qualifier.equals("system.dataframe")) {
            return Builtins.ALL.find("dataframe " + last);
        }
        boolean reachable = (!last.contains(" ") || last.endsWith(" unknown"))
                && Set.of("", "builtin", "system.builtin").contains(qualifier);
        return reachable ? Builtins.ALL.find(last) : null;
    }

    Argument resolve(Expression.Call node) {
        List<String> name = context.name(node.name());
        UserFunction own = context.environment().userFunction(name);
        if (own instanceof UserFunction.Scalar scalar) {
            return new UserCalls(expressions, scalar).resolve(node);
        }
        Builtin function = builtin(name);
        Argument measure = MetricViews.isMeasureCall(name) ? MetricViews.measure(expressions.names(), node) : null;
        if (measure != null) {
            return measure;
        } else if (function == null) {
            if (own != null) {
                throw Routines.notScalar(List.of(own.name()));
            }
            Environment.Routine routine = context.environment().routine(name);
            if (routine == null && name.size() == 1 && name.get(0).matches("(?i)(h3|st)_\\w+")) {
                throw SqlError.unsupported("geospatial functions, such as " + SqlError.quote(name));
            } else if (routine == null) {
                throw SqlError.of(
                        "UNRESOLVED_ROUTINE",
                        "Cannot resolve routine %s on search path [`system`.`builtin`, `system`.`session`, %s].",
                        SqlError.quote(name),
                        SqlError.quote(List.of(
                                context.environment().currentCatalog(),
                                context.environment().currentSchema())));
            }
            checkClauses(node, routine.name().get(routine.name().size() - 1), null);
            return new Routines(expressions).scalar(routine, node.arguments());
        }
        String called = name.get(name.size() - 1).toLowerCase(Locale.ROOT);
        if ("input_file_name".equals(called)
                && node.arguments().isEmpty()
                && context.environment().isOutsideUnityCatalog()) {
            return inputFileName(node);
        } else if (function.refusal() != null) {
            return context.call(called);
        }
        checkClauses(node, called, function);
        if (function.kind() == Builtin.Kind.AGGREGATE || function.kind() == Builtin.Kind.WINDOW) {
            return aggregate(node, called, function);
        }
        Expr.Column partition = expressions.names().partition();
        if ("spark_partition_id".equals(called)) {
            new Partitions(context).read(partition);
        }
        List<Argument> arguments = arguments(expressions, node, called, function);
        Argument bound = function.bind(
                called,
                arguments,
                partition == null ? Modifiers.NONE : Modifiers.in(partition),
                context.environment(),
                Builtins.ALL);
        SelectPlan select = expressions.names().select();
        if (!TimeWindowColumns.hasMetadata(called)) {
            return Lineage.computed(bound);
        }
        Doc metadata = TimeWindowColumns.metadata(context, called, arguments.get(0));
        if (select != null && TimeWindowColumns.isWindow(called)) {
            return select.timeWindows().column(called, bound, metadata);
        }
        Expr value = select != null && expressions.names().first() == Names.Lookup.NONE
                ? select.timeWindows().beforeGrouping(bound.expr())
                : bound.expr();
        return new Argument(value, bound.text(), bound.text(), false, null, metadata);
    }

    private Argument inputFileName(Expression.Call node) {
        try {
            Expression path = new Expression.Column(Name.of(List.of("_metadata", "file_path"), node.position()));
            return new Argument(expressions.resolve(path).expr(), "input_file_name()");
        } catch (SqlError e) {
            throw SqlError.unsupported(
                    "input_file_name() other than on one source of files; call it before a view or a join");
        }
    }

    static void checkClauses(Expression.Call node, String name, @Nullable Builtin function) {
        Builtin.Kind kind = function == null ? Builtin.Kind.SCALAR : function.kind();
        String refused = null;
        if (kind != Builtin.Kind.AGGREGATE && (node.distinct() || node.filter() != null)) {
            refused = node.distinct() ? "DISTINCT" : "FILTER CLAUSE";
        } else if (Boolean.TRUE.equals(node.ignoreNulls())
                && (function == null || !function.accepts(Builtin.Clause.IGNORE_NULLS))) {
            refused = "IGNORE NULLS";
        } else if (!node.withinGroup().isEmpty()
                && (function == null || !function.accepts(Builtin.Clause.WITHIN_GROUP))) {
            refused = "WITHIN GROUP (ORDER BY ...)";
        }
        if (refused != null) {
            throw SqlError.of(
                    "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
                    "The function %s does not support %s.",
                    SqlError.quote(name),
                    refused);
        } else if (node.over() == null && kind == Builtin.Kind.WINDOW) {
            throw SqlError.of(
                    "WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE",
                    "Window function %s requires an OVER clause.",
                    SqlError.quote(name));
        } else if (node.over() != null && (kind == Builtin.Kind.SCALAR || kind == Builtin.Kind.GENERATOR)) {
            throw SqlError.of(
                    "UNSUPPORTED_EXPR_FOR_WINDOW",
                    "The function %s is not supported within a window function.",
                    SqlError.quote(name));
        } else if (node.over() != null && node.filter() != null) {
            throw SqlError.of("UNSUPPORTED_EXPR_FOR_WINDOW", "An aggregate over a window cannot have a FILTER clause.");
        } else if (node.over() != null && node.distinct()) {
            throw SqlError.of("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "Distinct window functions are not supported.");
        }
    }

    private static List<Argument> arguments(Expressions resolver, Expression.Call node, String name, Builtin function) {
        List<Expression> written = function.accepts(Builtin.Clause.TIME_LITERAL)
                ? node.arguments().stream().map(TimeLiterals::argument).toList()
                : name.equals("struct")
                        ? node.arguments().stream().map(Calls::namedByField).toList()
                        : node.arguments();
        if (name.equals("count")
                && written.size() == 1
                && written.get(0) instanceof Expression.Star star
                && !node.distinct()
                // Spark's parser makes count(*) into count(1), but a DataFrame's star is left to the analyzer.
                && !(resolver.names().starless() != null && star.position().line() == Position.NONE.line())) {
            if (!star.qualifier().isEmpty()) {
                throw SqlError.of(
                        "INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT",
                        "count(table.*) is not allowed. Use count(*).");
            }
            return List.of(Argument.of(literal(1)));
        }
        return new NamedArguments(resolver, written).arrange(name, function.parameterNames(), index -> {
            Expr value = function.defaultAt(index);
            return value == null ? null : Argument.of(value);
        });
    }

    /** In a struct, a field that is read by its name keeps it. */
    private static Expression namedByField(Expression node) {
        Object name = node instanceof Expression.FieldAccess access
                ? access.name()
                : node instanceof Expression.Subscript subscript && subscript.index() instanceof Expression.Literal key
                        ? key.value()
                        : null;
        return name instanceof String field
                ? new Applied(
                        List.of(node),
                        value -> new Argument(
                                value.get(0).expr(),
                                value.get(0).text(),
                                field,
                                false,
                                null,
                                value.get(0).metadata()))
                : node;
    }

    static void refuseGenerators(List<Argument> arguments) {
        for (Argument argument : arguments) {
            if (argument.expr() instanceof Expr.Generator) {
                throw SqlError.of(
                        "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS",
                        "The generator \"%s\" cannot be nested in an expression.",
                        argument.text());
            }
        }
    }

    private Argument aggregate(Expression.Call node, String name, Builtin function) {
        Window over = node.over();
        Outer outer = context.outer();
        List<Expr.Column> outerBefore = outer == null ? List.of() : outer.columns();
        Expressions inner = new Expressions(context, expressions.names().inside(over != null));
        int partitionReads = context.analysis().partitionReads;
        List<Argument> arguments = arguments(inner, node, name, function).stream()
                .map(argument -> over == null ? argument : inner.beforeWindow(argument))
                .toList();
        if (over == null && context.analysis().partitionReads > partitionReads) {
            throw notDeterministic("SPARK_PARTITION_ID()");
        }
        List<Argument> sorted = node.withinGroup().stream()
                .map(item -> inner.resolve(item.expression()))
                .toList();
        Expression filterSyntax = node.filter();
        Argument filter = filterSyntax == null ? null : inner.resolve(filterSyntax);
        checkInputs(Stream.concat(arguments.stream(), sorted.stream()).toList(), filter, over != null);

        List<SortKey> order = new ArrayList<>();
        StringJoiner orderText = new StringJoiner(", ", " WITHIN GROUP (ORDER BY ", ")").setEmptyValue("");
        for (SortItem item : node.withinGroup()) {
            Argument key = sorted.get(order.size());
            order.add(new SortKey(key.expr(), item.ascending(), item.nullsFirst()));
            // Spark's name for mode() shows the opposite direction.
            boolean descending = item.ascending() == name.equals("mode");
            orderText.add(name.endsWith("agg") ? Windows.text(key, item) : key.text() + (descending ? " DESC" : ""));
        }
        Modifiers modifiers = new Modifiers(node.distinct(), node.ignoreNulls(), order);
        Argument bound = function.bind(name, arguments, modifiers, context.environment(), Builtins.ALL);
        Argument result = new Argument(bound.expr(), bound.text() + orderText);
        if (filter != null) {
            result = new Argument(
                    filtered(guarded(result.expr(), filter.expr()), filter.expr()),
                    result.text() + " FILTER (WHERE " + filter.text() + ")");
        }
        if (over != null) {
            return new Windows(inner, over).apply(result, name, function.kind() == Builtin.Kind.WINDOW);
        }
        if (outer != null && outer.owns(result.expr())) {
            return result.with(outer.liftAggregate(result.expr(), result.text(), outerBefore));
        } else if (Correlations.readsOuter(context, result.expr())) {
            throw Correlations.mixed(result.text());
        }
        return result;
    }

    /** A function may be made of several of DuckDB's aggregates. */
    static Expr filtered(Expr function, Expr condition) {
        return function.rewrite(part -> part instanceof Expr.Aggregate aggregate ? aggregate.where(condition) : null);
    }

    /** DuckDB computes an aggregate's arguments for every row, and would fail on those that the filter leaves out. */
    static Expr guarded(Expr function, Expr condition) {
        return function.rewrite(
                part -> part instanceof Expr.Aggregate ? part.mapChildren(input -> onlyWhere(condition, input)) : null);
    }

    private static Expr onlyWhere(Expr condition, Expr input) {
        return input instanceof Expr.Column || input instanceof Expr.Literal
                ? input
                : Exprs.when(condition, input, Exprs.nullOf(input.type()));
    }

    static void checkInputs(List<Argument> inputs, @Nullable Argument filter, boolean windowed) {
        for (Argument input : inputs) {
            if (!windowed && input.expr().contains(Expr.Aggregate.class)) {
                throw SqlError.of(
                        "NESTED_AGGREGATE_FUNCTION",
                        "An aggregate function is not allowed in the argument of another.");
            } else if (!windowed && input.expr().contains(Expr.Window.class)) {
                throw SqlError.of(
                        "UNSUPPORTED_EXPR_FOR_OPERATOR",
                        "A window function is not allowed inside an aggregate function.");
            } else if (!windowed && Exprs.isRandom(input.expr())) {
                throw notDeterministic(input.text());
            }
        }
        if (filter == null) {
            return;
        }
        String fault = !filter.type().equals(BOOLEAN)
                ? "NOT_BOOLEAN"
                : filter.expr().contains(Expr.Aggregate.class)
                        ? "CONTAINS_AGGREGATE"
                        : filter.expr().contains(Expr.Window.class)
                                ? "CONTAINS_WINDOW_FUNCTION"
                                : Exprs.isRandom(filter.expr()) ? "NON_DETERMINISTIC" : null;
        if (fault != null) {
            throw SqlError.of(
                    "INVALID_AGGREGATE_FILTER." + fault,
                    "The FILTER expression \"%s\" in an aggregate function is invalid.",
                    filter.text());
        }
    }

    private static SqlError notDeterministic(String argument) {
        return SqlError.of(
                "AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION",
                "Non-deterministic expression \"%s\" cannot be the argument of an aggregate.",
                argument);
    }
}
