package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Lets;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Expands calls of SQL functions in place. */
final class Routines {
    /** Finds a function's parameters. */
    interface Parameters extends Names.Lookup {}

    private final Expressions caller;

    Routines(Expressions caller) {
        this.caller = caller;
    }

    Argument scalar(Environment.Routine routine, List<Expression> written) {
        if (routine.table()) {
            throw notScalar(routine.name());
        }
        List<Argument> arguments = arguments(routine, written);
        List<Expr> values = arguments.stream().map(Argument::expr).toList();
        // A parameter has one value, however often the body reads it.
        Expr result = Lets.of(values, scalarBody(routine, values));
        String text = arguments.stream().map(Argument::text).collect(Collectors.joining(", ", "(", ")"));
        return new Argument(result, String.join(".", routine.name()) + text);
    }

    AnalyzedQuery table(Environment.Routine routine, List<Expression> written) {
        if (!routine.table()) {
            throw notTable(routine.name());
        }
        return tableBody(
                routine,
                arguments(routine, written).stream().map(Argument::expr).toList());
    }

    static SqlError notScalar(List<String> name) {
        return SqlError.of(
                "NOT_A_SCALAR_FUNCTION", "%s is a table function. Call it in the FROM clause.", SqlError.quote(name));
    }

    static SqlError notTable(List<String> name) {
        return SqlError.of(
                "NOT_A_TABLE_FUNCTION", "%s is a scalar function. Call it in an expression.", SqlError.quote(name));
    }

    Expr scalarBody(Environment.Routine routine, List<Expr> values) {
        if (routine.external() != null) {
            UserCalls.refuseInLambda(caller.names(), String.join(".", routine.name()));
            return routine.external().apply(values);
        }
        Names names = parameters(routine, values);
        Expressions inside = new Expressions(names.context(), names);
        Expr body = Surroundings.elsewhere(() -> {
            Expression syntax = parse(caller.context().analysis().expand(routine.body()));
            // The arguments may hold the caller's aggregates; the body itself may not.
            boolean unchecked =
                    values.stream().anyMatch(v -> v.contains(Expr.Aggregate.class) || v.contains(Expr.Window.class));
            return (unchecked ? inside.resolve(syntax) : inside.scalar(syntax, "a SQL function")).expr();
        });
        DataType returns = routine.returns();
        return returns == null ? body : caller.context().cast(body, returns);
    }

    private static Expression parse(String body) {
        try {
            return SqlParser.expression(body);
        } catch (SqlError notAnExpression) {
            return new Expression.Subquery(SqlParser.query(body), Position.NONE);
        }
    }

    AnalyzedQuery tableBody(Environment.Routine routine, List<Expr> values) {
        Names names = parameters(routine, values);
        Surroundings inside = names.context().inside(new Outer(names, null));
        AnalyzedQuery body = Surroundings.elsewhere(() ->
                new Queries(inside).query(SqlParser.query(inside.analysis().expand(routine.body()))));
        DataType returns = routine.returns();
        if (returns == null) {
            return body;
        } else if (returns.fields().size() != body.names().size()) {
            throw SqlError.of(
                    "USER_DEFINED_FUNCTIONS.RETURN_COLUMN_COUNT_MISMATCH",
                    "The function %s declares %d columns, and its body returns %d.",
                    SqlError.quote(routine.name()),
                    returns.fields().size(),
                    body.names().size());
        }
        return new AnalyzedQuery(
                inside.castAll(body.plan(), Types.children(returns)),
                returns.fields().stream().map(Field::name).toList());
    }

    private Names parameters(Environment.Routine routine, List<Expr> values) {
        Surroundings home = caller.context().in(routine.home());
        Names plain = Names.of(home, Scope.EMPTY);
        String own = routine.name().get(routine.name().size() - 1);
        Parameters lookup = name -> {
            for (int skipped = name.size() > 1 && name.get(0).equalsIgnoreCase(own) ? 1 : 0; skipped >= 0; skipped--) {
                for (int i = 0; i < values.size(); i++) {
                    if (routine.parameters().get(i).name().equalsIgnoreCase(name.get(skipped))) {
                        return plain.fields(values.get(i), name, skipped + 1);
                    }
                }
            }
            return null;
        };
        // The caller's lambda parameters keep their places, but no name reaches them.
        List<Map.Entry<String, Expr.Variable>> unnamed = caller.names().variables().stream()
                .map(variable -> Map.entry("", variable.getValue()))
                .toList();
        return new Names(
                home,
                Scope.EMPTY,
                Names.Lookup.NONE,
                lookup,
                unnamed,
                Map.of(),
                caller.names().select(),
                null);
    }

    private List<Argument> arguments(Environment.Routine routine, List<Expression> written) {
        List<Environment.RoutineParameter> parameters = routine.parameters();
        IntFunction<@Nullable Argument> defaults = index -> {
            String text = parameters.get(index).defaultText();
            Expressions home = caller.context().in(routine.home()).expressions(Scope.EMPTY);
            return text == null ? null : Surroundings.elsewhere(() -> home.resolve(SqlParser.expression(text)));
        };
        String name = String.join(".", routine.name());
        List<Argument> given = new NamedArguments(caller, written)
                .arrange(
                        name,
                        parameters.stream()
                                .map(Environment.RoutineParameter::name)
                                .toList(),
                        defaults);
        List<Argument> arguments = new ArrayList<>();
        for (int i = 0; i < Math.max(parameters.size(), given.size()); i++) {
            Argument argument = i >= parameters.size() ? null : i < given.size() ? given.get(i) : defaults.apply(i);
            if (argument == null) {
                throw SqlError.of(
                        "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                        "The %s requires %d parameters but the actual number is %d.",
                        SqlError.quote(routine.name()),
                        parameters.size(),
                        given.size());
            }
            arguments.add(argument.with(
                    caller.context().cast(argument.expr(), parameters.get(i).type())));
        }
        return arguments;
    }
}
