package dev.minilake.internal.tables.delta;

import dev.minilake.Doc;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.TableStorage.Change;
import dev.minilake.internal.catalog.TableStorage.Counts;
import dev.minilake.internal.catalog.TableStorage.StoredTable;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.tables.delta.log.DataFile;
import dev.minilake.internal.tables.delta.log.DeltaLog;
import dev.minilake.internal.tables.delta.log.DeltaSnapshot;
import dev.minilake.internal.tables.delta.log.History;
import dev.minilake.internal.tables.delta.log.Metadata;
import dev.minilake.sql.DataType;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One version of a Delta table, as one statement sees it. */
public final class DeltaTable implements StoredTable {
    /** Begins the id of the {@code txn} action that records a file loaded by COPY INTO; version 0 takes that back. */
    static final String LOAD_PREFIX = "minilake-copy-into-";

    private final Operation operation;
    private final Clock clock;
    private final DeltaLog log;
    private final DeltaSnapshot snapshot;
    // These differ from the snapshot's while a statement that evolves the schema has not committed.
    private final Metadata metadata;
    private final Entry entry;
    private @Nullable PinnedTable pin;
    private boolean read;
    private List<String> loads = List.of();

    DeltaTable(Operation operation, Clock clock, DeltaLog log, DeltaSnapshot snapshot, Metadata metadata, Entry entry) {
        this.operation = operation;
        this.clock = clock;
        this.log = log;
        this.snapshot = snapshot;
        this.metadata = metadata;
        this.entry = entry;
    }

    @Override
    public Entry entry() {
        return entry;
    }

    @Override
    public String scan() {
        return scan(List.of(), null, false);
    }

    @Override
    public String scanWithRowIds() {
        return scan(List.of(), null, true);
    }

    @Override
    public String scan(List<Expr.Column> columns, @Nullable Expr filter, boolean rowIds) {
        return scan(matching(columns, filter), rowIds);
    }

    /** The positions in the snapshot of the files that may hold a row which passes the filter. */
    List<Integer> matching(List<Expr.Column> columns, @Nullable Expr filter) {
        noteRead();
        List<DataFile> files = snapshot.files();
        Predicate<DataFile> wanted = new FileSkipping(metadata, columns).test(filter);
        return IntStream.range(0, files.size())
                .filter(i -> wanted.test(files.get(i)))
                .boxed()
                .toList();
    }

    /** All rows, if the table is small enough for Java to hold them. A CHAR is for DuckDB to pad. */
    Optional<List<@Nullable Object[]>> localRows() {
        noteRead();
        return log.held()
                .filter(held ->
                        entry.fields().stream().noneMatch(field -> field.type().kind() == DataType.Kind.CHAR))
                .flatMap(held -> held.localRows(snapshot.files(), metadata.fields()));
    }

    private void noteRead() {
        read = true;
        if (pin != null) {
            pin.noteRead();
        }
    }

    @Override
    public Counts write(Change change) {
        return write(change, () -> entry);
    }

    /** Applies a change, in one commit with the identity values that {@code after} records once the rows are made. */
    public Counts write(Change change, Supplier<Entry> after) {
        try (Transaction transaction = begin()) {
            RowChanges rows = new RowChanges(this, transaction, change);
            Counts counts = rows.apply();
            loads.forEach(key -> transaction.mark(LOAD_PREFIX + key, 1));
            Entry advanced = after.get();
            if (!advanced.equals(entry)) {
                transaction.define(Definition.alter(metadata, entry, advanced, List.of()));
            }
            if (!transaction.isEmpty() || operation.label().needsCommit()) {
                transaction.commit(change.operation(), rows.parameters());
            }
            return counts;
        }
    }

    public boolean hasLoaded(String file) {
        Doc mark = snapshot.transactions().get(LOAD_PREFIX + file);
        return mark != null && mark.number("version") > 0;
    }

    /** Makes this version's write record that it loaded the files. */
    public void recordLoads(List<String> files) {
        loads = files;
    }

    /** This version with more columns or fields, which its next write commits. */
    public DeltaTable evolved(Entry after) {
        Metadata wider = Definition.alter(metadata, entry, after, List.of());
        DeltaTable evolved = new DeltaTable(operation, clock, log, snapshot, wider, after);
        evolved.pin = pin;
        return evolved;
    }

    /** This version with its folder on disk, and so with the sizes and statistics of its files. */
    public DeltaTable written() {
        log.writeOut();
        if (snapshot.files().stream().noneMatch(DataFile::isHeld)) {
            return this;
        }
        DeltaSnapshot whole = log.latest(operation)
                .filter(now -> now.version() == snapshot.version())
                .orElseGet(() -> log.at(operation, snapshot.version()));
        return new DeltaTable(operation, clock, log, whole, whole.metadata(), entry);
    }

    public DeltaTable at(long version) {
        DeltaSnapshot then = version == snapshot.version() ? snapshot : log.at(operation, version);
        return new DeltaTable(operation, clock, log, then, then.metadata(), Definition.shown(entry, then));
    }

    /** The rows of some files that the table has or had, with this version's columns. It is only for reading. */
    public DeltaTable over(List<DataFile> files) {
        return new DeltaTable(operation, clock, log, snapshot.over(files), metadata, entry);
    }

    public DeltaTable at(Instant time) {
        return at(history().versionAt(time, false));
    }

    public History history() {
        return new History(log, snapshot);
    }

    public DeltaLog log() {
        return log;
    }

    public DeltaSnapshot snapshot() {
        return snapshot;
    }

    Operation operation() {
        return operation;
    }

    /** The transaction's hold on the table, which then takes its writes; null outside a transaction. */
    @Nullable
    PinnedTable pin() {
        return pin;
    }

    DeltaTable asFarAs(long version) {
        return version == snapshot.version() ? this : at(version);
    }

    /** A version of this table, for another statement. */
    DeltaTable reopened(Operation other, Entry saved, DeltaSnapshot version, @Nullable PinnedTable holder) {
        Entry shown = version.version() < 0 || Definition.isCurrent(saved, version)
                ? saved
                : Definition.shown(saved, version);
        DeltaTable table = new DeltaTable(other, clock, log, version, version.metadata(), shown);
        table.pin = holder;
        return table;
    }

    long now() {
        return clock.millis();
    }

    boolean wasRead() {
        return read;
    }

    Transaction begin() {
        Transaction transaction = new Transaction(this, now());
        if (snapshot.version() < 0 || !metadata.equals(snapshot.metadata())) {
            transaction.define(metadata);
        }
        if (snapshot.version() < 0) {
            transaction.clusterAs(entry);
        }
        return transaction;
    }

    /** The rows of the files at these positions in the snapshot. */
    String scan(List<Integer> files, boolean rowIds) {
        return scan(files, rowIds ? FileScan.Suffix.ID : FileScan.Suffix.NONE);
    }

    String scan(List<Integer> files, FileScan.Suffix suffix) {
        String rows = new FileScan(operation, log, metadata, metadata.fields()).rows(snapshot.files(), files, suffix);
        // Other writers may leave a CHAR short, since Spark pads it when it reads.
        List<DataType.Field> fields = entry.fields();
        String padded = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type().kind() == DataType.Kind.CHAR)
                .mapToObj(i -> "c" + i + " || repeat(' ', "
                        + fields.get(i).type().length() + " - length(c" + i + ")) AS c" + i)
                .collect(Collectors.joining(", "));
        return padded.isEmpty() ? rows : "(SELECT * REPLACE (" + padded + ") FROM " + rows + ")";
    }
}
