package dev.minilake.internal.jobs.pipelines.flow;

import dev.minilake.internal.jobs.pipelines.graph.Dataset;
import dev.minilake.internal.jobs.pipelines.graph.Home;
import dev.minilake.internal.jobs.pipelines.graph.Resolver;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.analyzer.Given;
import dev.minilake.internal.sql.analyzer.Parameters;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.statement.FrameSession;
import dev.minilake.internal.statement.context.SessionState;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.statement.stream.StreamStatements;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The session of an update, in which the statements about one dataset may write its table. */
record Workbench(FrameSession session, Resolver resolver, Dataset dataset) implements StreamStatements {
    Home home() {
        return resolver.graph().home();
    }

    Name table() {
        return home().table(dataset);
    }

    SessionState names() {
        return resolver.writing(dataset);
    }

    @Override
    public <T> T inspect(Function<StatementContext, T> work) {
        return session.inspect(context -> work.apply(context.seeing(names(), Parameters.NONE)));
    }

    @Override
    public void run(String description, Consumer<StatementContext> work) {
        session.prepare(description, false, context -> {
                    work.accept(context.seeing(names(), Parameters.NONE));
                    return Cursor.empty();
                })
                .run()
                .close();
    }

    /** For a flow whose table is written by another statement than the one that reads its sources. */
    void noteWritten(StatementContext context) {
        if (dataset.isPublished()) {
            context.noteWritten(dataset.name());
        }
    }

    /** The session outlasts each stream. */
    @Override
    public void close() {}

    /** Computes rows now, so that the statement can read them several times. */
    static Given hold(StatementContext context, Relation rows) {
        AnalyzedFrame frame = context.analyzer().frame(rows);
        Plan plan = frame.query().plan();
        context.requireNoSecret(plan, "a write");
        String from = context.runner().hold(plan);
        return new Given(
                new Environment.Table(List.of("minilake", "rows"), frame.columns(), (columns, filter) -> from));
    }

    /** The first row of a query, in which {@code minilake.rows} are the rows that are held. */
    static @Nullable Object[] first(StatementContext context, Given held, String query) {
        context.provide(held.rows());
        try (Cursor cursor = context.evaluator().query(context.analyzer().query(SqlParser.query(query)))) {
            return Objects.requireNonNull(cursor.next());
        }
    }

    static long count(StatementContext context, Given held) {
        return (Long) Objects.requireNonNull(first(context, held, "SELECT count(*) FROM minilake.rows")[0]);
    }
}
