package dev.minilake.internal.tables.delta;

import dev.minilake.Doc;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.Ids;
import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.NewRows;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.catalog.location.Locations;
import dev.minilake.internal.engine.Engine;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.ast.Alteration;
import dev.minilake.internal.tables.delta.log.DeltaLog;
import dev.minilake.internal.tables.delta.log.DeltaSnapshot;
import dev.minilake.internal.tables.delta.log.Metadata;
import dev.minilake.internal.tables.delta.log.PieceTables;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Clock;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The Delta tables of one lake: finds their logs, and opens, creates and redefines them. */
public final class DeltaTables {
    static final String MANAGED_ROOT = "s3://minilake/tables";

    private static final int CACHED_LOGS = 256;

    private final Locations locations;
    private final Clock clock;
    private final HeldLogs held;
    private final boolean holds;
    private final CommitOrder commits = new CommitOrder();
    private final Map<Path, DeltaLog> logs = new LinkedHashMap<>(CACHED_LOGS, 0.75f, true);

    private final LoggedDefinitions definitions = new LoggedDefinitions(this);

    /** With {@code holds}, a new managed table has a {@link HeldLog} at first. */
    public DeltaTables(Locations locations, Clock clock, Engine engine, boolean holds) {
        this.held = new HeldLogs(new PieceTables(engine), locations);
        this.holds = holds;
        locations.beforeAccess(held::writeOutAround);
        this.locations = locations;
        this.clock = clock;
    }

    /** Whether the table's rows are in Delta files. Every managed table calls its format DELTA. */
    public static boolean isDelta(Entry table) {
        return table.isStored()
                && ("MANAGED".equals(table.tableType())
                        ? isLogged(table)
                        : "DELTA".equals(table.doc().get("data_source_format")));
    }

    /** The entry that stands for {@code delta.`path`}. It is in no catalog, and has no columns until it is opened. */
    public Entry atPath(String path) {
        Doc fields = Doc.of("table_type", "EXTERNAL", "data_source_format", "DELTA", "storage_location", path)
                .merge(Doc.of("owner", Ids.USER_NAME, "created_at", clock.millis()));
        return Entry.of(Kind.TABLE, ObjectName.of("delta", path), fields);
    }

    public static boolean isPath(Entry table) {
        return table.isPath();
    }

    /** Whether a user's properties make a managed table Delta. */
    public static boolean asksForDelta(Map<String, String> properties) {
        return properties.keySet().stream()
                .map(ObjectName::fold)
                .anyMatch(key -> key.startsWith("delta.") && !key.startsWith(Entry.CHECK_PREFIX));
    }

    /** A folder for a new managed table, which nothing uses. */
    public Location freshLocation() {
        return locations.resolve(freshUrl());
    }

    public static String freshUrl() {
        return MANAGED_ROOT + "/" + UUID.randomUUID();
    }

    /** A managed table's entry, for rows that are to be Delta files at a location. */
    public static Entry managedAt(Entry table, String location) {
        return table.with("storage_location", location).withDetail(Definition.LOGGED, Doc.EMPTY);
    }

    public Location location(Entry table) {
        return locations.resolve(table.doc().text("storage_location"));
    }

    public boolean hasLog(Operation operation, Entry table) {
        return log(table).latest(operation).isPresent();
    }

    /** The newest version. A table that was registered before its log was written is empty. */
    public DeltaTable open(Operation operation, Entry table) {
        DeltaLog log = log(table);
        DeltaSnapshot snapshot = log.latest(operation).orElse(null);
        if (snapshot != null) {
            snapshot.metadata().fields();
            Entry shown = Definition.isCurrent(table, snapshot) ? table : Definition.shown(table, snapshot);
            return new DeltaTable(operation, clock, log, snapshot, snapshot.metadata(), shown);
        } else if (isLogged(table) || table.columns().isEmpty()) {
            throw SqlError.of(
                    Files.exists(log.location().path()) ? "DELTA_MISSING_DELTA_TABLE" : "DELTA_PATH_DOES_NOT_EXIST",
                    "%s is not a Delta table: it has no _delta_log.",
                    log.location());
        }
        return unborn(operation, log, table, Definition.create(table, null, clock.millis()));
    }

    /** The entry with the definition in its log. If that is unreadable, the error is left to readers of rows. */
    public Entry current(Operation operation, Entry table) {
        try {
            return definitions.current(operation, table);
        } catch (MiniLakeException unreadable) {
            operation.checkCancelled();
            return table;
        }
    }

    /** Writes a table's first version, or with {@code replace} the next one, with the rows of a query if given. */
    public void create(Operation operation, Entry table, @Nullable NewRows rows, boolean replace) {
        // A managed table has a location that nothing has used, unless it replaces another.
        // In hive_metastore it is no secret, and users look into it.
        boolean fresh = holds
                && "MANAGED".equals(table.tableType())
                && table.doc().text("storage_location").startsWith(MANAGED_ROOT)
                && !(replace && hasLog(operation, table));
        if (fresh) {
            held.add(table.doc().text("storage_location"));
        }
        try {
            create(target(operation, table, replace), table, rows, replace);
        } catch (RuntimeException e) {
            if (fresh) {
                delete(table);
            }
            throw e;
        }
    }

    private void create(DeltaTable target, Entry table, @Nullable NewRows rows, boolean replace) {
        boolean exists = target.snapshot().version() >= 0;
        try (Transaction transaction = target.begin()) {
            if (exists) {
                transaction.define(Definition.create(table, target.snapshot().metadata(), clock.millis()));
                transaction.clusterAs(table);
            }
            transaction.remove(target.snapshot().files(), true);
            target.snapshot().transactions().keySet().stream()
                    .filter(id -> id.startsWith(DeltaTable.LOAD_PREFIX))
                    .forEach(id -> transaction.mark(id, 0));
            if (rows != null) {
                transaction.measure(transaction.write(rows));
            }
            Doc parameters = Doc.of("partitionBy", json(transaction.metadata().partitionColumns()))
                    .with("clusterBy", json(table.clustering()))
                    .with("isManaged", Boolean.toString("MANAGED".equals(table.tableType())))
                    .with("description", table.comment())
                    .with(
                            "properties",
                            Doc.from(transaction.metadata().configuration()).toJson());
            transaction.commit(
                    (replace ? "CREATE OR REPLACE TABLE" : "CREATE TABLE") + (rows == null ? "" : " AS SELECT"),
                    parameters);
        }
    }

    /** Creates a table, and gives its entry with the definition that the log has. */
    Entry created(Operation operation, Entry table, @Nullable String rows) {
        create(operation, table, rows == null ? null : NewRows.of(rows), false);
        return reopen(operation, table);
    }

    /** Commits what has changed between two entries. No data file changes. */
    public Entry alter(Operation operation, Entry before, Entry after, List<Alteration> changes) {
        if (Definition.same(before, after) && changes.isEmpty()) {
            return after;
        } else if (!isLogged(after) && !hasLog(operation, after)) {
            return after;
        }
        if (after.columns().isEmpty() && !before.columns().isEmpty()) {
            throw TableRules.needsColumn(after);
        }
        DeltaTable table = open(operation, after);
        Metadata old = table.snapshot().metadata();
        if (!Definition.isCurrent(after, table.snapshot())) {
            throw Transaction.conflict(table.log());
        }
        try (Transaction transaction = table.begin()) {
            transaction.define(Definition.alter(old, before, after, changes));
            transaction.clusterAs(after);
            if (!transaction.isEmpty()
                    || TableProperties.isCatalogManaged(before) != TableProperties.isCatalogManaged(after)) {
                Alterations.commit(transaction, before, after, changes);
            }
        }
        return reopen(operation, after);
    }

    /** Forgets every log, as a reset must. */
    public synchronized void clear(Operation operation) {
        logs.clear();
        held.clear(operation);
    }

    public HeldLogs held() {
        return held;
    }

    /** Makes sure that the folder at a table's storage location is on disk, for an engine that reads it itself. */
    public void writeOut(String location) {
        held.find(location).ifPresent(DeltaLog::writeOut);
    }

    /** Deletes the files of a managed table. */
    public void delete(Entry table) {
        held.remove(table.doc().text("storage_location"));
        Path folder = location(table).path();
        synchronized (this) {
            logs.remove(folder);
        }
        Disk.delete(folder);
    }

    /** The version that a new table follows: none, or with {@code replace} whatever is at its location. */
    DeltaTable target(Operation operation, Entry table, boolean replace) {
        DeltaLog log = log(table);
        DeltaSnapshot old = log.latest(operation).orElse(null);
        Path folder = log.location().path();
        // A stream's first batch may find its own checkpoint there.
        boolean streams = table.isPath() && !operation.label().progress().isEmpty();
        if (old != null && replace) {
            return new DeltaTable(operation, clock, log, old, old.metadata(), table);
        } else if (old != null
                || (log.held().isEmpty()
                        && (Files.isRegularFile(folder)
                                || (!streams && Disk.list(folder).stream().anyMatch(DeltaTables::isForeign))))) {
            throw SqlError.of(
                    "DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION",
                    "Cannot create table %s. The associated location ('%s') is not empty.",
                    table.name().quoted(),
                    log.location());
        }
        return unborn(operation, log, table, Definition.create(table, null, clock.millis()));
    }

    Entry reopen(Operation operation, Entry table) {
        return log(table)
                .latest(operation)
                .map(snapshot -> Definition.shown(table, snapshot))
                .orElse(table);
    }

    CommitOrder commits() {
        return commits;
    }

    Locations locations() {
        return locations;
    }

    /** A list as JSON text, which is how a commit's parameters hold one. */
    public static String json(List<?> items) {
        String object = Doc.of("", items).toJson();
        return object.substring(object.indexOf('['), object.length() - 1);
    }

    private DeltaTable unborn(Operation operation, DeltaLog log, Entry table, Metadata metadata) {
        return new DeltaTable(operation, clock, log, DeltaSnapshot.unborn(metadata), metadata, table);
    }

    /** A first write that failed or was killed leaves folders and files of its own, which a second try ignores. */
    private static boolean isForeign(Path path) {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                ? !path.getFileName().toString().startsWith("tmp-")
                        && Disk.list(path).stream().anyMatch(DeltaTables::isForeign)
                : !path.getFileName().toString().matches("\\..*|" + DataWriter.FILE_PREFIX + ".*");
    }

    private static boolean isLogged(Entry table) {
        return table.details().has(Definition.LOGGED);
    }

    private DeltaLog log(Entry table) {
        return held.find(table.doc().text("storage_location")).orElseGet(() -> logOnDisk(location(table)));
    }

    private DeltaLog logOnDisk(Location location) {
        synchronized (this) {
            if (logs.size() > CACHED_LOGS) {
                logs.remove(logs.keySet().iterator().next());
            }
            return logs.computeIfAbsent(location.path(), path -> new DeltaLog(location, locations));
        }
    }
}
