package dev.minilake.internal.tables.delta;

import dev.minilake.Doc;
import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.catalog.NewRows;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckRows;
import dev.minilake.internal.tables.delta.ParquetOutput.Written;
import dev.minilake.internal.tables.delta.log.DataFile;
import dev.minilake.internal.tables.delta.log.HeldLog;
import dev.minilake.internal.tables.delta.log.LocalPiece;
import dev.minilake.internal.tables.delta.log.LogPaths;
import dev.minilake.internal.tables.delta.log.Metadata;
import dev.minilake.internal.tables.delta.log.Piece;
import dev.minilake.internal.tables.parquet.Conversions;
import dev.minilake.internal.tables.parquet.SchemaField;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Has DuckDB write the rows of a query as Parquet files of a table, one for each partition. */
final class DataWriter {
    static final String FILE_PREFIX = "part-minilake-";

    private static final String COPY_PREFIX = FILE_PREFIX + "copy-";
    private static final String STAGE = "temp.main.\"minilake delta rows\"";
    private static final String PARTITION = "minilake_partition";

    private final Transaction transaction;
    private final Operation operation;
    private final Metadata metadata;
    private final List<SchemaField> fields;
    private final List<SchemaField> partitions;
    private final ParquetOutput output;
    private final Optional<HeldLog> held;
    private final String folder;

    /** A writer of rows with these fields, into a folder that is empty or ends with a slash. */
    DataWriter(Transaction transaction, List<SchemaField> fields, String folder) {
        this.transaction = transaction;
        this.operation = transaction.operation();
        this.metadata = transaction.metadata();
        this.fields = fields;
        this.partitions = metadata.partitionFields();
        this.output = new ParquetOutput(metadata, fields);
        this.held = transaction.log().held();
        this.folder = folder;
        ColumnRules.requireWritable(metadata.dataFields().stream()
                .map(field -> new Field(field.name(), field.type()))
                .toList());
    }

    /** Runs the query once, and describes the files, none of which is empty. */
    List<DataFile> write(String query) {
        if (partitions.isEmpty() && held.isPresent()) {
            return singleHeld("(" + query + ")", Doc.EMPTY);
        }
        String rows = IntStream.range(0, fields.size())
                .mapToObj(i -> Conversions.cast("c" + i, fields.get(i).type()) + " AS c" + i)
                .collect(Collectors.joining(
                        ", ", "(SELECT ", " FROM (" + query + ") AS given(" + FileScan.columns(fields.size()) + "))"));
        if (partitions.isEmpty()) {
            return single(rows, Doc.EMPTY);
        }
        operation.execute("CREATE OR REPLACE TEMP TABLE " + STAGE + " AS " + rows);
        String keys =
                partitions.stream().map(field -> "c" + fields.indexOf(field)).collect(Collectors.joining(", "));
        List<Doc> values = new ArrayList<>();
        String distinct = "SELECT DISTINCT " + keys + " FROM " + STAGE + " ORDER BY " + keys;
        try (DuckRows found = operation
                .runner()
                .query(distinct, partitions.stream().map(SchemaField::type).toList())) {
            for (Object[] row = found.next(); row != null; row = found.next()) {
                Doc partition = Doc.EMPTY;
                for (int i = 0; i < row.length; i++) {
                    partition = partition.with(
                            partitions.get(i).physicalName(), PartitionValues.text(row[i], partitions.get(i)));
                }
                values.add(partition);
            }
        }
        if (values.size() == 1) {
            return held.isPresent() ? singleHeld(STAGE, values.get(0)) : single(STAGE, values.get(0));
        }
        return values.isEmpty() ? List.of() : held.isPresent() ? severalHeld(keys, values) : several(keys, values);
    }

    /** As {@link #write(String)}, for rows that Java may have computed. */
    List<DataFile> write(NewRows rows) {
        List<DataType> types = fields.stream().map(SchemaField::type).toList();
        Optional<List<@Nullable Object[]>> known = partitions.isEmpty() && held.isPresent() && LocalPiece.canHold(types)
                ? rows.local(operation, types)
                : Optional.empty();
        if (known.isEmpty()) {
            return write(rows.sql());
        } else if (known.get().isEmpty()) {
            return List.of();
        }
        LocalPiece piece = LocalPiece.of(fields, known.get(), output);
        String path = newPath(Doc.EMPTY);
        return held.orElseThrow().tryPlace(LogPaths.encode(path), piece)
                ? List.of(describeHeld(path, Doc.EMPTY, piece.rows().size()))
                : write(piece.query(operation));
    }

    /** A name for the copy of a file, which another engine may have written. */
    static String nameOfCopy() {
        return COPY_PREFIX + UUID.randomUUID() + ".snappy.parquet";
    }

    static boolean wrote(DataFile file) {
        String name = file.path().substring(file.path().lastIndexOf('/') + 1);
        return name.startsWith(FILE_PREFIX) && !name.startsWith(COPY_PREFIX);
    }

    static String newName() {
        return FILE_PREFIX + UUID.randomUUID() + ".snappy.parquet";
    }

    private List<DataFile> single(String rows, Doc partition) {
        String path = newPath(partition);
        Path file = transaction.newFile(path);
        DataFile written = describe(path, partition, output.write(operation, rows, file));
        if (written.liveRows().orElseThrow() == 0) {
            Disk.delete(file);
            return List.of();
        }
        return List.of(written);
    }

    private List<DataFile> singleHeld(String rows, Doc partition) {
        IntFunction<String> numbered =
                piece -> "SELECT *, " + output.ifWritable(operation, Integer.toString(piece)) + " FROM " + rows;
        return describe(held.orElseThrow().take(operation, fields, numbered, List::of, output), List.of(partition));
    }

    private List<DataFile> severalHeld(String keys, List<Doc> values) {
        List<Long> sizes =
                operation.texts("SELECT count(*) FROM " + STAGE + " GROUP BY " + keys + " ORDER BY " + keys).stream()
                        .map(row -> Long.valueOf(row.get(0)))
                        .toList();
        IntFunction<String> numbered = first -> "SELECT *, CAST(dense_rank() OVER (ORDER BY " + keys + ") - 1 + "
                + output.ifWritable(operation, Integer.toString(first)) + " AS INTEGER) AS piece FROM " + STAGE
                + " ORDER BY piece, rowid";
        return describe(held.orElseThrow().take(operation, fields, numbered, all -> sizes, output), values);
    }

    /** DuckDB names folders in its own way, so it splits by a number, and the files are then moved. */
    private List<DataFile> several(String keys, List<Doc> values) {
        Path draft = transaction.newFile("tmp-" + UUID.randomUUID());
        String query = "SELECT " + output.items(operation) + ", dense_rank() OVER (ORDER BY " + keys + ") AS "
                + PARTITION + " FROM " + STAGE + " ORDER BY " + PARTITION + ", " + STAGE + ".rowid";
        List<DataFile> files = new ArrayList<>();
        Map<Path, Written> found =
                new TreeMap<>(Comparator.comparing(DataWriter::rank).thenComparing(Comparator.naturalOrder()));
        output.copy(operation, query, draft, ", PARTITION_BY (" + PARTITION + ")")
                .forEach(written -> found.put(Path.of(written.file()), written));
        found.forEach((file, written) -> {
            Doc partition = values.get(rank(file) - 1);
            String path = newPath(partition);
            Disk.move(file, transaction.newFile(path));
            files.add(describe(path, partition, output.facts(written)));
        });
        Disk.delete(draft);
        return files;
    }

    private static int rank(Path file) {
        return Integer.parseInt(file.getName(file.getNameCount() - 2).toString().substring(PARTITION.length() + 1));
    }

    private String newPath(Doc partition) {
        return folder + (metadata.isMapped() ? "" : PartitionValues.folder(partition)) + newName();
    }

    private List<DataFile> describe(List<Piece> pieces, List<Doc> values) {
        List<DataFile> files = new ArrayList<>();
        for (Piece piece : pieces) {
            Doc partition = values.get(files.size());
            String path = newPath(partition);
            held.orElseThrow().place(LogPaths.encode(path), piece);
            files.add(describeHeld(path, partition, piece.rows()));
        }
        return files;
    }

    private DataFile describeHeld(String path, Doc partition, long rows) {
        return describe(
                path, partition, Doc.of("stats", Doc.of("numRecords", rows).toJson()));
    }

    private DataFile describe(String path, Doc partition, Doc facts) {
        return new DataFile(Doc.of("path", LogPaths.encode(path), "partitionValues", partition)
                .with("modificationTime", transaction.time())
                .merge(facts));
    }
}
