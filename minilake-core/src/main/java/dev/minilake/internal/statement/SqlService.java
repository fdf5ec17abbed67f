package dev.minilake.internal.statement;

import dev.minilake.Doc;
import dev.minilake.LakeSettings;
import dev.minilake.Resources;
import dev.minilake.internal.access.identity.Caller;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.testing.TestControls;
import dev.minilake.internal.catalog.CatalogService;
import dev.minilake.internal.catalog.Definitions;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.engine.Engine;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.analyzer.Parameters;
import dev.minilake.internal.sql.ast.PipelineStatement;
import dev.minilake.internal.sql.ast.Sourced;
import dev.minilake.internal.sql.ast.Statement;
import dev.minilake.internal.sql.parser.MetricsParser;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.statement.context.Attempts;
import dev.minilake.internal.statement.context.CachedTables;
import dev.minilake.internal.statement.context.Facilities;
import dev.minilake.internal.statement.context.GlobalViews;
import dev.minilake.internal.statement.context.SessionState;
import dev.minilake.internal.statement.context.SessionTransaction;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.context.StatementSecrets;
import dev.minilake.internal.statement.context.ViewSchemas;
import dev.minilake.internal.statement.ddl.Views;
import dev.minilake.internal.statement.duck.DuckDialect;
import dev.minilake.internal.statement.duck.DuckText;
import dev.minilake.internal.statement.python.PythonWorkers;
import dev.minilake.internal.statement.python.StatementPython;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.statement.session.MetadataRequest;
import dev.minilake.internal.statement.session.Sessions;
import dev.minilake.internal.statement.settings.Settings;
import dev.minilake.internal.statement.show.JdbcMetadata;
import dev.minilake.internal.tables.storage.Storages;
import dev.minilake.secrets.Secrets;
import dev.minilake.sql.DataType;
import dev.minilake.sql.Dialect;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the statements of one lake. */
public final class SqlService implements Sessions, Definitions {
    private final TestControls controls;
    private final Engine engine;
    private final CatalogService catalog;
    private final Storages storages;
    private final LakeSettings settings;
    private final Secrets secrets;
    private final PythonWorkers python;
    private final Function<String, Resources> resources;
    private final GlobalViews globalViews = new GlobalViews();
    private final CachedTables cached = new CachedTables();
    private final ParsedStatements parsed = new ParsedStatements();
    private final AtomicLong resets = new AtomicLong();
    private BiConsumer<StatementContext, PipelineStatement> pipelines = (context, statement) -> {
        throw SqlError.unsupported("pipelines here");
    };

    public SqlService(
            Engine engine,
            CatalogService catalog,
            Storages storages,
            LakeSettings settings,
            TestControls controls,
            Secrets secrets,
            PythonWorkers python,
            Function<String, Resources> resources) {
        this.python = python;
        this.secrets = secrets;
        this.resources = resources;
        this.controls = controls;
        this.engine = engine;
        this.catalog = catalog;
        this.storages = storages;
        this.settings = settings;
    }

    @Override
    public FrameSession open(
            @Nullable String catalogName, @Nullable String schema, Map<String, String> initial, boolean onWarehouse) {
        SessionState state = SessionState.in(
                Objects.requireNonNullElseGet(catalogName, catalog::defaultCatalog),
                Objects.requireNonNullElse(schema, ObjectName.DEFAULT));
        return new UserSession(this, Settings.apply(onWarehouse ? state.onAWarehouse() : state, initial));
    }

    /** Says what runs the statements about datasets. Call it while the lake is wired. */
    public void runDatasetsWith(BiConsumer<StatementContext, PipelineStatement> runner) {
        pipelines = runner;
    }

    /** Returns every session to its first state. */
    public void reset() {
        resets.incrementAndGet();
        globalViews.clear();
        cached.clear();
    }

    @Override
    public DataType type(String text) {
        return SqlParser.dataType(text);
    }

    @Override
    public Entry current(Entry view) {
        SessionState home = SessionState.in(view.name().catalog(), view.name().schema());
        return ViewSchemas.evolves(view)
                ? engine.run(operation -> context(operation, home).current(view))
                : view;
    }

    @Override
    public Entry view(Entry draft, String query) {
        SessionState home = SessionState.in(draft.name().catalog(), draft.name().schema());
        return engine.run(operation -> {
            StatementContext context = context(operation, home);
            return settings.dialect() == Dialect.DUCKDB && !draft.isMetricView()
                    ? new DuckDialect(context, query).view(draft, query)
                    : Views.define(
                            context,
                            draft,
                            new Sourced<>(
                                    draft.isMetricView() ? MetricsParser.parse(query) : SqlParser.query(query), query),
                            List.of(),
                            false);
        });
    }

    @Override
    public long load(String table, Path file, Map<String, String> options) {
        return load(table, load -> load.file(file, options));
    }

    @Override
    public long load(String table, List<DataType.Field> columns, List<@Nullable Object[]> rows) {
        return load(table, load -> load.rows(columns, rows));
    }

    /** The parts of a table's name in the test kit, which needs no backticks but may have them. */
    public static List<String> partsOf(String table) {
        return table.contains("`") ? SqlParser.name(table) : List.of(table.split("\\.", -1));
    }

    private long load(String table, Function<FixtureLoad, Long> work) {
        SessionState home = SessionState.in(ObjectName.MAIN, ObjectName.DEFAULT);
        return engine.run(operation -> work.apply(new FixtureLoad(context(operation, home), table)));
    }

    /** What has changed the rows of a table or view that the caller may read, since {@code known} versions. */
    public TableCommits commitsAfter(String table, Doc known) {
        SessionState home = SessionState.in(ObjectName.MAIN, ObjectName.DEFAULT);
        return engine.run(operation -> TableCommits.after(context(operation, home), table, known));
    }

    /** Frees the rows of temporary tables. */
    public void release(List<Entry> tables) {
        if (!tables.isEmpty()) {
            engine.runIfOpen(
                    operation -> tables.forEach(table -> storages.temporary().drop(operation, table)));
        }
    }

    TestControls controls() {
        return controls;
    }

    Caller caller() {
        return catalog.privileges().caller();
    }

    long resets() {
        return resets.get();
    }

    Engine engine() {
        return engine;
    }

    Cursor list(Operation operation, MetadataRequest request) {
        StatementContext context = context(operation, SessionState.in(ObjectName.MAIN, ObjectName.DEFAULT));
        return new JdbcMetadata(catalog.metastore(), context::current, request).rows();
    }

    List<String> split(String script) {
        return settings.dialect() == Dialect.DUCKDB ? DuckText.split(script) : SqlParser.split(script);
    }

    Cursor run(
            Operation operation,
            AtomicReference<SessionState> session,
            SessionTransaction transaction,
            String text,
            Parameters parameters) {
        if (settings.dialect() == Dialect.DUCKDB) {
            if (!caller().isUnchecked()) {
                throw SqlError.unsupported(
                        "DuckDB's dialect for anyone but the admin, since it cannot check privileges there");
            }
            StatementContext context = context(operation, facilities(), session, transaction, parameters);
            return new DuckDialect(context, text).run(statement -> Dispatcher.run(context, statement));
        }
        Statement statement = parsed.parse(text);
        return attempt(
                operation,
                session,
                transaction,
                parameters,
                statement instanceof Statement.Select,
                context -> Dispatcher.run(context, statement));
    }

    Cursor runTree(
            Operation operation,
            AtomicReference<SessionState> session,
            SessionTransaction transaction,
            boolean isQuery,
            Function<StatementContext, Cursor> body) {
        if (settings.dialect() == Dialect.DUCKDB) {
            throw SqlError.unsupported("DataFrames in a lake with DuckDB's dialect");
        }
        return attempt(operation, session, transaction, Parameters.NONE, isQuery, body);
    }

    private Cursor attempt(
            Operation operation,
            AtomicReference<SessionState> session,
            SessionTransaction transaction,
            Parameters parameters,
            boolean isQuery,
            Function<StatementContext, Cursor> body) {
        Facilities facilities = facilities();
        return facilities
                .secrets()
                .redacting(() -> Attempts.run(
                        () -> context(operation, facilities, session, transaction, parameters), isQuery, body));
    }

    private StatementContext context(Operation operation, SessionState home) {
        return context(
                operation,
                facilities(),
                new AtomicReference<>(home),
                new SessionTransaction(SessionTransaction.Mode.FORBIDDEN),
                Parameters.NONE);
    }

    private StatementContext context(
            Operation operation,
            Facilities facilities,
            AtomicReference<SessionState> session,
            SessionTransaction transaction,
            Parameters parameters) {
        return new StatementContext(
                operation, catalog, storages, facilities, session, transaction, parameters, controls.clock()::instant);
    }

    private Facilities facilities() {
        return new Facilities(
                globalViews,
                cached,
                new StatementSecrets(secrets, caller()),
                controls.models(),
                new StatementPython(python),
                resources,
                pipelines);
    }
}
