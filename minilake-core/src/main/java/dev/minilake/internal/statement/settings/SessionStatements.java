package dev.minilake.internal.statement.settings;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.sql.analyzer.Parameter;
import dev.minilake.internal.sql.analyzer.Parameters;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.ObjectStatement;
import dev.minilake.internal.sql.ast.ScriptStatement;
import dev.minilake.internal.sql.ast.SessionStatement;
import dev.minilake.internal.sql.ast.Statement;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.statement.context.Lookup;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.session.Cursor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/** Runs the statements that change a session. */
public final class SessionStatements {
    private SessionStatements() {}

    /** {@code runner} runs the statement inside an EXECUTE IMMEDIATE. */
    public static Cursor run(
            StatementContext context,
            SessionStatement statement,
            BiFunction<StatementContext, Statement, Cursor> runner) {
        Variables variables = new Variables(context);
        if (statement instanceof SessionStatement.UseCatalog use) {
            String catalog = context.require(Kind.CATALOG, use.name()).name().catalog();
            context.changeSession(state -> state.using(catalog, ObjectName.DEFAULT));
        } else if (statement instanceof SessionStatement.UseSchema use) {
            useSchema(context, use);
        } else if (statement instanceof SessionStatement.SetOption set) {
            requireNoVariable(context, set);
            return Settings.set(context, set.key(), set.value());
        } else if (statement instanceof SessionStatement.ResetOption reset) {
            Settings.reset(context, reset.key());
        } else if (statement instanceof SessionStatement.SetTimeZone set) {
            return Settings.set(context, "spark.sql.session.timeZone", Objects.requireNonNullElse(set.zone(), "UTC"));
        } else if (statement instanceof SessionStatement.DeclareVariable declare) {
            variables.declare(declare);
        } else if (statement instanceof SessionStatement.SetVariables set) {
            variables.set(set.assignments());
        } else if (statement instanceof SessionStatement.SetVariablesFromQuery set) {
            variables.setFrom(
                    set.names(), context.evaluator().query(context.analyzer().query(set.query())));
        } else {
            return executeImmediate(context, (SessionStatement.ExecuteImmediate) statement, runner);
        }
        return Cursor.empty();
    }

    public static Cursor dropVariable(StatementContext context, ObjectStatement.Drop drop) {
        new Variables(context).drop(drop.name(), drop.ifExists());
        return Cursor.empty();
    }

    private static void requireNoVariable(StatementContext context, SessionStatement.SetOption set) {
        String name =
                set.key() == null ? null : Lookup.variableName(List.of(set.key().split("\\.", -1)));
        if (name != null && set.value() != null && context.state().variables().containsKey(name)) {
            throw SqlError.of(
                    "UNSUPPORTED_FEATURE.SET_VARIABLE_USING_SET",
                    "%s is a variable. Use SET VARIABLE to change it.",
                    SqlError.quote(name));
        }
    }

    private static void useSchema(StatementContext context, SessionStatement.UseSchema use) {
        List<String> parts = context.analyzer().name(use.name());
        boolean catalog = !use.explicit()
                && context.find(Kind.SCHEMA, use.name()).isEmpty()
                && context.metastore()
                        .find(Kind.CATALOG, context.catalog().provideLegacy(context.operation(), new ObjectName(parts)))
                        .isPresent();
        ObjectName schema = catalog
                ? ObjectName.of(parts.get(0), ObjectName.DEFAULT)
                : context.schema(use.name()).name();
        context.changeSession(state -> state.using(schema.catalog(), schema.schema()));
    }

    private static Cursor executeImmediate(
            StatementContext context,
            SessionStatement.ExecuteImmediate execute,
            BiFunction<StatementContext, Statement, Cursor> runner) {
        Expr.Literal text = value(context, execute.text());
        if (!(text.value() instanceof String sql)) {
            throw SqlError.of(
                    text.value() == null
                            ? "NULL_QUERY_STRING_EXECUTE_IMMEDIATE"
                            : "INVALID_EXPR_TYPE_FOR_QUERY_EXECUTE_IMMEDIATE",
                    "EXECUTE IMMEDIATE needs a statement as a STRING that is not NULL.");
        }
        Statement inner = SqlParser.statement(sql);
        if (inner instanceof ScriptStatement.Script) {
            throw SqlError.of("SQL_SCRIPT_IN_EXECUTE_IMMEDIATE", "SQL scripts in EXECUTE IMMEDIATE are not allowed.");
        } else if (!execute.into().isEmpty() && !(inner instanceof Statement.Select)) {
            throw SqlError.of("INVALID_STATEMENT_FOR_EXECUTE_INTO", "The INTO clause is only valid for queries.");
        }
        Cursor result = runner.apply(context.nested(arguments(context, execute.using())), inner);
        if (execute.into().isEmpty()) {
            return result;
        }
        new Variables(context).setFrom(execute.into(), result);
        return Cursor.empty();
    }

    /** The values of a USING clause. */
    public static Parameters arguments(StatementContext context, List<Expression> using) {
        Map<String, Parameter> named = new HashMap<>();
        List<Parameter> positional = new ArrayList<>();
        for (Expression argument : using) {
            Expr.Literal value =
                    value(context, argument instanceof Expression.Alias alias ? alias.expression() : argument);
            Parameter parameter = new Parameter(value.type(), value.value(), null);
            positional.add(parameter);
            List<String> name = argument instanceof Expression.Alias alias
                    ? alias.names()
                    : argument instanceof Expression.Column column
                            ? column.name().parts()
                            : List.of();
            if (!name.isEmpty()
                    && named.put(name.get(name.size() - 1), parameter) != null
                    && argument instanceof Expression.Alias) {
                throw SqlError.of(
                        "EXEC_IMMEDIATE_DUPLICATE_ARGUMENT_ALIASES",
                        "The USING clause names more than one argument %s.",
                        SqlError.quote(name));
            }
        }
        return new Parameters(named, positional);
    }

    private static Expr.Literal value(StatementContext context, Expression expression) {
        return context.evaluator().evaluate(context.analyzer().expression(expression, Scope.EMPTY));
    }
}
