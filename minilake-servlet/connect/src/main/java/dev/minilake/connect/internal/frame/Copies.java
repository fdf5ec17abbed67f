package dev.minilake.connect.internal.frame;

import dev.minilake.Doc;
import dev.minilake.connect.internal.session.HeldFrames;
import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.analyzer.Given;
import dev.minilake.internal.sql.analyzer.Parameters;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.tables.delta.DeltaTable;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/**
 * {@code cache} and {@code checkpoint}: the rows are computed once, so random values and deleted files stay as they
 * were.
 */
public final class Copies {
    private final Decoder decoder;
    private final StatementContext context;
    private final HeldFrames held;

    public Copies(Decoder decoder) {
        this.decoder = decoder;
        this.context = decoder.context();
        this.held = decoder.session().held();
    }

    /** The copy is made at the first use, and again after a write to a table that it was computed from. */
    Relation cached(Relations.Relation plan, Relation rows) {
        long id = plan.getCommon().getPlanId();
        return new Dependent(List.of(), none -> {
            int before = context.reads().size();
            return Dependent.on(rows, frame -> {
                List<Entry> tables = context.reads().stream().skip(before).toList();
                return frame.readFrom(new LazySource(() -> {
                    List<String> versions = tables.stream().map(this::version).toList();
                    if (held.find(id)
                            .filter(copy -> copy.versions().equals(versions))
                            .isEmpty()) {
                        fill(plan, versions);
                    }
                    return scan(held.find(id).orElseThrow(Operation::cancelled));
                }));
            });
        });
    }

    private String version(Entry table) {
        return table.name() + " "
                + (context.open(table) instanceof DeltaTable delta
                        ? delta.snapshot().metadata().doc().text("id") + " "
                                + delta.snapshot().version()
                        : UUID.randomUUID());
    }

    /** In a statement of its own, since this one may be in the middle of a write. */
    private void fill(Relations.Relation plan, List<String> versions) {
        Function<StatementContext, Cursor> copy = own -> {
            Decoder reader = new Decoder(
                    own.seeing(context.state(), Parameters.NONE),
                    decoder.session(),
                    decoder.operation().orElse(null));
            new Copies(reader).store(plan.getCommon().getPlanId(), new RelationDecoder(reader).decode(plan), versions);
            return Cursor.empty();
        };
        decoder.operation()
                .ifPresentOrElse(
                        operation -> operation.run("CACHE " + Plans.describe(plan), copy),
                        () -> decoder.session().statements().inspect(copy));
    }

    public void store(Object key, Relation rows, List<String> versions) {
        AnalyzedFrame frame = context.analyzer().frame(rows);
        Entry table = context.catalog()
                .draft(Kind.TABLE, ObjectName.of("copy"), Doc.EMPTY)
                .withColumns(frame.columns().stream().map(TableColumn::of).toList());
        Plan query = frame.query().plan();
        context.evaluator().computeAhead(query);
        context.storages()
                .temporary()
                .create(context.operation(), table, context.runner().sql(query));
        held.put(key, new HeldFrames.Copy(table, frame.columns(), versions, context.sources()));
    }

    Relation checkpointed(String id) {
        HeldFrames.Copy copy = held.find(id)
                .orElseThrow(() -> SqlError.of(
                        "CONNECT_INVALID_PLAN.NOT_CACHED",
                        "No DataFrame with the id %s is in the session. A reset of the lake drops checkpoints.",
                        id));
        copy.sources().forEach(context::noteSource);
        return new Given(new Environment.Table(List.of(), copy.columns(), new LazySource(() -> scan(copy))));
    }

    private String scan(HeldFrames.Copy copy) {
        return context.storages()
                .temporary()
                .open(context.operation(), copy.table())
                .scan();
    }
}
