package dev.minilake.internal.statement.stream.sink;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.analyzer.Given;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.statement.stream.log.Checkpoint;
import dev.minilake.internal.statement.stream.plan.OutputMode;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Rows in the heap, behind a temporary view. */
public final class MemorySink implements StreamSink {
    private static final long MOST_BYTES = 128 << 20;

    private final List<List<@Nullable Object[]>> batches = new CopyOnWriteArrayList<>();
    private volatile List<@Nullable Object[]> complete = List.of();
    private List<Field> columns = List.of();
    private OutputMode mode = OutputMode.APPEND;
    private long bytes;

    @Override
    public String description() {
        return "MemorySink";
    }

    @Override
    public void prepare(StatementContext context, Relation none, OutputMode given) {
        mode = given;
        columns = context.analyzer().frame(none).columns();
    }

    @Override
    public void open(Checkpoint checkpoint) {
        if (mode != OutputMode.COMPLETE && checkpoint.offsets().last() >= 0) {
            throw SqlError.of(
                    "UNSUPPORTED_STREAMING_OPERATION",
                    "This query does not support recovering from checkpoint location. Delete %s to start over.",
                    checkpoint.location().child("offsets"));
        }
    }

    @Override
    public long write(StatementContext context, Relation rows, long batch) {
        List<@Nullable Object[]> taken = new ArrayList<>();
        bytes = mode == OutputMode.COMPLETE ? 0 : bytes;
        try (Cursor cursor =
                context.evaluator().query(context.analyzer().frame(rows).query())) {
            for (@Nullable Object[] row = cursor.next(); row != null; row = cursor.next()) {
                bytes += Values.bytes(row);
                if (bytes > MOST_BYTES) {
                    throw SqlError.of(
                            "UNABLE_TO_ACQUIRE_MEMORY",
                            "A memory sink holds at most %d MiB. Write to a table.",
                            MOST_BYTES >> 20);
                }
                taken.add(row);
            }
        }
        if (mode == OutputMode.COMPLETE) {
            complete = taken;
        } else if (!taken.isEmpty()) {
            batches.add(taken);
        }
        return taken.size();
    }

    /** The rows so far, for one statement. */
    public Relation rows(StatementContext context) {
        List<DataType> types =
                columns.stream().map(column -> Types.plain(column.type())).toList();
        List<List<@Nullable Object[]>> now = mode == OutputMode.COMPLETE ? List.of(complete) : List.copyOf(batches);
        return new Given(new Environment.Table(
                List.of(),
                columns,
                (scanned, filter) -> context.runner().stage(types, out -> now.forEach(rows -> rows.forEach(out)))));
    }
}
