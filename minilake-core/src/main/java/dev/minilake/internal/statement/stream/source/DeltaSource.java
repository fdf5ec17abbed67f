package dev.minilake.internal.statement.stream.source;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.types.ValueCasts;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.stream.log.NumberedLog;
import dev.minilake.internal.tables.delta.ChangeFeed;
import dev.minilake.internal.tables.delta.DeltaTable;
import dev.minilake.internal.tables.delta.DeltaTables;
import dev.minilake.internal.tables.delta.MetadataColumn;
import dev.minilake.internal.tables.delta.TableProperties;
import dev.minilake.internal.tables.delta.log.DataFile;
import dev.minilake.internal.tables.delta.log.DeltaSnapshot;
import dev.minilake.internal.tables.delta.log.History;
import dev.minilake.internal.tables.delta.log.Metadata;
import dev.minilake.sql.DataType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that are added to a Delta table, or its change feed. An offset names the next version to read and the last
 * of its files that was read. In the starting version all the table's files count, and in later ones those it adds.
 */
final class DeltaSource implements StreamSource {
    private static final int USUAL_FILES = 1000;

    private final Name name;
    private final String location;
    private final Metadata metadata;
    private final FormatOptions options;
    private final BatchLimit limit;
    private final boolean feed;
    private long end = Long.MAX_VALUE;

    private record Offset(long version, int index, boolean starting) {
        static Offset of(Doc offset) {
            return new Offset(
                    offset.number("reservoirVersion"), (int) offset.number("index"), offset.flag("isStartingVersion"));
        }
    }

    private @Nullable Offset first;

    DeltaSource(Name name, DeltaTable table, FormatOptions options) {
        this.name = name;
        this.location = table.log().location().text();
        this.metadata = table.snapshot().metadata();
        this.options = options;
        this.limit = BatchLimit.of(options, USUAL_FILES);
        this.feed = options.flag("readChangeFeed", options.flag("readChangeData", false));
        if (options.has("versionAsOf") || options.has("timestampAsOf")) {
            throw SqlError.of(
                    "DELTA_UNSUPPORTED_TIME_TRAVEL_VIEWS",
                    "Cannot time travel views, subqueries, streams or change data feed queries.");
        } else if (options.has("startingVersion") && options.has("startingTimestamp")) {
            throw SqlError.of(
                    "DELTA_STARTING_VERSION_AND_TIMESTAMP_BOTH_SET",
                    "Please either provide 'startingVersion' or 'startingTimestamp'.");
        }
        options.require("startingVersion", text -> text.matches("(?i)\\d{1,18}|latest"), "a version or 'latest'");
        options.requireDefault("withEventTimeOrder", "false");
        Stream.of("schemaTrackingLocation", "excludeRegex", "endingVersion", "endingTimestamp")
                .forEach(option -> options.requireDefault(option, ""));
    }

    Environment.Relation relation(DeltaTable table) {
        Entry entry = table.entry();
        return feed
                ? new Environment.Table(
                        entry.name().parts(),
                        Stream.concat(entry.fields().stream(), ChangeFeed.ADDED.stream())
                                .toList(),
                        this)
                : new Environment.Files(
                        entry.name().parts(),
                        entry.columns().stream().map(TableColumn::described).toList(),
                        new MetadataColumn(table).type(),
                        this);
    }

    /** The table as it is now, if the caller may read all of it. */
    static DeltaTable table(StatementContext context, Name name) {
        Entry entry = context.door().openUnfiltered(context.require(Kind.TABLE, name), Intent.READ, "Streaming");
        if (!DeltaTables.isDelta(entry) || !(context.open(entry) instanceof DeltaTable table)) {
            throw SqlError.unsupported("streaming from " + entry.name().quoted() + ", which is not a Delta table");
        }
        return table;
    }

    @Override
    public String kind() {
        return feed ? "delta changes" : "delta";
    }

    @Override
    public String description() {
        return "DeltaSource[" + location + "]";
    }

    /** The first offset is noted in the log, since a batch that runs again must start where it did. */
    @Override
    public void open(StatementContext context, NumberedLog log) {
        DeltaTable table = table(context, name);
        if (log.last() < 0) {
            log.add(0, written(start(context, table)));
        }
        Doc noted = log.get(0);
        requireSame(noted.text("reservoirId"), table);
        first = Offset.of(noted);
    }

    private Offset start(StatementContext context, DeltaTable table) {
        long latest = table.snapshot().version();
        if (options.has("startingTimestamp")) {
            Instant time = (Instant) new ValueCasts(context.zone(), false)
                    .cast(options.text("startingTimestamp", ""), DataType.STRING, DataType.TIMESTAMP);
            return new Offset(table.history().versionFrom(Objects.requireNonNull(time)), -1, false);
        } else if (!options.has("startingVersion")) {
            return new Offset(latest, -1, true);
        }
        String given = options.text("startingVersion", "");
        return new Offset(
                "latest".equalsIgnoreCase(given)
                        ? latest + 1
                        : table.written().at(Long.parseLong(given)).snapshot().version(),
                -1,
                false);
    }

    @Override
    public void holdEnd(StatementContext context, Doc reached) {
        end = current(context).snapshot().version();
    }

    @Override
    public Doc next(StatementContext context, Doc reached, boolean limited) {
        DeltaTable table = current(context);
        Offset from = position(reached);
        Offset at = from;
        BatchLimit left = limited ? limit : BatchLimit.NONE;
        while (at.version() <= Math.min(end, table.snapshot().version()) && !left.isReached()) {
            List<DataFile> files = inTurn(files(table, at));
            int index = at.index();
            // The changes of one commit stay together.
            while (index + 1 < files.size() && (!left.isReached() || (feed && !at.starting()))) {
                left = left.after(files.get(++index).size());
            }
            at = index + 1 < files.size()
                    ? new Offset(at.version(), index, at.starting())
                    : new Offset(at.version() + 1, -1, false);
        }
        return at.equals(from) ? reached : written(at);
    }

    @Override
    public String rows(StatementContext context, Doc from, Doc to, List<Expr.Column> columns, IntPredicate isUsed) {
        DeltaTable table = current(context).written();
        Offset start = position(from);
        Offset stop = position(to);
        List<DataFile> read = new ArrayList<>();
        for (Offset at = start;
                at.version() <= stop.version() && !at.equals(stop) && (!feed || at.starting());
                at = new Offset(at.version() + 1, -1, false)) {
            List<DataFile> files = files(table, at);
            Set<DataFile> chosen = new HashSet<>(inTurn(files)
                    .subList(at.index() + 1, at.version() == stop.version() ? stop.index() + 1 : files.size()));
            files.stream().filter(chosen::contains).forEach(read::add);
        }
        if (!feed) {
            return new MetadataColumn(table.over(read)).sql(columns, null, isUsed);
        }
        long millis = table.history().times().getOrDefault(start.version(), 0L);
        String inserts = "SELECT *, 'insert', " + context.runner().sql(Exprs.literal(start.version())) + ", "
                + context.runner().sql(Exprs.literal(Instant.ofEpochMilli(millis), DataType.TIMESTAMP)) + " FROM "
                + table.over(read).scan();
        long firstCommit = start.starting() ? start.version() + 1 : start.version();
        return firstCommit >= stop.version()
                ? "(" + inserts + ")"
                : "(" + inserts + " UNION ALL FROM " + new ChangeFeed(table, firstCommit, stop.version() - 1).scan()
                        + ")";
    }

    @Override
    public SqlError changed() {
        return SqlError.of(
                "DELTA_SCHEMA_CHANGED_WITH_VERSION",
                "Detected schema change in %s. Please try restarting the query. If this issue repeats across"
                        + " query restarts without making progress, you have made an incompatible schema change"
                        + " and need to start your query from scratch using a new checkpoint directory.",
                location);
    }

    private DeltaTable current(StatementContext context) {
        DeltaTable table = table(context, name);
        requireSame(metadata.doc().text("id"), table);
        Metadata now = table.snapshot().metadata();
        if (!ChangeFeed.fits(now.fields(), metadata.fields()) || !ChangeFeed.fits(metadata.fields(), now.fields())) {
            throw changed();
        }
        return table;
    }

    private static void requireSame(String id, DeltaTable table) {
        String found = table.snapshot().metadata().doc().text("id");
        if (!id.equals(found)) {
            throw SqlError.of(
                    "DIFFERENT_DELTA_TABLE_READ_BY_STREAMING_SOURCE",
                    "The streaming query was reading from an unexpected Delta table (id = '%s'). It used to read"
                            + " from another Delta table (id = '%s') according to checkpoint. Delete the"
                            + " checkpoint to restart from scratch.",
                    found,
                    id);
        }
    }

    /** The files that a version gives to the stream, in the log's order. */
    private List<DataFile> files(DeltaTable table, Offset at) {
        if (at.starting()) {
            DeltaSnapshot then = table.written().at(at.version()).snapshot();
            requireReadable(then.metadata(), at.version());
            if (feed && !then.metadata().enables(TableProperties.CHANGE_FEED)) {
                throw SqlError.of(
                        "DELTA_MISSING_CHANGE_DATA",
                        "Change data was not recorded for version %d of %s. To record it, use ALTER TABLE"
                                + " ... SET TBLPROPERTIES (delta.enableChangeDataFeed = true).",
                        at.version(),
                        location);
            }
            return then.files();
        }
        List<Doc> actions = table.log().actions(at.version());
        Optional<Doc> redefined = actions.stream()
                .flatMap(action -> action.findDoc("metaData").stream())
                .findFirst();
        if (redefined.isPresent()
                && at.version() > 0
                && at.version() != position(Doc.EMPTY).version()) {
            requireReadable(table.written().at(at.version() - 1).snapshot().metadata(), at.version());
        }
        redefined.ifPresent(then -> requireReadable(new Metadata(then), at.version()));
        List<DataFile> added = changing(actions, "add");
        if (feed || changing(actions, "remove").isEmpty()) {
            return added;
        } else if (options.flag("skipChangeCommits", false)) {
            return List.of();
        } else if (options.flag("ignoreChanges", options.flag("ignoreFileDeletion", false))
                || (added.isEmpty() && options.flag("ignoreDeletes", false))) {
            return added;
        }
        throw added.isEmpty()
                ? SqlError.of(
                        "DELTA_SOURCE_IGNORE_DELETE",
                        "Detected deleted data from streaming source at version %d. This is currently not supported."
                                + " If you'd like to ignore deletes, set the option 'ignoreDeletes' to 'true'. The"
                                + " source table can be found at path %s.",
                        at.version(),
                        location)
                : SqlError.of(
                        "DELTA_SOURCE_TABLE_IGNORE_CHANGES",
                        "Detected a data update (for example %s) in the source table at version %d. This is"
                                + " currently not supported. If this is going to happen regularly and you are okay to"
                                + " skip changes, set the option 'skipChangeCommits' to 'true'. If you would like the"
                                + " data update to be reflected, please restart this query with a fresh checkpoint"
                                + " directory. The source table can be found at path %s.",
                        History.info(actions).findText("operation").orElse("a write"),
                        at.version(),
                        location);
    }

    private void requireReadable(Metadata then, long version) {
        if (!ChangeFeed.fits(then.fields(), metadata.fields())) {
            throw metadata.isMapped()
                    ? SqlError.of(
                            "DELTA_STREAMING_INCOMPATIBLE_SCHEMA_CHANGE_USE_SCHEMA_LOG",
                            "Streaming read is not supported on tables with read-incompatible schema changes (e.g."
                                    + " rename or drop or datatype changes), as %s has near version %d.",
                            location,
                            version)
                    : changed();
        }
    }

    private static List<DataFile> changing(List<Doc> actions, String kind) {
        return actions.stream()
                .flatMap(action -> action.findDoc(kind).stream())
                .map(DataFile::new)
                .filter(DataFile::changesData)
                .toList();
    }

    /** An order that does not depend on which checkpoint of the log the files were read from. */
    private static List<DataFile> inTurn(List<DataFile> files) {
        return files.stream()
                .sorted(Comparator.comparing((DataFile file) ->
                                file.doc().findNumber("modificationTime").orElse(0L))
                        .thenComparing(DataFile::key))
                .toList();
    }

    private Offset position(Doc offset) {
        return offset.isEmpty() ? Objects.requireNonNull(first) : Offset.of(offset);
    }

    private Doc written(Offset offset) {
        return Doc.of(
                        "sourceVersion",
                        1,
                        "reservoirId",
                        metadata.doc().text("id"),
                        "reservoirVersion",
                        offset.version())
                .merge(Doc.of("index", offset.index(), "isStartingVersion", offset.starting()));
    }
}
