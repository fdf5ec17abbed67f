package dev.minilake.internal.statement;

import dev.minilake.internal.sql.ast.AccessStatement;
import dev.minilake.internal.sql.ast.DataStatement;
import dev.minilake.internal.sql.ast.MaintenanceStatement;
import dev.minilake.internal.sql.ast.ObjectStatement;
import dev.minilake.internal.sql.ast.ObjectType;
import dev.minilake.internal.sql.ast.PipelineStatement;
import dev.minilake.internal.sql.ast.ScriptStatement;
import dev.minilake.internal.sql.ast.SecurableStatement;
import dev.minilake.internal.sql.ast.SessionStatement;
import dev.minilake.internal.sql.ast.ShowStatement;
import dev.minilake.internal.sql.ast.Statement;
import dev.minilake.internal.sql.ast.TableStatement;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.ddl.Maintenance;
import dev.minilake.internal.statement.ddl.ObjectStatements;
import dev.minilake.internal.statement.dml.DataStatements;
import dev.minilake.internal.statement.explain.Explanations;
import dev.minilake.internal.statement.grants.AccessStatements;
import dev.minilake.internal.statement.script.Scripts;
import dev.minilake.internal.statement.securables.SecurableStatements;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.statement.settings.SessionStatements;
import dev.minilake.internal.statement.show.ShowStatements;
import dev.minilake.internal.statement.transaction.Transactions;

/** Hands a parsed statement to the code for its family. */
public final class Dispatcher {
    private Dispatcher() {}

    public static Cursor run(StatementContext context, Statement statement) {
        context.operation().labelCommits(context.state().commitLabel());
        return Transactions.run(context, statement, () -> dispatch(context, statement));
    }

    private static Cursor dispatch(StatementContext context, Statement statement) {
        if (statement instanceof Statement.Select select) {
            return context.evaluator().query(context.analyzer().query(select.query()));
        } else if (statement instanceof DataStatement data) {
            return DataStatements.run(context, data);
        } else if (statement instanceof TableStatement table) {
            return ObjectStatements.run(context, table);
        } else if (statement instanceof ObjectStatement.Drop drop && drop.type() == ObjectType.VARIABLE) {
            return SessionStatements.dropVariable(context, drop);
        } else if (statement instanceof ObjectStatement object) {
            return ObjectStatements.run(context, object);
        } else if (statement instanceof ShowStatement show) {
            return ShowStatements.run(context, show);
        } else if (statement instanceof SessionStatement session) {
            return SessionStatements.run(context, session, Dispatcher::run);
        } else if (statement instanceof ScriptStatement script) {
            return Scripts.run(context, script, Dispatcher::run);
        } else if (statement instanceof MaintenanceStatement maintenance) {
            return Maintenance.run(context, maintenance);
        } else if (statement instanceof SecurableStatement securable) {
            return SecurableStatements.run(context, securable);
        } else if (statement instanceof PipelineStatement pipeline) {
            context.facilities().pipelines().accept(context, pipeline);
            return Cursor.empty();
        } else if (statement instanceof AccessStatement access) {
            return AccessStatements.run(context, access);
        }
        return Explanations.run(context, (Statement.Explain) statement);
    }
}
