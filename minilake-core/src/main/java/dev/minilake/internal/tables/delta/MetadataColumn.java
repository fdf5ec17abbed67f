package dev.minilake.internal.tables.delta;

import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.tables.delta.log.DataFile;
import dev.minilake.internal.tables.delta.log.DeltaLog;
import dev.minilake.internal.tables.parquet.Conversions;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's rows, each followed by {@code _metadata}: which file holds it, and where. */
public final class MetadataColumn implements Plan.PrunedSource {
    private static final List<Field> OF_FILE = List.of(
            new Field("file_path", DataType.STRING),
            new Field("file_name", DataType.STRING),
            new Field("file_size", DataType.BIGINT),
            new Field("file_block_start", DataType.BIGINT),
            new Field("file_block_length", DataType.BIGINT),
            new Field("file_modification_time", DataType.TIMESTAMP));
    private static final List<String> OF_TRACKED_ROW =
            List.of("row_id", "base_row_id", "default_row_commit_version", "row_commit_version");

    private final DeltaTable table;
    private final boolean tracked;

    public MetadataColumn(DeltaTable table) {
        this.table = table;
        this.tracked = table.snapshot().metadata().enables(RowTracking.ENABLED);
    }

    public DataType type() {
        List<Field> fields = new ArrayList<>(OF_FILE);
        fields.add(new Field("row_index", DataType.BIGINT));
        if (tracked) {
            OF_TRACKED_ROW.forEach(name -> fields.add(new Field(name, DataType.BIGINT)));
        }
        return DataType.struct(fields);
    }

    @Override
    public String sql(List<Expr.Column> columns, @Nullable Expr filter, IntPredicate isUsed) {
        int width = columns.size() - 1;
        List<Integer> numbers = table.matching(columns.subList(0, width), filter);
        if (!isUsed.test(width)) {
            return table.scan(numbers, FileScan.Suffix.FILLER);
        }
        DeltaTable written = table.written();
        return new MetadataColumn(written).described(written.matching(columns.subList(0, width), filter), width);
    }

    @Override
    public Optional<List<@Nullable Object[]>> localRows(List<Expr.Column> columns, IntPredicate isUsed) {
        if (isUsed.test(columns.size() - 1)) {
            return Optional.empty();
        }
        return table.localRows()
                .map(rows -> rows.stream()
                        .map(row -> Arrays.copyOf(row, columns.size()))
                        .toList());
    }

    @Override
    public boolean isKnownToHave(long rows) {
        Iterator<DataFile> files = table.snapshot().files().iterator();
        long found = 0;
        while (found < rows && files.hasNext()) {
            found += files.next().liveRows().orElse(0L);
        }
        return found >= rows;
    }

    private String described(List<Integer> numbers, int width) {
        String id = "c" + width;
        List<String> values = new ArrayList<>(OF_FILE.stream().map(Field::name).toList());
        values.add(id + " % " + (1L << FileScan.ROW_BITS));
        String joins = " JOIN " + files(numbers) + " ON number = " + id + " >> " + FileScan.ROW_BITS;
        if (tracked) {
            values.addAll(List.of("stable_id", "first_id", "added_in", "stable_version"));
            joins += " JOIN " + RowTracking.identities(table, table.snapshot().metadata(), numbers) + " ON place = "
                    + id;
        }
        return "(SELECT " + FileScan.columns(width) + ", "
                + Conversions.cast("row(" + String.join(", ", values) + ")", type()) + " FROM "
                + table.scan(numbers, true) + " AS found" + joins + " ORDER BY " + id + ")";
    }

    private String files(List<Integer> numbers) {
        List<DataType> types = Stream.concat(
                        Stream.of(DataType.BIGINT), OF_FILE.stream().map(Field::type))
                .toList();
        String rows = table.operation()
                .runner()
                .stage(
                        types,
                        out -> numbers.forEach(number -> {
                            DataFile file = table.snapshot().files().get(number);
                            String path = file.doc().text("path");
                            String url = DeltaLog.isAbsolute(path)
                                    ? path
                                    : table.log().location() + "/" + path;
                            Instant modified = Instant.ofEpochMilli(
                                    file.doc().findNumber("modificationTime").orElse(0L));
                            out.accept(new Object[] {
                                (long) number,
                                url,
                                url.substring(url.lastIndexOf('/') + 1),
                                file.size(),
                                0L,
                                file.size(),
                                modified
                            });
                        }));
        return rows
                + OF_FILE.stream().map(Field::name).collect(Collectors.joining(", ", " AS described(number, ", ")"));
    }
}
