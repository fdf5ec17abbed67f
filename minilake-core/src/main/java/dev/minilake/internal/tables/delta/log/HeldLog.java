package dev.minilake.internal.tables.delta.log;

import dev.minilake.Doc;
import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.engine.Engine;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.tables.parquet.ParquetScan;
import dev.minilake.internal.tables.parquet.SchemaField;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The commits of a table whose folder is not written yet, and the pieces that stand for its data files. It serves only
 * plain reads and writes, which is all that most tests do. Whatever else is asked of the log has the folder written
 * first.
 */
public final class HeldLog {
    private static final int MOST_COMMITS = 10_000;
    private static final long MOST_REMOVED_ROWS = 250_000;
    private static final long MOST_LOCAL_WEIGHT = 10_000;
    private static final Map<String, String> BYTE_METRICS = Map.of(
            "numOutputBytes",
            "add",
            "numAddedBytes",
            "add",
            "numTargetBytesAdded",
            "add",
            "numRemovedBytes",
            "remove",
            "numTargetBytesRemoved",
            "remove");

    private final PieceTables store;
    private final Location location;
    private final List<Commit> commits = new ArrayList<>();
    private final Map<String, Piece> pieces = new HashMap<>();
    private final Map<String, LocalPiece> local = new LinkedHashMap<>();
    private final Map<String, Doc> written = new HashMap<>();
    private final Set<PieceTables.Table> tables = new HashSet<>();
    private final Map<List<SchemaField>, PieceTables.Table> growing = new HashMap<>();
    private final Replay replay = new Replay();
    private @Nullable DeltaSnapshot latest;
    private long localWeight;
    private long addedRows;
    private long removedRows;
    private volatile boolean open = true;

    record Commit(List<Doc> actions, long time) {}

    public HeldLog(PieceTables store, Location location) {
        this.store = store;
        this.location = location;
    }

    public Location location() {
        return location;
    }

    /** Whether the folder is still to be written. */
    public boolean isOpen() {
        return open;
    }

    /** A log with the same commits, which goes its own way from here; empty if this one is on disk by now. */
    public synchronized Optional<HeldLog> copy() {
        if (!open) {
            return Optional.empty();
        }
        HeldLog copy = new HeldLog(store, location);
        copy.pieces.putAll(pieces);
        local.forEach(copy::place);
        copy.tables.addAll(tables);
        tables.forEach(PieceTables.Table::retain);
        commits.forEach(copy::append);
        return Optional.of(copy);
    }

    /** Lets go of the rows. Statements that have begun to read them can finish. */
    public synchronized void close() {
        if (open) {
            local.values().forEach(piece -> store.weigh(-piece.weight()));
        }
        open = false;
        tables.forEach(PieceTables.Table::release);
        tables.clear();
        growing.clear();
        commits.clear();
    }

    /** Whether so much is held only for the sake of history that it belongs on disk. */
    public synchronized boolean isOutgrown(boolean dropped) {
        return open && (commits.size() > MOST_COMMITS || (dropped ? addedRows : removedRows) > MOST_REMOVED_ROWS);
    }

    /**
     * Takes in the rows of some data files, and gives the piece of each, or none if there are no rows.
     *
     * @param rows gives a query of the fields and the piece, in the order of pieces, from the number of the first
     * @param sizes gives the rows in each piece, from those in all
     */
    public List<Piece> take(
            Operation operation,
            List<SchemaField> fields,
            IntFunction<String> rows,
            LongFunction<List<Long>> sizes,
            Piece.Writer writer) {
        store.sweep(operation);
        load(operation);
        return growing(operation, fields).add(operation, rows, sizes, writer);
    }

    /** Has a piece stand for the data file at a path, as the log spells it. */
    public synchronized void place(String path, Piece piece) {
        pieces.put(path, piece);
    }

    /** Has rows stand for the data file at a path, unless Java holds enough of this table or of the lake. */
    public synchronized boolean tryPlace(String path, LocalPiece piece) {
        boolean fits = open && localWeight + piece.weight() <= MOST_LOCAL_WEIGHT && store.hasRoom();
        if (fits) {
            place(path, piece);
        }
        return fits;
    }

    private void place(String path, LocalPiece piece) {
        local.put(path, piece);
        localWeight += piece.weight();
        store.weigh(piece.weight());
    }

    /** The files' rows, if Java has all of them with just these fields. */
    public synchronized Optional<List<@Nullable Object[]>> localRows(List<DataFile> files, List<SchemaField> fields) {
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (DataFile file : files) {
            LocalPiece piece = local.get(file.doc().text("path"));
            if (piece == null || !piece.fields().equals(fields)) {
                return Optional.empty();
            }
            rows.addAll(piece.rows());
        }
        return Optional.of(rows);
    }

    /** Gives DuckDB the pieces that only Java has, in their order. */
    private synchronized void load(Operation operation) {
        Map<List<SchemaField>, List<String>> missing = new LinkedHashMap<>();
        local.forEach((path, piece) -> {
            if (open && !pieces.containsKey(path)) {
                missing.computeIfAbsent(piece.fields(), fields -> new ArrayList<>())
                        .add(path);
            }
        });
        missing.forEach((fields, paths) -> {
            List<LocalPiece> alike = paths.stream().map(local::get).toList();
            List<Piece> loaded = growing(operation, fields)
                    .add(
                            operation,
                            first -> LocalPiece.numbered(operation, alike, first),
                            all -> alike.stream()
                                    .map(piece -> (long) piece.rows().size())
                                    .toList(),
                            alike.get(0).writer());
            for (int i = 0; i < paths.size(); i++) {
                pieces.put(paths.get(i), loaded.get(i));
            }
        });
    }

    /** The reads of the files' rows, unless they must be read from disk. */
    public synchronized Optional<List<ParquetScan>> scans(
            Operation operation, List<DataFile> files, List<SchemaField> fields) {
        // An open transaction of DuckDB's could neither load pieces nor see those that were loaded since it began.
        if (!open || (operation.hasJoined() && !local.isEmpty())) {
            return Optional.empty();
        }
        load(operation);
        tables.forEach(table -> table.retainFor(operation));
        return Piece.scans(
                files.stream()
                        .map(file ->
                                Objects.requireNonNull(pieces.get(file.doc().text("path"))))
                        .toList(),
                fields);
    }

    Engine engine() {
        return store.engine();
    }

    synchronized Optional<DeltaSnapshot> latest() {
        return Optional.ofNullable(latest);
    }

    /** Empty if there is no such version, or the folder has been written. */
    synchronized Optional<Commit> commit(long version) {
        return version >= 0 && version < commits.size() ? Optional.of(commits.get((int) version)) : Optional.empty();
    }

    synchronized boolean tryCommit(long version, Commit commit) {
        if (version != commits.size()) {
            return false;
        }
        append(commit);
        return true;
    }

    /** Writes every data file and commit. If that fails, nothing is left of it and the log is held as before. */
    synchronized void writeOut(Operation operation, BiConsumer<Long, Commit> log) {
        try {
            for (int version = 0; version < commits.size(); version++) {
                log.accept((long) version, onDisk(operation, commits.get(version)));
            }
        } catch (RuntimeException e) {
            written.clear();
            Disk.delete(location.path());
            throw e;
        }
        close();
        store.sweep(operation);
    }

    /** Writes the data files of a commit, and gives it what is known only then: their sizes and statistics. */
    synchronized Commit onDisk(Operation operation, Commit commit) {
        Map<String, Long> bytes = new HashMap<>();
        List<Doc> actions = new ArrayList<>();
        for (Doc action : commit.actions) {
            String kind = action.keys().iterator().next();
            Doc file = action.doc(kind);
            if (file.findText("path").filter(path -> rowsAt(path) > 0).isPresent()) {
                Doc facts = written.computeIfAbsent(file.text("path"), path -> write(operation, path, commit.time));
                file = file.merge("add".equals(kind) ? facts : facts.only("size"));
            }
            bytes.merge(kind, file.findNumber("size").orElse(0L), Long::sum);
            actions.add(Doc.of(kind, file));
        }
        Doc info = History.info(actions);
        Map<String, String> metrics = new LinkedHashMap<>(info.textMap("operationMetrics"));
        BYTE_METRICS.forEach((name, kind) -> metrics.replace(name, Long.toString(bytes.getOrDefault(kind, 0L))));
        actions.set(0, Doc.of("commitInfo", info.with("operationMetrics", metrics)));
        return new Commit(actions, commit.time);
    }

    private Doc write(Operation operation, String path, long time) {
        Path file = location.child(LogPaths.decode(path)).path();
        Disk.createDirectories(Objects.requireNonNull(file.getParent()));
        LocalPiece inJava = local.get(path);
        Doc facts = inJava != null
                ? inJava.write(operation, file)
                : Objects.requireNonNull(pieces.get(path)).write(operation, file);
        Disk.setTime(file, time);
        return facts;
    }

    private void append(Commit commit) {
        replay.apply(commits.size(), commit.actions);
        latest = replay.snapshot(commits.size(), location);
        commits.add(commit);
        for (Doc action : commit.actions) {
            addedRows += action.findText("add", "path").map(this::rowsAt).orElse(0L);
            removedRows += action.findText("remove", "path").map(this::rowsAt).orElse(0L);
        }
    }

    private synchronized PieceTables.Table growing(Operation operation, List<SchemaField> fields) {
        PieceTables.Table known = growing.get(fields);
        PieceTables.Table table = known != null && known.isTrusted() ? known : store.take(fields);
        table.retainFor(operation);
        if (open && tables.add(table)) {
            table.retain();
            growing.put(fields, table);
        }
        return table;
    }

    /** No piece is empty, so 0 says that there is none. */
    private long rowsAt(String path) {
        LocalPiece inJava = local.get(path);
        Piece piece = pieces.get(path);
        return inJava != null ? inJava.rows().size() : piece == null ? 0 : piece.rows();
    }
}
