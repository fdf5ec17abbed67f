package dev.minilake.internal.tables.delta;

import dev.minilake.Doc;
import dev.minilake.internal.catalog.NewRows;
import dev.minilake.internal.catalog.TableStorage.Change;
import dev.minilake.internal.catalog.TableStorage.Counts;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.tables.delta.log.DataFile;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Turns a statement's change into files: those with a changed row are replaced, and all others are left alone. */
final class RowChanges {
    private static final String UPDATES = "temp.main.\"minilake delta updates\"";
    private static final String DELETES = "temp.main.\"minilake delta deletes\"";
    private static final String INSERTS = "temp.main.\"minilake delta inserts\"";

    private final DeltaTable table;
    private final Transaction transaction;
    private final Operation operation;
    private final Change change;
    private final String columns;
    private final String id;
    private final List<DataFile> added = new ArrayList<>();
    private List<DataFile> removed = List.of();
    private final long started = System.nanoTime();
    private long scanned = started;
    private long changeFiles;

    RowChanges(DeltaTable table, Transaction transaction, Change change) {
        this.table = table;
        this.transaction = transaction;
        this.operation = table.operation();
        this.change = change;
        int width = table.entry().columns().size();
        this.columns = FileScan.columns(width);
        this.id = "c" + width;
    }

    Counts apply() {
        Counts counts = change.deletes() == null && change.updates() == null ? wholeFiles() : singleRows();
        transaction.remove(removed, true);
        measure(counts);
        return counts;
    }

    Doc parameters() {
        if (!"WRITE".equals(change.operation())) {
            return change.parameters();
        }
        return Doc.of("mode", change.deleteAll() || change.deletes() != null ? "Overwrite" : "Append")
                .with("partitionBy", DeltaTables.json(transaction.metadata().partitionColumns()))
                .merge(change.parameters());
    }

    /** The change data feed needs no files for these: it reads the ones that are added and removed. */
    private Counts wholeFiles() {
        long deleted = 0;
        if (change.deleteAll()) {
            removed = table.snapshot().files();
            deleted = removed.stream().allMatch(file -> file.liveRows().isPresent())
                    ? Transaction.rows(removed)
                    : Long.parseLong(operation
                            .texts("SELECT count(*) FROM " + table.scan())
                            .get(0)
                            .get(0));
        }
        if (change.inserts() != null) {
            added.addAll(transaction.write(change.inserts()));
        }
        return new Counts(deleted, 0, Transaction.rows(added));
    }

    private Counts singleRows() {
        List<String> ids = new ArrayList<>();
        if (change.deletes() != null) {
            stage(DELETES, "SELECT DISTINCT " + id, change.deletes(), id);
            ids.add("SELECT " + id + ", 1 AS deleted FROM " + DELETES);
        }
        if (change.updates() != null) {
            stage(UPDATES, "SELECT *", change.updates(), columns + ", " + id);
            ids.add("SELECT " + id + ", 0 AS deleted FROM " + UPDATES);
        }
        String gone = "(" + String.join(" UNION ALL ", ids) + ")";
        List<DataFile> files = table.snapshot().files();
        List<Integer> touched = new ArrayList<>();
        List<Integer> partly = new ArrayList<>();
        long deleted = 0;
        long changed = 0;
        for (List<String> row : operation.texts("SELECT " + id + " >> " + FileScan.ROW_BITS
                + ", count(*), sum(deleted) FROM " + gone + " GROUP BY 1 ORDER BY 1")) {
            int file = Integer.parseInt(row.get(0));
            long count = Long.parseLong(row.get(1));
            changed += count;
            deleted += Long.parseLong(row.get(2));
            touched.add(file);
            if (files.get(file).liveRows().orElse(-1L) != count) {
                partly.add(file);
            }
        }
        removed = touched.stream().map(files::get).toList();
        scanned = System.nanoTime();
        if (!partly.isEmpty() || changed > deleted) {
            String kept = "SELECT *, false AS updated FROM " + table.scan(partly, true) + " AS old ANTI JOIN " + gone
                    + " AS gone USING (" + id + ")";
            String rows = change.updates() == null ? kept : kept + " UNION ALL SELECT *, true FROM " + UPDATES;
            added.addAll(RowTracking.rewrite(table, transaction, touched, rows, id, true));
        }
        boolean feed = !touched.isEmpty() && transaction.metadata().enables(TableProperties.CHANGE_FEED);
        long inserted = 0;
        if (change.inserts() != null) {
            if (feed) {
                stage(INSERTS, "SELECT *", change.inserts().sql(), columns);
            }
            List<DataFile> fresh = transaction.write(feed ? NewRows.of("FROM " + INSERTS) : change.inserts());
            inserted = Transaction.rows(fresh);
            added.addAll(fresh);
        }
        if (feed) {
            changeFiles = transaction.writeChanges(changes(touched, gone));
        }
        return new Counts(deleted, changed - deleted, inserted);
    }

    private String changes(List<Integer> touched, String gone) {
        String select = "SELECT " + columns + ", ";
        return select + "CASE deleted WHEN 1 THEN 'delete' ELSE 'update_preimage' END FROM " + table.scan(touched, true)
                + " AS old JOIN " + gone + " AS gone USING (" + id + ")"
                + (change.updates() == null ? "" : " UNION ALL " + select + "'update_postimage' FROM " + UPDATES)
                + (change.inserts() == null ? "" : " UNION ALL " + select + "'insert' FROM " + INSERTS);
    }

    private void stage(String name, String select, String query, String aliases) {
        operation.execute("CREATE OR REPLACE TEMP TABLE " + name + " AS " + select + " FROM (" + query + ") AS given("
                + aliases + ")");
    }

    private void measure(Counts counts) {
        long copied = Transaction.rows(added) - counts.updated() - counts.inserted();
        change.metrics().forEach(transaction::metric);
        switch (change.operation()) {
            case "DELETE", "UPDATE" -> {
                transaction
                        .metric(
                                "DELETE".equals(change.operation()) ? "numDeletedRows" : "numUpdatedRows",
                                counts.deleted() + counts.updated())
                        .metric("numCopiedRows", copied)
                        .metric("numAddedFiles", added.size())
                        .metric("numAddedBytes", Transaction.bytes(added))
                        .metric("numAddedChangeFiles", changeFiles);
                measureRemoved();
                measureRewrite("numDeletionVectors");
            }
            case "MERGE" -> {
                transaction
                        .metric("numTargetRowsInserted", counts.inserted())
                        .metric("numTargetRowsUpdated", counts.updated())
                        .metric("numTargetRowsDeleted", counts.deleted())
                        .metric("numTargetRowsCopied", copied)
                        .metric("numOutputRows", Transaction.rows(added))
                        .metric("numTargetFilesAdded", added.size())
                        .metric("numTargetFilesRemoved", removed.size())
                        .metric("numTargetBytesAdded", Transaction.bytes(added))
                        .metric("numTargetBytesRemoved", Transaction.bytes(removed))
                        .metric("numTargetChangeFilesAdded", changeFiles);
                measureRewrite("numTargetDeletionVectors");
            }
            case "TRUNCATE" ->
                transaction
                        .metric("numRemovedFiles", removed.size())
                        .metric("executionTimeMs", millis(started, System.nanoTime()));
            default -> {
                transaction.measure(added);
                if (change.deletes() != null) {
                    transaction
                            .metric("numDeletedRows", counts.deleted())
                            .metric("numCopiedRows", copied)
                            .metric("numAddedChangeFiles", changeFiles);
                }
                if (change.deleteAll() || change.deletes() != null) {
                    measureRemoved();
                }
            }
        }
    }

    private void measureRemoved() {
        transaction.metric("numRemovedFiles", removed.size()).metric("numRemovedBytes", Transaction.bytes(removed));
    }

    private void measureRewrite(String vectors) {
        long now = System.nanoTime();
        transaction
                .metric(vectors + "Added", 0)
                .metric(vectors + "Updated", 0)
                .metric(
                        vectors + "Removed",
                        removed.stream()
                                .filter(file -> file.deletionVector().isPresent())
                                .count())
                .metric("executionTimeMs", millis(started, now))
                .metric("scanTimeMs", millis(started, scanned))
                .metric("rewriteTimeMs", millis(scanned, now));
    }

    private static long millis(long from, long to) {
        return TimeUnit.NANOSECONDS.toMillis(to - from);
    }
}
