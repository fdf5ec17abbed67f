package dev.minilake.internal.statement.io;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.CatalogError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.engine.CommitLabel;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.ast.DataStatement;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Statement;
import dev.minilake.internal.sql.ast.TableStatement;
import dev.minilake.internal.sql.ast.TableStatement.Clauses;
import dev.minilake.internal.sql.ast.TableStatement.CreateMode;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.statement.context.SessionState;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.ddl.ObjectStatements;
import dev.minilake.internal.statement.dml.DataStatements;
import dev.minilake.internal.statement.io.FrameWrite.Mode;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.statement.transaction.Transactions;
import dev.minilake.internal.tables.delta.Clustering;
import dev.minilake.internal.tables.delta.ColumnRules;
import dev.minilake.internal.tables.delta.DeltaTable;
import dev.minilake.internal.tables.delta.DeltaTables;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Saves a DataFrame, as one CREATE TABLE, one INSERT or one change of a folder. */
public final class FrameWrites {
    private final StatementContext context;
    private final FrameWrite write;
    private final FormatOptions options;
    private final Name name;
    private final CommitLabel label;
    private UnaryOperator<CommitLabel> relabel = UnaryOperator.identity();

    private FrameWrites(StatementContext context, FrameWrite write, Name name) {
        this.context = context;
        this.write = write;
        this.options = new FormatOptions(write.options(), context.zone());
        this.name = name;
        this.label = new CommitLabel(
                null,
                Doc.EMPTY,
                write.options()
                        .getOrDefault(
                                "userMetadata", context.state().commitLabel().userMetadata()),
                progress(options));
    }

    /** Takes effect once, at its end, so a statement may repeat it after a conflict. */
    public static void run(StatementContext context, FrameWrite write) {
        String format = Objects.requireNonNullElse(write.format(), "delta");
        if (!write.partitionBy().isEmpty() && !write.clusterBy().isEmpty()) {
            throw SqlError.of(
                    "SPECIFY_CLUSTER_BY_WITH_PARTITIONED_BY_IS_NOT_ALLOWED",
                    "Cannot specify both CLUSTER BY and PARTITIONED BY.");
        }
        if (write.table() != null) {
            new FrameWrites(withOverwriteMode(context, write), write, write.table()).toTable();
        } else if ("noop".equals(format)) {
            discard(context, write);
        } else if ("delta".equals(format)) {
            new FrameWrites(withOverwriteMode(context, write), write, FrameReads.deltaAt(path(write))).toTable();
        } else {
            FileWrites.save(context, write, FrameReads.requireFileFormat(format), path(write));
        }
    }

    /** As {@link #run}, to a Delta table whose history gives the commit another name. */
    public static void runAs(StatementContext context, FrameWrite write, String operation, Doc parameters) {
        FrameWrites writes = new FrameWrites(
                withOverwriteMode(context, write),
                write,
                write.table() == null ? FrameReads.deltaAt(path(write)) : write.table());
        writes.relabel = label -> label.named(operation, parameters);
        writes.toTable();
    }

    private static StatementContext withOverwriteMode(StatementContext context, FrameWrite write) {
        return !write.overwrites()
                ? context
                : context.seeing(
                        context.state()
                                .withSetting(
                                        SessionState.OVERWRITE_MODE,
                                        write.isDynamic(context.state()) ? "dynamic" : "static"),
                        context.parameters());
    }

    private static String path(FrameWrite write) {
        String path = write.options().get("path");
        if (path == null) {
            throw FrameReads.noPath();
        }
        return path;
    }

    private static void discard(StatementContext context, FrameWrite write) {
        try (Cursor rows =
                context.evaluator().query(context.analyzer().frame(write.rows()).query())) {
            while (rows.next() != null) {
                context.operation().checkCancelled();
            }
        }
    }

    private static Doc progress(FormatOptions options) {
        if (options.has("txnAppId") != options.has("txnVersion")) {
            throw SqlError.of(
                    "DELTA_INVALID_IDEMPOTENT_WRITES_OPTIONS",
                    "Both txnVersion and txnAppId must be specified for idempotent writes.");
        }
        options.require("txnVersion", text -> text.matches("\\d{1,18}"), "a number that is not negative");
        return options.has("txnAppId")
                ? Doc.of(
                        "appId",
                        options.text("txnAppId", ""),
                        "version",
                        Long.parseLong(options.text("txnVersion", "")))
                : Doc.EMPTY;
    }

    private void toTable() {
        options.requireDefault("dataChange", "true");
        options.requireDefault("replaceOn", "");
        Optional<Entry> path = context.path(name);
        // saveAsTable passes over a temporary view of the same name.
        Name full = path.isPresent() || write.needsTable()
                ? name
                : Name.of(context.qualify(Kind.TABLE, name).parts(), Position.NONE);
        ObjectName locked = write.needsTable()
                ? context.writableTable(name, "INSERT").name()
                : path.map(Entry::name).orElseGet(() -> new ObjectName(full.parts()));
        context.locked(locked, () -> {
            boolean unborn = path.isPresent() && !context.delta().hasLog(context.operation(), path.get());
            Entry old = unborn ? null : context.find(Kind.TABLE, full).orElse(null);
            if (old == null) {
                create(full);
            } else if (write.mode() == Mode.ERROR_IF_EXISTS) {
                throw write.table() == null
                        ? SqlError.of(
                                "DELTA_PATH_EXISTS",
                                "Cannot write to already existent path %s without setting OVERWRITE = 'true'.",
                                path(write))
                        : CatalogError.exists(Kind.TABLE, old.name());
            } else if (write.mode() != Mode.IGNORE) {
                change(full, context.writableTable(full, "INSERT"));
            }
            return locked;
        });
    }

    private void create(Name full) {
        AnalyzedFrame frame = context.analyzer().frame(write.rows());
        String location = write.table() == null ? null : write.options().get("path");
        if (location != null && write.mode() == Mode.OVERWRITE && "delta".equals(format())) {
            Entry there = context.path(FrameReads.deltaAt(location)).orElseThrow();
            if (context.delta().hasLog(context.operation(), there) && !options.flag("overwriteSchema", false)) {
                WrittenSchema.check(
                        context.current(there),
                        frame.columns(),
                        options.flag("mergeSchema", context.state().autoMerges()),
                        true,
                        false);
            }
        }
        CreateMode mode = switch (write.mode()) {
            case REPLACE -> CreateMode.REPLACE;
            case CREATE_OR_REPLACE -> CreateMode.OR_REPLACE;
            case OVERWRITE -> write.table() == null ? CreateMode.CREATE : CreateMode.OR_REPLACE;
            default -> CreateMode.CREATE;
        };
        define(full, mode, frame, clauses(write.clusterBy(), null, write.allProperties()));
    }

    private void change(Name full, Entry old) {
        boolean delta = ColumnRules.appliesTo(old);
        if (write.mode() == Mode.REPLACE || write.mode() == Mode.CREATE_OR_REPLACE) {
            define(
                    full,
                    CreateMode.OR_REPLACE,
                    context.analyzer().frame(write.rows()),
                    clauses(write.clusterBy(), null, write.allProperties()));
            return;
        } else if (!write.needsTable()) {
            requireSamePlace(old);
        }
        if (!label.progress().isEmpty() && context.open(old) instanceof DeltaTable table && hasTaken(table)) {
            return;
        }
        AnalyzedFrame frame = context.analyzer().frame(write.rows());
        Expression where = replaceWhere();
        if (delta
                && write.overwrites()
                && !write.isByPosition()
                && options.flag("overwriteSchema", false)
                && reshapes(old, frame)) {
            replaceSchema(full, old, frame, where);
            return;
        }
        requireSameLayout(old);
        boolean merges = options.flag("mergeSchema", context.state().autoMerges());
        if (delta && !write.isByPosition()) {
            WrittenSchema.check(
                    old,
                    frame.columns(),
                    merges,
                    write.overwrites(),
                    write.table() != null && write.mode() != Mode.OVERWRITE);
        } else if (write.mode() == Mode.OVERWRITE && !WrittenSchema.isSame(old, frame.columns())) {
            throw SqlError.unsupported("overwriting a table of plain files with other columns; drop it first");
        }
        boolean asReplace = write.mode() == Mode.OVERWRITE && write.table() != null && where == null;
        List<String> using = write.overwrites() && options.has("replaceUsing")
                ? List.of(options.text("replaceUsing", "").strip().split("\\s*,\\s*", -1))
                : List.of();
        DataStatement insert = new DataStatement.Insert(
                full,
                null,
                write.overwrites() && where == null && using.isEmpty(),
                List.of(),
                List.of(),
                !write.isByPosition(),
                delta && (merges || !write.isByPosition()),
                where,
                using,
                null,
                query(frame),
                null);
        commit(
                insert,
                asReplace ? label.named("CREATE OR REPLACE TABLE AS SELECT", described(old)) : label,
                () -> DataStatements.run(context, insert));
    }

    private boolean hasTaken(DeltaTable table) {
        Doc last = table.snapshot().transactions().get(label.progress().text("appId"));
        return last != null && last.number("version") >= label.progress().number("version");
    }

    private @Nullable Expression replaceWhere() {
        if (write.replaceWhere() != null || !write.overwrites() || !options.has("replaceWhere")) {
            return write.replaceWhere();
        } else if (write.mode() == Mode.OVERWRITE_PARTITIONS
                || "dynamic".equalsIgnoreCase(options.text("partitionOverwriteMode", ""))) {
            throw SqlError.of(
                    "DELTA_REPLACE_WHERE_WITH_DYNAMIC_PARTITION_OVERWRITE",
                    "A 'replaceWhere' expression and 'partitionOverwriteMode'='dynamic' cannot both be set"
                            + " in the DataFrameWriter options.");
        }
        return SqlParser.expression(options.text("replaceWhere", ""));
    }

    private boolean reshapes(Entry old, AnalyzedFrame frame) {
        return !WrittenSchema.isSame(old, frame.columns())
                || !sameNames(write.partitionBy(), partitions(old))
                || !(write.clusterBy().isEmpty() || sameNames(write.clusterBy(), old.clustering()));
    }

    /** Unlike REPLACE TABLE, this leaves the table its properties and its comment. */
    private void replaceSchema(Name full, Entry old, AnalyzedFrame frame, @Nullable Expression where) {
        if (where != null) {
            throw SqlError.unsupported("overwriteSchema when only some rows are replaced");
        } else if (write.isDynamic(context.state())
                && !(write.partitionBy().isEmpty() && partitions(old).isEmpty())) {
            throw SqlError.of(
                    "DELTA_OVERWRITE_SCHEMA_WITH_DYNAMIC_PARTITION_OVERWRITE",
                    "'overwriteSchema' cannot be used in dynamic partition overwrite mode.");
        }
        Map<String, String> properties = new LinkedHashMap<>(old.properties());
        properties.remove(Clustering.COLUMNS);
        properties.putAll(write.allProperties());
        define(
                full,
                CreateMode.OR_REPLACE,
                frame,
                clauses(write.clusterBy().isEmpty() ? old.clustering() : write.clusterBy(), old.comment(), properties));
    }

    private void requireSamePlace(Entry old) {
        String own = ColumnRules.appliesTo(old)
                ? "delta"
                : ObjectName.fold(old.doc().findText("data_source_format").orElse("delta"));
        if (write.format() != null && !own.equals(write.format())) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE",
                    "The format of the existing table %s is %s. It doesn't match the specified format %s.",
                    old.name().quoted(),
                    own,
                    write.format());
        }
        String given = write.options().get("path");
        if (given != null
                && !old.isPath()
                && ("MANAGED".equals(old.tableType())
                        || !context.door()
                                .open(context.qualifyPath(given), Intent.READ)
                                .canonical()
                                .equals(context.door()
                                        .open(old.doc().text("storage_location"), Intent.READ)
                                        .canonical()))) {
            throw SqlError.of(
                    "DELTA_TABLE_LOCATION_MISMATCH",
                    "The location of the existing table %s doesn't match the specified location %s.",
                    old.name().quoted(),
                    given);
        }
    }

    private void requireSameLayout(Entry old) {
        if (!write.partitionBy().isEmpty() && !sameNames(write.partitionBy(), partitions(old))) {
            throw SqlError.of(
                    "DELTA_METADATA_MISMATCH",
                    "Partition columns do not match the partition columns of the table. Given: %s. Table:"
                            + " %s. To change them, overwrite with the option overwriteSchema.",
                    write.partitionBy(),
                    partitions(old));
        } else if (!write.clusterBy().isEmpty() && !sameNames(write.clusterBy(), old.clustering())) {
            throw SqlError.of(
                    "DELTA_CLUSTERING_COLUMNS_MISMATCH",
                    "The provided clustering columns do not match the existing table's. Provided: %s. Existing: %s.",
                    write.clusterBy(),
                    old.clustering());
        }
    }

    private void define(Name full, CreateMode mode, AnalyzedFrame frame, Clauses clauses) {
        TableStatement create =
                new TableStatement.CreateTable(full, mode, false, false, List.of(), List.of(), clauses, query(frame));
        String saveMode = switch (write.mode()) {
            case APPEND -> "Append";
            case OVERWRITE -> "Overwrite";
            case IGNORE -> "Ignore";
            default -> "ErrorIfExists";
        };
        Doc asked = Doc.of("partitionBy", DeltaTables.json(write.partitionBy()));
        commit(
                create,
                write.table() == null
                        ? label.named("WRITE", Doc.of("mode", saveMode).merge(asked))
                        : write.mode() == Mode.OVERWRITE
                                ? label.named(
                                        "CREATE OR REPLACE TABLE AS SELECT",
                                        asked.with("clusterBy", DeltaTables.json(clauses.clusterBy()))
                                                .with("isManaged", Boolean.toString(clauses.location() == null))
                                                .with("description", clauses.comment())
                                                .with(
                                                        "properties",
                                                        Doc.from(clauses.properties())
                                                                .toJson()))
                                : label,
                () -> ObjectStatements.run(context, create));
    }

    private void commit(Statement statement, CommitLabel labelled, Supplier<Cursor> work) {
        context.operation().labelCommits(relabel.apply(labelled));
        Transactions.run(context, statement, work).close();
    }

    private Clauses clauses(List<String> clusterBy, @Nullable String comment, Map<String, String> properties) {
        Map<String, String> rest = new LinkedHashMap<>(properties);
        String described = rest.containsKey("comment") ? rest.remove("comment") : comment;
        String location = rest.containsKey("location")
                ? rest.remove("location")
                : write.options().get("path");
        return new Clauses(
                format(),
                fileOptions(),
                write.partitionBy(),
                clusterBy,
                options.flag("clusterByAuto", false),
                write.table() == null ? null : location,
                described,
                rest,
                null,
                null);
    }

    private String format() {
        return Objects.requireNonNullElse(write.format(), "delta");
    }

    private Map<String, String> fileOptions() {
        Map<String, String> kept = FrameReads.ignoringCase("delta".equals(format()) ? Map.of() : write.options());
        kept.remove("path");
        return kept;
    }

    private static Doc described(Entry table) {
        return Doc.of(
                        "partitionBy",
                        DeltaTables.json(partitions(table)),
                        "clusterBy",
                        DeltaTables.json(table.clustering()))
                .with("isManaged", Boolean.toString("MANAGED".equals(table.tableType())))
                .with("description", table.comment())
                .with("properties", Doc.from(table.properties()).toJson());
    }

    private static Query query(AnalyzedFrame frame) {
        return Query.of(new QueryBody.Frame(frame));
    }

    private static List<String> partitions(Entry table) {
        return table.partitionColumns().stream().map(TableColumn::name).toList();
    }

    private static boolean sameNames(List<String> first, List<String> second) {
        return new ObjectName(first).equals(new ObjectName(second));
    }
}
