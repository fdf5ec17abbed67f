package dev.minilake.connect.internal.python;

import com.google.protobuf.ByteString;
import dev.minilake.Doc;
import dev.minilake.connect.internal.session.ClientSession;
import dev.minilake.connect.internal.value.ArrowRows;
import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.engine.duckdb.DuckRows;
import dev.minilake.internal.sql.plan.BatchBody;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.python.PythonWorker;
import dev.minilake.internal.statement.python.StatementPython;
import dev.minilake.internal.statement.settings.Settings;
import dev.minilake.sql.DataType;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A pickled function of a client's, within one statement. */
public final class PythonCode {

    private static final String BATCH_ROWS = "spark.sql.execution.arrow.maxRecordsPerBatch";
    private static final int DEFAULT_BATCH_ROWS = 10_000;
    private static final long MOST_BATCH_BYTES = 16 << 20;
    private static final List<String> SETTINGS = List.of(
            "spark.sql.execution.pandas.convertToArrowArraySafely",
            "spark.sql.execution.pyspark.binaryAsBytes",
            "spark.sql.execution.pythonUDF.pandas.intToDecimalCoercionEnabled",
            "spark.sql.legacy.execution.pandas.groupedMap.assignColumnsByName");

    private final StatementContext context;
    private final StatementPython.Loan worker;
    private final ByteString command;
    private final Doc common;
    private final int batchRows;

    /** {@code kind} is Spark's number for the way in which the function is called. */
    PythonCode(StatementContext context, ClientSession session, ByteString command, int kind, String version) {
        this.context = context;
        this.worker = context.facilities().python().loan(context.operation(), ClientPython.scope(session));
        this.command = command;
        Map<String, String> settings = new HashMap<>();
        SETTINGS.forEach(key -> Settings.find(context.state(), key).ifPresent(value -> settings.put(key, value)));
        this.common =
                Doc.of("kind", kind, "version", version, "zone", context.zone().getId(), "settings", settings);
        this.batchRows = Settings.find(context.state(), BATCH_ROWS)
                .filter(text -> text.matches("-?\\d{1,9}"))
                .map(Integer::parseInt)
                .map(rows -> rows > 0 ? rows : Integer.MAX_VALUE)
                .orElse(DEFAULT_BATCH_ROWS);
    }

    private PythonWorker.Message request(Doc details) {
        return new PythonWorker.Message(details.with("common", common), command.toByteArray());
    }

    /** The function as one from rows with these columns to a value each. */
    BatchBody scalar(Doc details, List<DataType.Field> columns, DataType type) {
        UnaryOperator<byte[]> function = worker.function(request(details));
        List<DataType.Field> result = List.of(new DataType.Field("result", type));
        return new BatchBody(rows -> {
            List<@Nullable Object> values = new ArrayList<>();
            for (int start = 0; start < rows.size(); start = values.size()) {
                List<@Nullable Object[]> batch = rows.subList(start, start + Math.min(batchRows, rows.size() - start));
                ArrowRows.read(
                        ByteBuffer.wrap(function.apply(arrow(columns, batch))),
                        result,
                        context.zone(),
                        row -> values.add(row[0]));
            }
            return values;
        });
    }

    /** Asks about the function, given one row. */
    Doc inquire(Doc details, List<DataType.Field> columns, @Nullable Object[] row) {
        byte[] answer = worker.function(request(details)).apply(arrow(columns, List.<@Nullable Object[]>of(row)));
        return Doc.parse(new String(answer, StandardCharsets.UTF_8));
    }

    /** Passes all the rows of a plan through the function, and gives DuckDB text for those that it makes. */
    String transform(Doc details, Plan input, List<DataType.Field> output) {
        List<DataType.Field> columns = input.output().stream()
                .map(column -> new DataType.Field("c" + column.id(), column.type(), column.nullable(), null))
                .toList();
        // The query that reads this function has computed the input's local steps, but has not folded its constants.
        context.evaluator().foldConstants(input);
        // The connection cannot take in rows while it gives others, so they wait on disk.
        Path spool = context.operation().scratchFile();
        try (DuckRows rows = context.runner().query(input);
                DataOutputStream out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(spool)))) {
            AtomicBoolean ended = new AtomicBoolean();
            worker.stream(request(details), () -> nextBatch(rows, columns, ended), batch -> append(out, batch, spool));
            out.writeInt(0);
        } catch (IOException e) {
            throw Disk.failure("write", spool, e);
        }
        return context.runner()
                .stage(
                        output.stream()
                                .map(column -> Types.plain(column.type()))
                                .toList(),
                        each -> replay(spool, output, each));
    }

    private byte[] nextBatch(DuckRows rows, List<DataType.Field> columns, AtomicBoolean ended) {
        List<@Nullable Object[]> batch = new ArrayList<>();
        for (long bytes = 0; !ended.get() && batch.size() < batchRows && bytes < MOST_BATCH_BYTES; ) {
            @Nullable Object[] row = rows.next();
            if (row == null) {
                ended.set(true);
            } else {
                batch.add(row);
                bytes += Values.bytes(row);
            }
        }
        return batch.isEmpty() ? new byte[0] : arrow(columns, batch);
    }

    private byte[] arrow(List<DataType.Field> columns, List<@Nullable Object[]> rows) {
        return ArrowRows.write(columns, context.zone(), rows);
    }

    private static void append(DataOutputStream out, byte[] batch, Path spool) {
        try {
            out.writeInt(batch.length);
            out.write(batch);
        } catch (IOException e) {
            throw Disk.failure("write", spool, e);
        }
    }

    private void replay(Path spool, List<DataType.Field> columns, Consumer<@Nullable Object[]> each) {
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(spool)))) {
            for (int length = in.readInt(); length > 0; length = in.readInt()) {
                context.operation().checkCancelled();
                ArrowRows.read(ByteBuffer.wrap(in.readNBytes(length)), columns, context.zone(), each);
            }
        } catch (IOException e) {
            throw Disk.failure("read", spool, e);
        }
    }
}
