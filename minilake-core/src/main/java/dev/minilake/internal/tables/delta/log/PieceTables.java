package dev.minilake.internal.tables.delta.log;

import dev.minilake.internal.engine.Engine;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.tables.parquet.Conversions;
import dev.minilake.internal.tables.parquet.SchemaField;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.function.LongFunction;

/** The DuckDB tables that hold the rows of data files which are not written yet. */
public final class PieceTables {
    private static final int MOST_SPARE = 100;
    private static final long MOST_ROWS_IN_SPARE = 2000;
    private static final long MOST_LOCAL_WEIGHT = 300_000;

    private final Engine engine;
    // Making and dropping a table is a tenth of a small test, and the next test is likely to need the same columns.
    private final List<Table> spare = new ArrayList<>();
    private final Queue<Table> unused = new ConcurrentLinkedQueue<>();
    private final AtomicLong localWeight = new AtomicLong();
    private long lastId;

    public PieceTables(Engine engine) {
        this.engine = engine;
    }

    /**
     * Rows are only ever added, by one writer at a time. Each has its fields, as {@code c0} and so on, and its piece.
     */
    final class Table {
        final String name = "memory.main.\"pieces " + ++lastId + '"';
        final List<SchemaField> fields;
        private final AtomicInteger users = new AtomicInteger();
        private int pieces;
        private long rows;
        private boolean exists;
        private volatile boolean trusted = true;

        private Table(List<SchemaField> fields) {
            this.fields = fields;
        }

        /** See {@link HeldLog#take}. */
        synchronized List<Piece> add(
                Operation operation, IntFunction<String> query, LongFunction<List<Long>> sizes, Piece.Writer writer) {
            // After a failure nobody knows which row ids are taken.
            trusted = false;
            long added = operation.execute(
                    exists ? "INSERT INTO " + name + " " + query.apply(pieces) : creation(query.apply(pieces)));
            exists = true;
            List<Piece> made = new ArrayList<>();
            for (long size : added == 0 ? List.<Long>of() : sizes.apply(added)) {
                made.add(new Piece(this, pieces++, rows, size, writer));
                rows += size;
            }
            trusted = true;
            return made;
        }

        boolean isTrusted() {
            return trusted;
        }

        void retain() {
            users.incrementAndGet();
        }

        void retainFor(Operation operation) {
            retain();
            operation.whenClosed(this::release);
        }

        void release() {
            if (users.decrementAndGet() == 0) {
                retire(this);
            }
        }

        private String creation(String query) {
            StringJoiner items = new StringJoiner(", ");
            for (int i = 0; i < fields.size(); i++) {
                items.add(Conversions.cast("#" + (i + 1), fields.get(i).type()) + " AS c" + i);
            }
            return "CREATE TABLE " + name + " AS SELECT " + items + ", #" + (fields.size() + 1) + " AS piece FROM ("
                    + query + ")";
        }
    }

    /** A table that nobody else uses. Rows that it has belong to no file. */
    synchronized Table take(List<SchemaField> fields) {
        for (int i = spare.size() - 1; i >= 0; i--) {
            if (spare.get(i).fields.equals(fields)) {
                return spare.remove(i);
            }
        }
        return new Table(fields);
    }

    /** Whether the heap can take more {@link LocalPiece}s. */
    boolean hasRoom() {
        return localWeight.get() < MOST_LOCAL_WEIGHT;
    }

    void weigh(long more) {
        localWeight.addAndGet(more);
    }

    Engine engine() {
        return engine;
    }

    /** Drops the tables that have lost their last user, and are not kept as spares. */
    public void sweep(Operation operation) {
        for (Table table = unused.poll(); table != null; table = unused.poll()) {
            operation.administer("DROP TABLE IF EXISTS " + table.name);
        }
    }

    private synchronized void retire(Table table) {
        (table.trusted && table.rows <= MOST_ROWS_IN_SPARE ? spare : unused).add(table);
        if (spare.size() > MOST_SPARE) {
            unused.add(spare.remove(0));
        }
    }
}
