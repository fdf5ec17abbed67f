package dev.minilake.internal.tables.delta;

import dev.minilake.Doc;
import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.NewRows;
import dev.minilake.internal.engine.CommitLabel;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckErrors;
import dev.minilake.internal.tables.delta.log.DataFile;
import dev.minilake.internal.tables.delta.log.DeltaLog;
import dev.minilake.internal.tables.delta.log.DeltaSnapshot;
import dev.minilake.internal.tables.delta.log.History;
import dev.minilake.internal.tables.delta.log.Metadata;
import dev.minilake.internal.tables.delta.log.Protocol;
import dev.minilake.internal.tables.parquet.SchemaField;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One commit in the making. Closed before it commits, it deletes the files that it wrote. */
final class Transaction implements AutoCloseable {
    private final DeltaTable table;
    private final DeltaLog log;
    private final DeltaSnapshot base;
    private final long time;
    private final List<Doc> adds = new ArrayList<>();
    private final List<Doc> others = new ArrayList<>();
    private final List<Path> written = new ArrayList<>();
    private final Map<String, String> metrics = new LinkedHashMap<>();
    private Metadata metadata;
    private Protocol protocol;
    private final Set<String> removed = new HashSet<>();
    private @Nullable Doc clustering;

    Transaction(DeltaTable table, long time) {
        this.table = table;
        this.log = table.log();
        this.base = table.snapshot();
        this.time = time;
        this.metadata = base.metadata();
        this.protocol = base.protocol();
        protocol.requireWritable(log.location());
        if (metadata.doc().text("schemaString").contains("\"delta.invariants\":")) {
            throw Protocol.unwritable(log.location(), "invariants (conditions in a column's metadata)");
        }
    }

    Operation operation() {
        return table.operation();
    }

    Metadata metadata() {
        return metadata;
    }

    DeltaLog log() {
        return log;
    }

    long time() {
        return time;
    }

    /** Gives the table a definition, and the features which that needs. */
    void define(Metadata wanted) {
        protocol = TableFeatures.protocol(protocol, wanted);
        metadata = TableFeatures.settle(wanted);
    }

    /** Records the clustering of an entry whose columns the table has been given. */
    void clusterAs(Entry entry) {
        cluster(Clustering.physical(entry, metadata), entry.properties().containsKey(Clustering.AUTO));
    }

    void cluster(List<List<String>> physical, boolean auto) {
        if (physical.isEmpty() && !auto && !protocol.has(Clustering.FEATURE)) {
            return;
        } else if (!metadata.partitionColumns().isEmpty()) {
            throw SqlError.of(
                    "DELTA_CLUSTERING_REPLACE_TABLE_WITH_PARTITIONED_TABLE",
                    "The table %s is or was clustered, so it cannot be partitioned.",
                    log.location());
        }
        protocol = protocol.with(List.of(Clustering.FEATURE, "domainMetadata"));
        boolean same = base.domains().containsKey(Clustering.DOMAIN) && physical.equals(Clustering.physical(base));
        clustering = same ? null : domain(Clustering.DOMAIN, Clustering.configuration(physical));
    }

    static Doc domain(String name, Doc configuration) {
        return Doc.of(
                "domainMetadata", Doc.of("domain", name, "configuration", configuration.toJson(), "removed", false));
    }

    /** Takes a feature that nothing uses any more out of the protocol. */
    void drop(String feature) {
        protocol = protocol.without(feature);
    }

    void require(Protocol other) {
        other.requireWritable(log.location());
        protocol = protocol.with(other.features());
    }

    /** A place for a file, in a folder that exists. */
    Path newFile(String path) {
        Path file = log.resolve(path);
        Disk.createDirectories(Objects.requireNonNull(file.getParent()));
        written.add(file);
        return file;
    }

    /** Writes the rows of a query as new files of the table. */
    List<DataFile> write(String rows, boolean dataChange) {
        return write(metadata.fields(), rows, dataChange);
    }

    /** As {@link #write(String, boolean)}, for rows that have hidden fields after the table's. */
    List<DataFile> write(List<SchemaField> fields, String rows, boolean dataChange) {
        List<DataFile> files = new DataWriter(this, fields, "").write(rows);
        files.forEach(file -> add(file.doc(), dataChange));
        return files;
    }

    List<DataFile> write(NewRows rows) {
        List<DataFile> files = new DataWriter(this, metadata.fields(), "").write(rows);
        files.forEach(file -> add(file.doc(), true));
        return files;
    }

    /** Writes rows of the change data feed, each followed by its kind of change, and counts the files. */
    int writeChanges(String rows) {
        List<DataFile> files = new DataWriter(this, ChangeFeed.storedFields(metadata), "_change_data/").write(rows);
        files.forEach(file -> others.add(
                Doc.of("cdc", file.doc().only("path", "partitionValues", "size").with("dataChange", false))));
        // No snapshot lists these files, so VACUUM knows their age only from their own time.
        files.stream().filter(file -> !file.isHeld()).forEach(file -> Disk.setTime(file.onDisk(log), time));
        return files.size();
    }

    void add(Doc file, boolean dataChange) {
        adds.add(file.with("dataChange", dataChange));
    }

    void remove(List<DataFile> files, boolean dataChange) {
        if (dataChange && !files.isEmpty() && base.metadata().enables(TableProperties.APPEND_ONLY)) {
            throw TableProperties.appendOnly(log.location());
        }
        files.forEach(file -> others.add(Doc.of("remove", file.removal(time, dataChange))));
        files.forEach(file -> removed.add(file.key()));
    }

    void include(Doc action) {
        others.add(action);
    }

    /** Records how far an application has come, which checkpoints keep. */
    void mark(String application, long version) {
        others.add(Doc.of("txn", Doc.of("appId", application, "version", version)));
    }

    Transaction metric(String name, long value) {
        metrics.put(name, Long.toString(value));
        return this;
    }

    /** Records the metrics of a plain write. */
    void measure(List<DataFile> files) {
        metric("numFiles", files.size()).metric("numOutputRows", rows(files)).metric("numOutputBytes", bytes(files));
    }

    Map<String, String> metrics() {
        return metrics;
    }

    static long rows(List<DataFile> files) {
        return files.stream().mapToLong(file -> file.liveRows().orElse(0L)).sum();
    }

    static long bytes(List<DataFile> files) {
        return files.stream().mapToLong(DataFile::size).sum();
    }

    boolean isEmpty() {
        return adds.isEmpty() && others.isEmpty() && !redefines();
    }

    /**
     * Commits after whatever others have committed since, if the result is as if they had run in turn: Delta's
     * WriteSerializable. Otherwise it fails with the error that makes the statement run again.
     */
    void commit(String name, Doc parameters) {
        boolean blind = ("WRITE".equals(name) || name.startsWith("VACUUM")) && removed.isEmpty() && !table.wasRead();
        boolean exclusive = redefines()
                || !(blind
                        || Set.of("WRITE", "DELETE", "UPDATE", "MERGE", "OPTIMIZE")
                                .contains(name));
        CommitLabel label = operation().label();
        if (!label.progress().isEmpty()) {
            others.add(Doc.of("txn", label.progress()));
        }
        Doc info = label.operation() == null
                ? info(name, parameters, blind)
                : info(label.operation(), label.parameters(), blind);
        PinnedTable pin = table.pin();
        if (pin != null) {
            operation().takeEffect(() -> {
                pin.stage(actions(base, info, time), written);
                return true;
            });
            written.clear();
            return;
        }
        DeltaSnapshot previous = base;
        while (!tryCommit(previous, info)) {
            DeltaSnapshot newest = log.latest(operation()).orElse(previous);
            if (exclusive || newest.version() <= previous.version()) {
                throw conflict(log);
            }
            for (long version = previous.version() + 1; version <= newest.version(); version++) {
                requireCompatible(log.actions(version), blind);
            }
            previous = newest;
        }
        written.clear();
        LogUpkeep.after(table, metadata, previous.version() + 1);
    }

    /** Writes the commit of the next version under a name that does not count yet. */
    Path draft(Doc info) {
        long at = timeAfter(base);
        return log.draft(actions(base, info, at), at);
    }

    /** Says that the {@link #draft} has become the next version. */
    void published() {
        written.clear();
        LogUpkeep.after(table, metadata, base.version() + 1);
    }

    Doc info(String name, Doc parameters, boolean blind) {
        return Doc.of("userName", operation().user(), "operation", name, "operationParameters", parameters)
                .withOptional("userMetadata", operation().label().userMetadata())
                .withOptional("readVersion", base.version() < 0 ? null : base.version())
                .merge(Doc.of(
                        "isolationLevel", "WriteSerializable", "isBlindAppend", blind, "operationMetrics", metrics))
                .withOptional(
                        "tags",
                        metadata.enables(RowTracking.ENABLED)
                                ? Doc.of("delta.rowTracking.preserved", Boolean.toString(!"CLONE".equals(name)))
                                : null)
                .merge(Doc.of(
                        "engineInfo", "MiniLake", "txnId", UUID.randomUUID().toString()));
    }

    static SqlError conflict(DeltaLog log) {
        return SqlError.of(
                DuckErrors.CONFLICT, "Another writer changed the table %s at the same time.", log.location());
    }

    @Override
    public void close() {
        written.forEach(Disk::delete);
    }

    private boolean redefines() {
        return base.version() < 0
                || clustering != null
                || !protocol.equals(base.protocol())
                || !metadata.doc().equals(base.metadata().doc());
    }

    private void requireCompatible(List<Doc> winner, boolean blind) {
        boolean redefined = winner.stream().anyMatch(action -> action.has("metaData") || action.has("protocol"));
        boolean touchedFiles = winner.stream().anyMatch(action -> action.has("add") || action.has("remove"));
        boolean appended = History.info(winner).findFlag("isBlindAppend").orElse(false)
                && !"Serializable".equalsIgnoreCase(metadata.configuration().get("delta.isolationLevel"));
        Object application = operation().label().progress().get("appId");
        boolean repeated = application != null
                && winner.stream().anyMatch(action -> application.equals(action.get("txn", "appId")));
        if (redefined || repeated || (!blind && touchedFiles && !appended)) {
            throw conflict(log);
        }
    }

    private boolean tryCommit(DeltaSnapshot previous, Doc info) {
        operation().checkCancelled();
        long at = timeAfter(previous);
        List<Doc> actions = actions(previous, info, at);
        return operation().takeEffect(() -> log.tryCommit(operation(), previous.version() + 1, actions, at));
    }

    private long timeAfter(DeltaSnapshot previous) {
        long version = previous.version() + 1;
        long before = version == 0 ? Long.MIN_VALUE : History.recordedTime(log, previous.metadata(), version - 1);
        if (before == 0
                && log.latest(operation())
                        .filter(now -> now.version() == version - 1)
                        .isEmpty()) {
            // The table was deleted meanwhile, or its log has moved on so far that this version is free again.
            throw conflict(log);
        }
        return Math.max(table.now(), before + 1);
    }

    private List<Doc> actions(DeltaSnapshot previous, Doc info, long at) {
        long version = previous.version() + 1;
        boolean timed = metadata.enables(History.IN_COMMIT_TIMESTAMPS);
        List<Doc> actions = new ArrayList<>();
        actions.add(Doc.of(
                "commitInfo",
                Doc.of("timestamp", at)
                        .withOptional("inCommitTimestamp", timed ? at : null)
                        .merge(info)));
        if (version == 0 || !protocol.equals(base.protocol())) {
            actions.add(Doc.of("protocol", protocol.doc()));
        }
        if (version == 0 || !metadata.doc().equals(base.metadata().doc())) {
            boolean begins = timed && version > 0 && !base.metadata().enables(History.IN_COMMIT_TIMESTAMPS);
            actions.add(
                    Doc.of("metaData", (begins ? TableFeatures.timedSince(metadata, version, at) : metadata).doc()));
        }
        actions.addAll(others);
        if (clustering != null) {
            actions.add(clustering);
        }
        if (protocol.has("rowTracking") && !metadata.enables(RowTracking.SUSPENDED)) {
            actions.addAll(RowTracking.assign(
                    table,
                    previous,
                    Stream.concat(adds.stream(), untracked(previous)).toList()));
        } else {
            adds.forEach(file -> actions.add(Doc.of("add", file)));
        }
        return actions;
    }

    /** The files that stay and need row ids. An append to a table that tracks rows already need not look. */
    private Stream<Doc> untracked(DeltaSnapshot previous) {
        boolean looks = metadata.enables(RowTracking.ENABLED)
                && !(base.metadata().enables(RowTracking.ENABLED) && removed.isEmpty());
        return !looks
                ? Stream.empty()
                : previous.files().stream()
                        .filter(file -> !RowTracking.isTracked(file.doc()) && !removed.contains(file.key()))
                        .map(file -> file.doc().with("dataChange", false));
    }
}
