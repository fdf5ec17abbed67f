package dev.minilake.internal.statement.context;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.CatalogError;
import dev.minilake.internal.catalog.CatalogService;
import dev.minilake.internal.catalog.Door;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.Metastore;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.Privileges;
import dev.minilake.internal.catalog.TableLineage;
import dev.minilake.internal.catalog.TableStorage.StoredTable;
import dev.minilake.internal.catalog.location.Locations;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckRunner;
import dev.minilake.internal.sql.analyzer.Analyzer;
import dev.minilake.internal.sql.analyzer.Elsewhere;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.analyzer.Parameters;
import dev.minilake.internal.sql.analyzer.UserFunction;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.function.misc.SecretFunctions;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.tables.delta.DeltaTables;
import dev.minilake.internal.tables.delta.ReadView;
import dev.minilake.internal.tables.ingest.FileStorage;
import dev.minilake.internal.tables.storage.Storages;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All that one attempt at one statement works with. */
public final class StatementContext {
    private static final int MAX_NESTING = 64;
    private static final int MAX_FRAME_VIEWS = 1000;

    private final Operation operation;
    private final CatalogService catalog;
    private final Storages storages;
    private final Facilities facilities;
    private final AtomicReference<SessionState> session;
    private final SessionTransaction transaction;
    private final SessionState state;
    private final Parameters parameters;
    private final Instant now;
    private final InstantSource clock;
    private final Locals locals;
    private final int nesting;
    private final List<Entry> reads;
    private final List<Entry> sources;
    private final AtomicBoolean ranOthers;
    // Each Delta table is at one version for the whole statement.
    private final Map<String, StoredTable> versions = new HashMap<>();
    private final Map<List<String>, Environment.Relation> provided = new HashMap<>();
    private final Map<List<String>, UserFunction> providedFunctions = new HashMap<>();
    private final Analyzer analyzer;
    private final ReadView view;
    private final Set<String> temporariesUsed = new HashSet<>();
    // The statement whose versions of tables this one shares, if it is only another way to resolve its names.
    private @Nullable StatementContext reader;

    public StatementContext(
            Operation operation,
            CatalogService catalog,
            Storages storages,
            Facilities facilities,
            AtomicReference<SessionState> session,
            SessionTransaction transaction,
            Parameters parameters,
            InstantSource clock) {
        this(operation, catalog, storages, facilities, session, transaction, parameters, clock, Locals.none(), null);
    }

    private StatementContext(
            Operation operation,
            CatalogService catalog,
            Storages storages,
            Facilities facilities,
            AtomicReference<SessionState> session,
            SessionTransaction transaction,
            Parameters parameters,
            InstantSource clock,
            Locals locals,
            @Nullable StatementContext partOf) {
        this.operation = operation;
        this.catalog = catalog;
        this.storages = storages;
        this.facilities = facilities;
        this.session = session;
        this.transaction = transaction;
        this.view = new ReadView(storages.delta());
        this.state = Objects.requireNonNull(session.get());
        this.parameters = parameters;
        this.clock = clock;
        this.locals = locals;
        this.nesting = partOf == null ? 0 : partOf.nesting + 1;
        this.now = partOf == null ? clock.instant().truncatedTo(ChronoUnit.MICROS) : partOf.now;
        this.reads = partOf == null ? new ArrayList<>() : partOf.reads;
        this.sources = partOf == null ? new ArrayList<>() : partOf.sources;
        this.ranOthers = partOf == null ? new AtomicBoolean() : partOf.ranOthers;
        this.analyzer = new Analyzer(Lookup.ofStatement(this, state));
    }

    /** The context of a statement that this one runs. */
    public StatementContext nested(Parameters given) {
        if (nesting == MAX_NESTING) {
            throw SqlError.of(
                    "NESTED_EXECUTE_IMMEDIATE", "EXECUTE IMMEDIATE is nested more than %d deep.", MAX_NESTING);
        }
        return new StatementContext(
                operation, catalog, storages, facilities, session, transaction, given, clock, locals.hidden(), this);
    }

    /** This statement, for a part of it that has other names or other parameters. */
    public StatementContext seeing(SessionState names, Parameters given) {
        if (nesting >= MAX_FRAME_VIEWS) {
            throw SqlError.of(
                    "VIEW_EXCEED_MAX_NESTED_DEPTH",
                    "Views of DataFrames are nested more than %d deep.",
                    MAX_FRAME_VIEWS);
        }
        StatementContext part = new StatementContext(
                operation,
                catalog,
                storages,
                facilities,
                names == state ? session : new AtomicReference<>(names),
                transaction,
                given,
                clock,
                locals,
                this);
        part.reader = this;
        return part;
    }

    /** Rows whose names are resolved as this context does, whichever analyzes them. */
    public FrameStep resolving(Relation rows) {
        return new Elsewhere(Lookup.ofStatement(this, state), rows);
    }

    Set<String> temporariesUsed() {
        return temporariesUsed;
    }

    /** The context of a statement of its own, in the script or procedure that this one runs. */
    public StatementContext following(Locals visible, Parameters given) {
        ranOthers.set(true);
        return new StatementContext(
                operation, catalog, storages, facilities, session, transaction, given, clock, visible, null);
    }

    /** Does work as {@link #following} would, in a session apart from the user's, which ends with the work. */
    public <T> T apart(SessionState own, Locals visible, Function<StatementContext, T> work) {
        ranOthers.set(true);
        AtomicReference<SessionState> other = new AtomicReference<>(state.onWarehouse() ? own.onAWarehouse() : own);
        try {
            return work.apply(new StatementContext(
                    operation,
                    catalog,
                    storages,
                    facilities,
                    other,
                    transaction,
                    Parameters.NONE,
                    clock,
                    visible,
                    null));
        } finally {
            Objects.requireNonNull(other.get())
                    .tables()
                    .forEach(table -> storages.temporary().drop(operation, table));
        }
    }

    /** The context of the same script, for statements that run in another transaction. */
    public StatementContext in(SessionTransaction other) {
        ranOthers.set(true);
        return new StatementContext(
                operation, catalog, storages, facilities, session, other, parameters, clock, locals, this);
    }

    public SessionTransaction transaction() {
        return transaction;
    }

    /** Has tables opened anew, now that the transaction which they were opened in is over. */
    public void forgetVersions() {
        versions.clear();
    }

    /** Whether the statement ran others, whose effects a second attempt would repeat. */
    boolean hasRunOthers() {
        return ranOthers.get();
    }

    public Locals locals() {
        return locals;
    }

    public Operation operation() {
        return operation;
    }

    public DuckRunner runner() {
        return operation.runner();
    }

    public CatalogService catalog() {
        return catalog;
    }

    public Door door() {
        return catalog.door();
    }

    public Privileges privileges() {
        return catalog.privileges();
    }

    public Storages storages() {
        return storages;
    }

    public Facilities facilities() {
        return facilities;
    }

    public DeltaTables delta() {
        return storages.delta();
    }

    public Locations locations() {
        return storages.locations();
    }

    public Metastore metastore() {
        return catalog.metastore();
    }

    /** The session as it was when the statement began. */
    public SessionState state() {
        return state;
    }

    public void changeSession(UnaryOperator<SessionState> change) {
        session.updateAndGet(change);
    }

    public ZoneId zone() {
        return state.zone();
    }

    public Analyzer analyzer() {
        return analyzer;
    }

    public Evaluator evaluator() {
        return new Evaluator(operation, analyzer);
    }

    /** Whether the statement was given a value for the named parameter. */
    public boolean isBound(String parameter) {
        return parameters.named().containsKey(parameter);
    }

    public Parameters parameters() {
        return parameters;
    }

    public InstantSource clock() {
        return clock;
    }

    Instant now() {
        return now;
    }

    /** The full name of an object, filled in from the current catalog and schema. */
    public ObjectName qualify(Kind kind, Name name) {
        try {
            ObjectName full = Lookup.qualify(kind, analyzer.name(name), state.catalog(), state.schema());
            return kind == Kind.CATALOG ? full : catalog.provideLegacy(operation, full);
        } catch (SqlError e) {
            throw e.at(name.position());
        }
    }

    /** The temporary table, view or function of that name, which hides one in the catalog. */
    public Optional<Entry> temporary(Kind kind, Name name) {
        return Optional.ofNullable(temporary(kind, new ObjectName(analyzer.name(name))));
    }

    @Nullable
    Entry temporary(Kind kind, ObjectName name) {
        for (StatementContext user = this; user != null && user.state == state; user = user.reader) {
            user.temporariesUsed.add(name.simple());
        }
        return kind == Kind.TABLE && name.parts().size() == 2
                ? facilities.globalViews().in(name.parent().parts(), state).get(name.simple())
                : name.parts().size() == 1 ? state.temporary(kind).get(name.simple()) : null;
    }

    /** Adds, replaces or with null removes an object of the session, or a global temporary view. */
    public void putTemporary(Kind kind, ObjectName name, @Nullable Entry entry) {
        if (name.parts().size() == 1) {
            changeSession(now -> now.withTemporary(kind, name.simple(), entry));
        } else {
            facilities.globalViews().put(name.simple(), entry);
        }
    }

    /** A path that the statement names. In a task one without a scheme is in DBFS, as it is for dbutils. */
    public String qualifyPath(String path) {
        return state.settings()
                        .getOrDefault(SessionState.DEFAULT_FILE_SYSTEM, "")
                        .startsWith("dbfs:")
                ? locations().inDbfs(path)
                : path;
    }

    /** A stored location, spelled so that this session means the same place by it. */
    public String shownPath(String location) {
        return qualifyPath(location).equals(location) ? location : "file:" + location;
    }

    /** The entry for a name of the form {@code delta.`path`}, whether or not a table is there. */
    public Optional<Entry> path(Name name) {
        return DeltaReads.atPath(this, analyzer.name(name));
    }

    public Optional<Entry> find(Kind kind, Name name) {
        return temporary(kind, name)
                .or(() -> kind == Kind.TABLE
                        ? path(name).map(table -> delta().open(operation, table).entry())
                        : Optional.empty())
                .or(() -> {
                    ObjectName full = qualify(kind, name);
                    return kind == Kind.TABLE && full.isBuiltIn()
                            ? new InformationSchema(metastore()).entry(full)
                            : metastore().find(kind, full).map(entry -> current(door().open(entry, Intent.SEE)));
                });
    }

    public Entry require(Kind kind, Name name) {
        if (kind == Kind.CATALOG) {
            catalog.provideLegacy(operation, qualify(kind, name));
        }
        return find(kind, name).orElseThrow(() -> {
            if (kind == Kind.SCHEMA) {
                metastore().require(Kind.CATALOG, qualify(kind, name).parent());
            }
            String shown = kind == Kind.SCHEMA ? qualify(kind, name).quoted() : SqlError.quote(analyzer.name(name));
            return CatalogError.missing(kind, shown).at(name.position());
        });
    }

    /** The entry with the definition that holds now: for a Delta table, that in its log. */
    public Entry current(Entry entry) {
        return entry.isView() ? ViewSchemas.current(this, entry) : catalog.current(operation, entry);
    }

    /** The named schema, or the current one. */
    public Entry schema(@Nullable Name name) {
        return require(Kind.SCHEMA, name == null ? Name.of(state.catalog(), state.schema()) : name);
    }

    /** A table with rows of its own; {@code statement} names what cannot be done to a view. */
    public Entry storedTable(Name name, String statement) {
        Entry table = require(Kind.TABLE, name);
        if (table.isView()) {
            throw SqlError.of(
                            "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
                            "'%s' expects a table but %s is a view.",
                            statement,
                            table.name().quoted())
                    .at(name.position());
        }
        return table;
    }

    /** As {@link #storedTable}, for a statement that changes it. */
    public Entry writableTable(Name name, String statement) {
        Entry table = door().open(storedTable(name, statement), Intent.WRITE);
        if (state.datasets() == null && table.isMaterializedView()) {
            throw SqlError.of(
                            "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
                            "'%s' expects a table but %s is a materialized view.",
                            statement,
                            table.name().quoted())
                    .at(name.position());
        } else if (state.datasets() == null
                && table.pipelineId().isPresent()
                && statement.matches("(TRUNCATE|RESTORE).*")) {
            throw SqlError.of(
                            "STREAMING_TABLE_OPERATION_NOT_ALLOWED.UNSUPPORTED_OPERATION",
                            "The operation %s is not allowed on the streaming table %s.",
                            statement,
                            table.name().quoted())
                    .at(name.position());
        }
        return table;
    }

    /** As {@link #storedTable}, for a statement that tells something of its rows. */
    public Entry readableTable(Name name, String statement) {
        return door().open(storedTable(name, statement), Intent.READ);
    }

    /** Runs {@code work} with no other writer on the object. */
    public <T> T locked(ObjectName name, Supplier<T> work) {
        return metastore().locked(operation, List.of(name), work);
    }

    /** Opens a table's rows, and notes that the statement depends on its shape. */
    public StoredTable open(Entry table) {
        if (reader != null) {
            return reader.open(table);
        } else if (table.hasNativeTypes()) {
            throw SqlError.unsupported(
                    "using " + table.name().quoted() + " from Databricks SQL: it has DuckDB's own types");
        }
        reads.add(table);
        if (catalog.storage(table) instanceof FileStorage files) {
            return facilities.cached().over(this, files.open(operation, table, zone()));
        }
        return DeltaTables.isDelta(table)
                ? versions.computeIfAbsent(
                        table.name() + " " + table.doc().text("storage_location"),
                        key -> transaction
                                .pinning(table)
                                .map(open -> open.open(operation, table))
                                .orElseGet(() -> view.open(operation, table)))
                : catalog.storage(table).open(operation, table);
    }

    /** Brings the saved entry of a Delta table, whose lock the statement holds, in step with its log. */
    public void saveDefinition(Entry table) {
        metastore().find(Kind.TABLE, table.name()).ifPresent(saved -> {
            Entry current = catalog.current(operation, saved);
            if (!current.equals(saved)) {
                metastore().commit(operation, List.of(saved), List.of(current));
            }
        });
    }

    /** The tables that another statement has dropped or reshaped since this one looked them up. */
    public List<ObjectName> staleReads() {
        return reads.stream().filter(Entry::isSuperseded).map(Entry::name).toList();
    }

    /** The tables that the statement has opened so far. */
    public List<Entry> reads() {
        return List.copyOf(reads);
    }

    /** Notes for lineage a table or view that the statement names. Unlike {@link #reads}, a view stands for itself. */
    public void noteSource(Entry table) {
        if (TableLineage.covers(table)) {
            sources.add(table);
        }
    }

    /** What {@link #noteSource} was told so far. */
    public List<Entry> sources() {
        return List.copyOf(sources);
    }

    /** Records that the table has rows from the statement's sources, once those are committed. */
    public void noteWritten(ObjectName table) {
        if (!sources.isEmpty()) {
            List<Entry> read = sources();
            Runnable record = () -> catalog.lineage().record(read, table);
            transaction.current().ifPresentOrElse(open -> open.afterCommit(record), record);
        }
    }

    /** Fails if rows that are to be stored are computed from a secret that is not encrypted. */
    public void requireNoSecret(Plan rows, String command) {
        if (facilities.secrets().wereRead()) {
            SecretFunctions.requireEncrypted(rows, command);
        }
    }

    /** A query of a relation that has no name in the catalog; without {@code items}, of all its columns. */
    public Query select(List<Expression> items, Environment.Relation from) {
        List<String> name = List.of(UUID.randomUUID().toString());
        provided.put(name, from);
        List<Expression> all = List.of(new Expression.Star(List.of(), List.of(), Position.NONE));
        return Query.of(QueryBody.Select.of(
                items.isEmpty() ? all : items, Relation.Table.of(Name.of(name, Position.NONE)), Position.NONE));
    }

    /** Gives a relation a name that only this statement sees. */
    public void provide(Environment.Relation relation) {
        provided.put(relation.name(), relation);
    }

    /** Gives a function a name that only this statement sees. */
    public Name provide(UserFunction function) {
        List<String> name = List.of(UUID.randomUUID().toString());
        providedFunctions.put(name, function);
        return Name.of(name, Position.NONE);
    }

    @Nullable
    UserFunction providedFunction(List<String> name) {
        UserFunction own = providedFunctions.get(name);
        return own == null && reader != null ? reader.providedFunction(name) : own;
    }

    Environment.@Nullable Relation provided(List<String> name) {
        return provided.get(name);
    }
}
