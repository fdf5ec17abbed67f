package dev.minilake.internal.jobs.pipelines.graph;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.analyzer.Given;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.statement.context.Datasets;
import dev.minilake.internal.statement.context.Lookup;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.io.FrameReads;
import dev.minilake.internal.statement.stream.plan.StreamSteps;
import dev.minilake.internal.statement.stream.source.StreamReads;
import java.nio.file.Files;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the names in one dataset's queries mean. It notes which datasets they are, and so finds the graph. */
final class FlowNames implements Datasets {
    private final Resolver resolver;
    private final Home home;
    private final Dataset own;
    private final Set<ObjectName> inputs = Collections.synchronizedSet(new LinkedHashSet<>());
    private volatile @Nullable Dataset awaited;

    FlowNames(Resolver resolver, Dataset own) {
        this.resolver = resolver;
        this.home = resolver.graph().home();
        this.own = own;
    }

    Set<ObjectName> inputs() {
        return new LinkedHashSet<>(List.copyOf(inputs));
    }

    /** A dataset that a query asked for before its columns were known. */
    Optional<Dataset> awaited() {
        return Optional.ofNullable(awaited);
    }

    @Override
    public Environment.@Nullable Relation read(StatementContext context, List<String> name) {
        Node node = find(context, name);
        if (node == null) {
            return null;
        }
        List<String> shown = shown(name, node);
        if (node.dataset().type().isView()) {
            return view(context, shown, node, false);
        }
        return resolver.tablesExist()
                ? named(shown, Lookup.stored(context, home.table(node.dataset()).parts()))
                : Placeholder.table(context, shown, node.columns());
    }

    @Override
    public Environment.@Nullable Relation changes(StatementContext context, List<String> name) {
        Node node = find(context, name);
        return node == null || resolver.tablesExist()
                ? null
                : Placeholder.table(context, name, Placeholder.withChanges(node.columns()));
    }

    @Override
    public Environment.Relation stream(StatementContext context, List<String> name, Map<String, String> options) {
        Name written = Name.of(name, Position.NONE);
        Node node = context.temporary(Kind.TABLE, written).isPresent() ? null : find(context, name);
        StreamReads reads = new StreamReads(context, options);
        if (node == null) {
            return unwrapped(name, reads.stored(written));
        }
        List<String> shown = shown(name, node);
        if (node.dataset().type().isView()) {
            return view(context, shown, node, true);
        }
        return resolver.tablesExist()
                ? named(shown, unwrapped(shown, reads.stored(home.table(node.dataset()))))
                : Placeholder.stream(shown, node.columns(), new FormatOptions(options, context.zone()));
    }

    @Override
    public Environment.Relation load(StatementContext context, String path, Map<String, String> options) {
        String schema = options.getOrDefault("schema", options.get("cloudFiles.schema"));
        Map<String, String> rest = FrameReads.ignoringCase(options);
        Stream.of("schema", "cloudFiles.schema").forEach(rest::remove);
        return unwrapped(
                List.of("read_files"),
                new StreamReads(context, rest)
                        .load(
                                "cloudFiles",
                                path,
                                schema == null
                                        ? List.of()
                                        : SqlParser.schema(schema).fields()));
    }

    /** What analysis infers is not kept, so that an update that fails there, or only validates, changes nothing. */
    @Override
    public String schemaLocation(String path) {
        String relative = "schemas/" + Home.fileName(path);
        Location kept = home.state(own).child(relative);
        return resolver.tablesExist() || (!resolver.resets(own) && Files.exists(kept.path()))
                ? kept.text()
                : home.scratch()
                        .child(Home.fileName(own.name().toString()) + "/" + relative)
                        .text();
    }

    @Override
    public FrameStep watermarked(Relation rows, Expression time, String delay) {
        return (FrameStep) StreamSteps.watermark(rows, time, delay);
    }

    @Override
    public Entry claim(Entry draft) {
        return !own.isPublished() || !own.name().equals(draft.name())
                ? draft
                : draft.withDetail(
                                Entry.PIPELINE,
                                Doc.of(
                                        "id",
                                        home.pipelineId(),
                                        "type",
                                        own.type().name()))
                        .with("view_definition", own.definition().isEmpty() ? null : own.definition());
    }

    private @Nullable Node find(StatementContext context, List<String> name) {
        Dataset dataset = resolver.graph().find(name, context.state()).orElse(null);
        if (dataset == null) {
            if (Graph.isLive(name)) {
                throw Graph.undefined(
                        name.subList(1, 2), "read by " + own.name().quoted());
            }
            return null;
        } else if (dataset.type() == Dataset.Type.SINK) {
            throw SqlError.of(
                    "CANNOT_READ_FROM_SINK",
                    "The sink %s cannot be read.",
                    dataset.name().quoted());
        }
        inputs.add(dataset.name());
        return resolver.find(dataset.name()).orElseThrow(() -> {
            awaited = dataset;
            return SqlError.of(
                    "DATASET_NOT_RESOLVED",
                    "The dataset %s has not been analyzed yet.",
                    dataset.name().quoted());
        });
    }

    /** The name by whose endings the columns can be qualified. */
    private static List<String> shown(List<String> written, Node node) {
        return Graph.isLive(written) ? written : node.name().parts();
    }

    private static Environment.Relation view(StatementContext context, List<String> name, Node view, boolean asStream) {
        Node.Step query = view.flows().get(0);
        if (asStream && query.mode() == null) {
            throw SqlError.of(
                    "INCOMPATIBLE_BATCH_VIEW_READ",
                    "View %s is not a streaming view and must be referenced using read.",
                    view.name().quoted());
        } else if (!asStream && query.mode() != null) {
            throw SqlError.of(
                    "INCOMPATIBLE_STREAMING_VIEW_READ",
                    "View %s is a streaming view and must be referenced using readStream, or STREAM in SQL.",
                    view.name().quoted());
        }
        return unwrapped(name, view.expectations().kept(query.rows(context), false));
    }

    private static Environment.Relation unwrapped(List<String> name, Relation rows) {
        return rows instanceof Given given ? given.rows() : new Environment.Tree(name, List.of(), (FrameStep) rows);
    }

    private static Environment.Relation named(List<String> name, Environment.Relation rows) {
        if (rows instanceof Environment.Files files) {
            return new Environment.Files(name, files.columns(), files.metadata(), files.source());
        }
        return rows instanceof Environment.Table table
                ? new Environment.Table(name, table.columns(), table.source())
                : new Environment.Tree(name, List.of(), new Given(rows));
    }
}
