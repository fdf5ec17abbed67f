package dev.minilake.internal.statement.script;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.sql.analyzer.Parameters;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.ScriptStatement;
import dev.minilake.internal.sql.ast.Statement;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.statement.context.Locals;
import dev.minilake.internal.statement.context.Procedure;
import dev.minilake.internal.statement.context.SessionState.Variable;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.dml.RowBuilder;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.statement.settings.Variables;
import dev.minilake.sql.DataType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One CALL: binds the arguments, runs the body, and then hands back the OUT parameters. */
final class ProcedureCall {
    private static final int MAX_DEPTH = 64;

    private final StatementContext context;
    private final ScriptStatement.Call call;
    private final Procedure procedure;
    private final ObjectName name;

    ProcedureCall(StatementContext context, ScriptStatement.Call call) {
        this.context = context;
        this.call = call;
        this.procedure = new Procedure(
                context.door().open(Procedure.require(context, call.procedure()).entry(), Intent.READ));
        this.name = procedure.entry().name();
    }

    Cursor run(BiFunction<StatementContext, Statement, Cursor> runner) {
        Locals parameters = context.locals().called(name.simple());
        if (parameters.callDepth() > MAX_DEPTH) {
            throw SqlError.of(
                    "RECURSION_LEVEL_LIMIT_EXCEEDED",
                    "Calls of procedures are nested more than %d deep, at %s.",
                    MAX_DEPTH,
                    name.quoted());
        }
        Map<String, Expression> arguments = arguments();
        Map<String, Name> outputs = new LinkedHashMap<>();
        Variables variables = new Variables(context);
        for (TableColumn parameter : procedure.parameters()) {
            Expression argument = arguments.get(ObjectName.fold(parameter.name()));
            String mode = Procedure.mode(parameter);
            if (!mode.equals("IN")) {
                outputs.put(parameter.name(), receiver(parameter, argument));
            }
            Expr value = mode.equals("OUT")
                    ? Exprs.nullOf(DataType.VOID)
                    : argument == null || RowBuilder.isDefault(argument)
                            ? defaultOf(parameter)
                            : context.analyzer().expression(argument, Scope.EMPTY);
            Variables.declareLocal(
                    parameters,
                    parameter.name(),
                    new Variable(variables.compute(value, parameter.type(), parameter.name()), parameter.type(), null));
        }
        // Fails now, before the body has any effect, if its results could not be stored.
        variables.check(
                List.copyOf(outputs.values()),
                values(outputs, parameters).stream()
                        .map(value -> Exprs.nullOf(value.type()))
                        .toList());
        Cursor result = asItsUser(
                parameters,
                body -> new Interpreter(body, runner)
                        .run(((ScriptStatement.Script) SqlParser.statement(procedure.body())).body()));
        variables.assign(List.copyOf(outputs.values()), values(outputs, parameters));
        return result;
    }

    private static List<Expr.Literal> values(Map<String, Name> outputs, Locals parameters) {
        return outputs.keySet().stream()
                .map(output -> Objects.requireNonNull(parameters.find(List.of(output)))
                        .get()
                        .value())
                .toList();
    }

    private <T> T asItsUser(Locals locals, Function<StatementContext, T> work) {
        try {
            return procedure.runsAsOwner()
                    ? context.door()
                            .caller()
                            .as(procedure.entry().owner(), () -> context.apart(procedure.ownSession(), locals, work))
                    : work.apply(context.following(locals, Parameters.NONE));
        } catch (SqlError e) {
            throw e.unplaced();
        }
    }

    private Expr defaultOf(TableColumn parameter) {
        Expression given = SqlParser.expression(parameter.defaultSql().orElseThrow(() -> missing(parameter)));
        return asItsUser(
                context.locals().called(""),
                home -> home.evaluator().evaluate(home.analyzer().expression(given, Scope.EMPTY)));
    }

    /** The variable that an OUT or INOUT parameter is written to. */
    private Name receiver(TableColumn parameter, @Nullable Expression argument) {
        if (argument == null) {
            throw missing(parameter);
        } else if (!(argument instanceof Expression.Column variable)) {
            throw SqlError.of(
                            "UNRESOLVED_VARIABLE",
                            "The argument for the %s parameter %s of %s must be a variable.",
                            Procedure.mode(parameter),
                            SqlError.quote(parameter.name()),
                            name.quoted())
                    .at(argument.position());
        } else {
            return variable.name();
        }
    }

    private SqlError missing(TableColumn parameter) {
        return SqlError.of(
                "REQUIRED_PARAMETER_NOT_FOUND",
                "Cannot invoke routine %s because the parameter named %s is required.",
                name.quoted(),
                SqlError.quote(parameter.name()));
    }

    /** The arguments by the folded names of their parameters. */
    private Map<String, Expression> arguments() {
        List<String> names = procedure.parameters().stream()
                .map(parameter -> ObjectName.fold(parameter.name()))
                .toList();
        Map<String, Expression> given = new HashMap<>();
        int positional = 0;
        for (Expression argument : call.arguments()) {
            if (argument instanceof Expression.NamedArgument named) {
                int at = names.indexOf(ObjectName.fold(named.name()));
                if (at < 0) {
                    throw SqlError.of(
                            "UNRECOGNIZED_PARAMETER_NAME",
                            "The routine %s has no parameter %s.",
                            name.quoted(),
                            SqlError.quote(named.name()));
                } else if (given.put(names.get(at), named.value()) != null) {
                    throw SqlError.of(
                            "DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT."
                                    + (at < positional
                                            ? "BOTH_POSITIONAL_AND_NAMED"
                                            : "DOUBLE_NAMED_ARGUMENT_REFERENCE"),
                            "The parameter %s of %s has more than one argument.",
                            SqlError.quote(named.name()),
                            name.quoted());
                }
            } else if (given.size() > positional) {
                throw SqlError.of(
                        "UNEXPECTED_POSITIONAL_ARGUMENT",
                        "A positional argument of %s follows a named one.",
                        name.quoted());
            } else if (positional == names.size()) {
                throw SqlError.of(
                        "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                        "The %s requires %d parameters but the actual number is %d.",
                        name.quoted(),
                        names.size(),
                        call.arguments().size());
            } else {
                given.put(names.get(positional++), argument);
            }
        }
        return given;
    }
}
