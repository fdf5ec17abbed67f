package dev.minilake.connect.internal.command;

import com.google.protobuf.ByteString;
import dev.minilake.connect.internal.frame.Decoder;
import dev.minilake.connect.internal.frame.SqlText;
import dev.minilake.connect.internal.session.ClientOperation;
import dev.minilake.connect.internal.session.ClientSession;
import dev.minilake.connect.internal.value.ArrowRows;
import dev.minilake.connect.proto.Base.ExecutePlanResponse;
import dev.minilake.connect.proto.Commands;
import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.ast.Statement;
import dev.minilake.internal.statement.Dispatcher;
import dev.minilake.internal.statement.context.LocalChecks;
import dev.minilake.internal.statement.session.Cursor;

/** {@code spark.sql}. A query is only checked, and runs when its DataFrame does. Any other statement runs at once. */
final class SqlCommands {
    private final ClientOperation operation;

    SqlCommands(ClientOperation operation) {
        this.operation = operation;
    }

    void run(Commands.SqlCommand command) {
        Relations.Relation plan = planOf(command);
        SqlText text = SqlText.of(plan)
                .orElseThrow(() -> SqlError.of("CONNECT_INVALID_PLAN.NO_SQL", "The command has no SQL."));
        ClientSession session = operation.session();
        Statement statement;
        try {
            statement = text.parse(session);
            if (statement instanceof Statement.Select) {
                session.statements().inspect(context -> {
                    AnalyzedFrame frame = new Decoder(context, session, null).analyze(plan);
                    LocalChecks.computeValues(context, context.analyzer());
                    return frame;
                });
                answer(plan);
                return;
            }
        } catch (SqlError e) {
            // So that the journal and the history have the statement that failed.
            operation.run(text.sql().getQuery(), context -> {
                throw e;
            });
            throw e;
        }
        operation.run(
                text.sql().getQuery(),
                false,
                context -> Dispatcher.run(text.bind(new Decoder(context, session, operation)), statement),
                this::answerRows);
    }

    @SuppressWarnings("deprecation") // Clients before 4.0 send the statement in these fields.
    private static Relations.Relation planOf(Commands.SqlCommand command) {
        return command.hasInput()
                ? command.getInput()
                : Relations.Relation.newBuilder()
                        .setSql(Relations.SQL
                                .newBuilder()
                                .setQuery(command.getSql())
                                .putAllArgs(command.getArgsMap())
                                .addAllPosArgs(command.getPosArgsList())
                                .putAllNamedArguments(command.getNamedArgumentsMap())
                                .addAllPosArguments(command.getPosArgumentsList()))
                        .build();
    }

    private void answerRows(Cursor rows) {
        byte[] data =
                ArrowRows.write(rows.columns(), operation.session().statements().timeZone(), rows.remaining());
        answer(Relations.Relation.newBuilder()
                .setLocalRelation(Relations.LocalRelation.newBuilder().setData(ByteString.copyFrom(data)))
                .build());
    }

    private void answer(Relations.Relation rows) {
        operation.send(
                ExecutePlanResponse.newBuilder()
                        .setSqlCommandResult(ExecutePlanResponse.SqlCommandResult.newBuilder()
                                .setRelation(rows)),
                false);
    }
}
