package dev.minilake.internal.statement.context;

import dev.minilake.Doc;
import dev.minilake.internal.access.identity.Caller;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.CatalogError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableLineage;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.analyzer.Parameter;
import dev.minilake.internal.sql.analyzer.Parameters;
import dev.minilake.internal.sql.analyzer.UserFunction;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.tables.ingest.FileStorage;
import dev.minilake.internal.tables.storage.TemporaryStorage;
import dev.minilake.testing.ModelCall;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Resolves names for a statement, or for the text of a view or function that it uses. */
public final class Lookup implements Environment {
    private static final int MAX_NESTING = 100;
    private static final String UNREPEATABLE = "allow_nontransactional_read";

    private static final Set<String> DELTA_FUNCTIONS = Set.of("delta_scan", "table_changes", "table_changes_by_path");

    private final StatementContext context;
    private final Home home;
    // The views and functions whose text is being expanded, outermost first; empty for the statement's own text.
    private final List<Entry> enclosing;
    private final Predicate<String> seesTemporary;
    // Is told of each table or view that the text reads, for lineage.
    private final Consumer<Entry> onRead;

    /** Where and how a text was written. */
    private record Home(String catalog, String schema, ZoneId zone) {}

    private Lookup(
            StatementContext context,
            Home home,
            List<Entry> enclosing,
            Predicate<String> seesTemporary,
            Consumer<Entry> onRead) {
        this.onRead = onRead;
        this.context = context;
        this.home = home;
        this.enclosing = enclosing;
        this.seesTemporary = seesTemporary;
    }

    static Lookup ofStatement(StatementContext context, SessionState state) {
        return new Lookup(
                context,
                new Home(state.catalog(), state.schema(), state.zone()),
                List.of(),
                key -> true,
                context::noteSource);
    }

    /**
     * Checks the text of a new view or function with {@code define}, and records in the entry that it returns how that
     * text must be resolved later.
     */
    public static Entry define(StatementContext context, Entry draft, Function<Environment, Entry> define) {
        SessionState state = context.state();
        Set<String> used = new TreeSet<>();
        Predicate<String> note = key -> {
            if (!isTemporary(draft)) {
                throw SqlError.of(
                        "INVALID_TEMP_OBJ_REFERENCE",
                        "Cannot create the persistent object %s because it references the temporary %s.",
                        draft.name().quoted(),
                        key);
            }
            used.add(key);
            return true;
        };
        Home home = new Home(state.catalog(), state.schema(), state.zone());
        Set<String> read = new TreeSet<>();
        Entry defined = define.apply(new Lookup(
                context,
                home,
                List.of(draft),
                note,
                table -> read.add(table.name().toString())));
        return withHome(defined, home, used).withDetail(TableLineage.VIEW_SOURCES, defined.isView() ? read : null);
    }

    /** An object that no session defined: the names in its text are relative to its own schema. */
    public static Entry inOwnSchema(Entry entry) {
        return withHome(entry, new Home(entry.name().catalog(), entry.name().schema(), ZoneId.of("UTC")), Set.of());
    }

    private static Entry withHome(Entry entry, Home home, Set<String> used) {
        return entry.withDetail(
                "home",
                Doc.of("catalog", home.catalog, "schema", home.schema, "time_zone", home.zone.getId(), "uses", used));
    }

    /** Whether the object belongs to a session, or is a global temporary view. */
    public static boolean isTemporary(Entry entry) {
        int depth = entry.name().parts().size();
        return (entry.kind() != Kind.CATALOG && depth == 1) || (entry.isView() && depth == 2);
    }

    static ObjectName qualify(Kind kind, List<String> parts, String catalog, String schema) {
        int depth = kind == Kind.CATALOG ? 1 : kind == Kind.SCHEMA ? 2 : 3;
        if (parts.size() > depth) {
            throw SqlError.of(
                    "IDENTIFIER_TOO_MANY_NAME_PARTS",
                    "%s is not the name of a %s: it has more than %d parts.",
                    SqlError.quote(parts),
                    kind.noun(),
                    depth);
        }
        boolean path = FileReads.isPath(parts) || DeltaReads.isPath(parts);
        if (kind == Kind.TABLE && path) {
            throw SqlError.unsupported("this statement on a path, such as " + SqlError.quote(parts));
        }
        List<String> full = new ArrayList<>(List.of(catalog, schema).subList(0, depth - parts.size()));
        full.addAll(parts);
        return new ObjectName(full);
    }

    @Override
    public Environment.Relation relation(List<String> name, @Nullable AsOf asOf, Map<String, String> options) {
        Environment.Relation provided = context.provided(name);
        if (provided != null) {
            return provided;
        }
        Environment.Relation dataset = pipeline()
                .filter(unused -> asOf == null
                        && options.isEmpty()
                        && context.temporary(Kind.TABLE, new ObjectName(name)) == null)
                .map(pipeline -> pipeline.read(context, name))
                .orElse(null);
        if (dataset != null) {
            return dataset;
        } else if (FileReads.isPath(name) && asOf == null) {
            return asReader(() -> FileReads.atPath(context, name, new FormatOptions(options, zone())));
        }
        Entry entry = asReader(() -> DeltaReads.atPath(context, name)).orElseGet(() -> temporary(Kind.TABLE, name));
        if (entry == null) {
            ObjectName full = context.catalog()
                    .provideLegacy(context.operation(), qualify(Kind.TABLE, name, home.catalog, home.schema));
            Optional<Environment.Rows> builtIn = full.isBuiltIn()
                    ? new InformationSchema(context.metastore()).rows(full, context.privileges(), context::current)
                    : Optional.empty();
            if (builtIn.isPresent() && asOf == null) {
                context.transaction().refuse("COMMAND", "Reading information_schema");
                return builtIn.get();
            }
            entry = context.metastore()
                    .find(Kind.TABLE, full)
                    .orElseThrow(() -> CatalogError.missing(Kind.TABLE, SqlError.quote(name)));
        }
        onRead.accept(entry);
        return rowsOf(entry, asOf, options);
    }

    /** What a name stands for outside any pipeline. */
    public static Environment.Relation stored(StatementContext context, List<String> name) {
        StatementContext outside = context.seeing(context.state().within(null), Parameters.NONE);
        return ofStatement(outside, outside.state()).relation(name, null, Map.of());
    }

    /** The text of an object in the catalog does not see the pipeline that uses it. */
    private Optional<Datasets> pipeline() {
        return Optional.ofNullable(context.state().datasets())
                .filter(unused -> enclosing.stream().allMatch(Lookup::isTemporary));
    }

    @Override
    public Environment.Relation stream(List<String> name, Map<String, String> options) {
        return pipeline().orElseThrow(Environment::streamsOutside).stream(context, name, options);
    }

    @Override
    public FrameStep watermarked(dev.minilake.internal.sql.ast.Relation rows, Expression time, String delay) {
        return pipeline().orElseThrow(Environment::streamsOutside).watermarked(rows, time, delay);
    }

    @Override
    public Environment.Relation eventLog(List<String> name) {
        return asReader(() -> PipelineReads.eventLog(context, table(name)));
    }

    private Environment.Relation rowsOf(Entry entry, @Nullable AsOf asOf, Map<String, String> options) {
        boolean underPolicy = !enclosing.isEmpty()
                && enclosing.get(enclosing.size() - 1).isStored()
                && enclosing.get(enclosing.size() - 1).name().equals(entry.name());
        Optional<String> policy =
                underPolicy ? Optional.empty() : asReader(() -> context.door().read(entry, context::current));
        admitToTransaction(entry, options);
        if (!options.keySet().stream().allMatch(UNREPEATABLE::equalsIgnoreCase)) {
            throw SqlError.unsupported("WITH options on a table");
        } else if (asOf != null && entry.isTemporaryTable()) {
            throw TemporaryStorage.refusal("TIME_TRAVEL", entry);
        } else if (asOf != null) {
            asReader(() -> context.door().openUnfiltered(entry, Intent.READ, "Time travel"));
            return DeltaReads.relation(DeltaReads.asOf(context, DeltaReads.open(context, entry, "Time travel"), asOf));
        } else if (entry.attachment(FrameView.class).isPresent()) {
            return entry.attachment(FrameView.class).orElseThrow().read(context, entry);
        } else if (entry.isMetricView()) {
            return new Environment.MetricView(
                    entry.name().parts(),
                    entry.fields(),
                    entry.doc().text("view_definition"),
                    inside(entry),
                    isAnothers(entry));
        } else if (entry.isView() && !entry.isNativeView()) {
            return view(entry);
        } else if (policy.isPresent()) {
            context.transaction().refusePolicies(entry);
            Entry table = context.open(entry).entry();
            return new Environment.View(
                    table.name().parts(),
                    table.fields(),
                    List.of(),
                    policy.get(),
                    inside(table),
                    Environment.SchemaMode.COMPENSATION,
                    true);
        }
        return DeltaReads.relation(context.open(entry));
    }

    private void admitToTransaction(Entry entry, Map<String, String> options) {
        if (entry.isView() && !isTemporary(entry)) {
            context.transaction().read(entry);
        } else if (entry.isStored()
                && context.catalog().storage(entry) instanceof FileStorage
                && !new FormatOptions(options, zone()).flag(UNREPEATABLE, false)) {
            context.transaction()
                    .refuse(
                            "ILLEGAL_DATA_SOURCE_FOR_TRANSACTIONAL_READ",
                            "Reading " + entry.name().quoted() + ", which is not Delta, without WITH (" + UNREPEATABLE
                                    + " = true)");
        }
    }

    Environment.View view(Entry entry) {
        return new Environment.View(
                entry.name().parts(),
                entry.fields(),
                entry.details().texts("source_columns"),
                entry.doc().text("view_definition"),
                inside(entry),
                ViewSchemas.of(entry),
                isAnothers(entry));
    }

    private boolean isAnothers(Entry view) {
        return !isTemporary(view) && !view.owner().equals(currentUser());
    }

    /** What a view, a function or a table's policy uses is checked against its owner, not against the caller. */
    private <T> T asReader(Supplier<T> work) {
        Caller caller = context.door().caller();
        String reader = enclosing.stream()
                .filter(outer -> !isTemporary(outer))
                .reduce((outer, inner) -> inner)
                .map(Entry::owner)
                .orElseGet(caller::name);
        return caller.as(reader, work);
    }

    private Entry readable(Entry entry) {
        return asReader(() -> context.door().open(entry, Intent.READ));
    }

    @Override
    public Environment.@Nullable Relation tableFunction(
            String name, List<Argument> positional, Map<String, Argument> named) {
        Optional<Environment.Relation> unborn = pipeline()
                .filter(unused -> "table_changes".equals(name) && !positional.isEmpty())
                .map(pipeline -> pipeline.changes(context, SqlParser.name(FileReads.text(context, positional.get(0)))));
        if (unborn.isPresent()) {
            return unborn.get();
        } else if (DELTA_FUNCTIONS.contains(name)) {
            return asReader(
                    () -> DeltaReads.function(context, name, named.isEmpty() ? positional : List.of(), this::source));
        }
        if ("event_log".equals(name)) {
            return asReader(() -> PipelineReads.eventLog(context, positional));
        } else if (PipelineReads.STREAMS.contains(name)) {
            return PipelineReads.files(
                    context, pipeline().orElseThrow(Environment::streamsOutside), name, positional, named);
        } else if ("list_secrets".equals(name)) {
            return context.facilities().secrets().list(this, positional, named);
        }
        return "read_files".equals(name)
                ? asReader(() -> FileReads.function(context, positional, named, zone()))
                : null;
    }

    @Override
    public Environment.Relation description(List<String> name, boolean history, @Nullable Integer limit) {
        Entry table = table(name);
        return (history ? DeltaDescriptions.history(context, table, limit) : DeltaDescriptions.detail(context, table))
                .relation(table.name());
    }

    @Override
    public @Nullable Routine routine(List<String> name) {
        Entry entry = temporary(Kind.FUNCTION, name);
        if (entry == null && name.size() <= 3) {
            entry = context.metastore()
                    .find(Kind.FUNCTION, qualify(Kind.FUNCTION, name, home.catalog, home.schema))
                    .orElse(null);
        }
        return entry == null || Procedure.is(entry)
                ? null
                : new SqlFunction(readable(entry)).routine(context, inside(entry));
    }

    @Override
    public @Nullable UserFunction userFunction(List<String> name) {
        Entry entry =
                name.size() == 1 ? context.state().temporary(Kind.FUNCTION).get(ObjectName.fold(name.get(0))) : null;
        Optional<ClientFunction> registered =
                Optional.ofNullable(entry).flatMap(found -> found.attachment(ClientFunction.class));
        return registered.isPresent() && temporary(Kind.FUNCTION, name) != null
                ? registered.get().function().apply(context)
                : context.providedFunction(name);
    }

    @Override
    public @Nullable Expr variable(List<String> name) {
        Locals.Slot local = context.locals().find(name);
        if (local != null && seesTemporary.test("local variable `" + local.name() + "`")) {
            return local.get().value();
        }
        String simple = variableName(name);
        SessionState.Variable variable =
                simple == null ? null : context.state().variables().get(simple);
        return variable != null && seesTemporary.test("variable `" + simple + "`") ? variable.value() : null;
    }

    /** The folded name of a variable, if {@code name} has a form that a variable's can. */
    public static @Nullable String variableName(List<String> name) {
        ObjectName folded = new ObjectName(name);
        return List.of("", "session", "system.session").contains(folded.parent().toString()) ? folded.simple() : null;
    }

    @Override
    public Expr parameter(Expression.Parameter marker) {
        if (!enclosing.isEmpty()) {
            throw SqlError.of(
                    "UNSUPPORTED_FEATURE.PARAMETER_MARKER_IN_UNEXPECTED_STATEMENT",
                    "Parameter markers are not allowed in the text of a view or function.");
        }
        Parameters given = context.parameters();
        Parameter parameter = marker.name() != null
                ? given.named().get(marker.name())
                : marker.ordinal() <= given.positional().size()
                        ? given.positional().get(marker.ordinal() - 1)
                        : null;
        if (parameter == null) {
            throw SqlError.of(
                    "UNBOUND_SQL_PARAMETER",
                    "Found the unbound parameter: %s. Provide a value for it.",
                    marker.name() == null ? "_" + marker.position().column() : marker.name());
        }
        return ParameterValues.literal(parameter, marker, zone());
    }

    @Override
    public ZoneId zone() {
        return home.zone;
    }

    @Override
    public Instant now() {
        return context.now();
    }

    @Override
    public String currentCatalog() {
        return context.state().catalog();
    }

    @Override
    public String currentSchema() {
        return context.state().schema();
    }

    @Override
    public String currentUser() {
        return context.operation().sessionUser();
    }

    @Override
    public List<String> currentGroups() {
        return context.privileges().principals().groupsOf(currentUser());
    }

    @Override
    public String currentMetastore() {
        return context.facilities()
                .resources()
                .apply("metastores")
                .call("metastore_summary", Doc.EMPTY)
                .text("global_metastore_id");
    }

    @Override
    public boolean isOnWarehouse() {
        return context.state().onWarehouse();
    }

    @Override
    public boolean keepsLastMapKey() {
        return "LAST_WIN".equalsIgnoreCase(context.state().settings().get(SessionState.MAP_KEYS));
    }

    @Override
    public Optional<String> secret(String scope, String key) {
        return context.facilities().secrets().read(scope, key);
    }

    @Override
    public Optional<Function<ModelCall, @Nullable Object>> model(String function) {
        return context.facilities().models().of(function);
    }

    @Override
    public @Nullable Object evaluate(Expr constant) {
        return context.evaluator().evaluate(constant).value();
    }

    private Entry source(List<String> name) {
        Entry table = table(name);
        onRead.accept(table);
        return table;
    }

    private Entry table(List<String> name) {
        return asReader(() -> DeltaReads.atPath(context, name))
                .or(() -> context.metastore().find(Kind.TABLE, qualify(Kind.TABLE, name, home.catalog, home.schema)))
                .map(this::readable)
                .orElseThrow(() -> CatalogError.missing(Kind.TABLE, SqlError.quote(name)));
    }

    private @Nullable Entry temporary(Kind kind, List<String> name) {
        Entry entry = context.temporary(kind, new ObjectName(name));
        String noun = kind == Kind.TABLE ? "view " : "function ";
        return entry != null && seesTemporary.test(noun + entry.name().quoted()) ? entry : null;
    }

    private Lookup inside(Entry entry) {
        List<Entry> chain = new ArrayList<>(enclosing);
        chain.add(entry);
        if (enclosing.stream()
                .anyMatch(e -> e.kind() == entry.kind() && e.name().equals(entry.name()))) {
            throw SqlError.of(
                    entry.isView() ? "RECURSIVE_VIEW" : "CYCLIC_FUNCTION_REFERENCE",
                    "%s refers to itself (cycle: %s).",
                    entry.name().quoted(),
                    chain.stream().map(e -> e.name().quoted()).collect(Collectors.joining(" -> ")));
        } else if (chain.size() > MAX_NESTING) {
            throw SqlError.of(
                    "VIEW_EXCEED_MAX_NESTED_DEPTH", "Views and functions are nested more than %d deep.", MAX_NESTING);
        }
        if (entry.isStored()) {
            return new Lookup(context, home, chain, key -> false, table -> {});
        }
        Doc saved = entry.details().doc("home");
        Home its = new Home(saved.text("catalog"), saved.text("schema"), ZoneId.of(saved.text("time_zone")));
        return new Lookup(
                context, its, chain, saved.texts("uses")::contains, isTemporary(entry) ? onRead : table -> {});
    }

    @Override
    public boolean isOutsideUnityCatalog() {
        return ObjectName.HIVE_METASTORE.equals(home.catalog);
    }
}
