package dev.minilake.internal.tables.ingest;

import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.ValueText;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckRows;
import dev.minilake.internal.engine.duckdb.DuckTypes;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.tables.delta.log.LogPaths;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes rows as plain files in a folder, which it lays out as Spark does: one file for each partition. */
public final class TableFileWriter {
    private static final String STAGE = "temp.main.\"minilake file rows\"";
    private static final Map<String, String> PARQUET_CODECS = Map.of(
            "none",
            "",
            "uncompressed",
            "",
            "snappy",
            "snappy.",
            "gzip",
            "gz.",
            "zstd",
            "zstd.",
            "lz4_raw",
            "lz4raw.",
            "brotli",
            "br.");

    private final Operation operation;
    private final FormatOptions options;
    private final List<Field> columns;
    private final List<Field> partitions;
    private final List<Field> stored;
    // Null for Parquet, which DuckDB writes.
    private final @Nullable RecordWriter records;

    TableFileWriter(Operation operation, Entry table, FormatOptions options) {
        this(
                operation,
                ObjectName.fold(table.doc().text("data_source_format")),
                table.fields(),
                table.partitionColumns().stream().map(TableColumn::field).toList(),
                options);
        if (options.has("skipRows")) {
            throw SqlError.unsupported("writing to " + table.name().quoted() + ", whose readers skip rows");
        }
    }

    public TableFileWriter(
            Operation operation, String format, List<Field> columns, List<Field> partitions, FormatOptions options) {
        this.operation = operation;
        this.options = options;
        this.columns = columns;
        this.partitions = partitions;
        this.stored =
                columns.stream().filter(column -> !partitions.contains(column)).toList();
        boolean parquet = "parquet".equals(format);
        if (!Set.of("csv", "json", "xml", "text", "parquet").contains(format)) {
            throw SqlError.unsupported("writing files of the format " + format);
        } else if (stored.isEmpty()) {
            throw SqlError.of(
                    "EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE",
                    "The %s datasource does not support writing empty schemas.",
                    format);
        } else if (parquet && Types.contains(DataType.struct(stored), DataType.VARIANT::equals)) {
            throw SqlError.unsupported("VARIANT in a Parquet table; use a Delta table");
        } else if (parquet && !PARQUET_CODECS.containsKey(codec())) {
            throw SqlError.unsupported("the compression " + codec() + " for Parquet");
        } else if (parquet
                && Types.contains(DataType.struct(stored), type -> Types.isVoid(type) || Types.isInterval(type))) {
            throw SqlError.unsupported("VOID and intervals in Parquet files; cast them");
        }
        this.records = parquet ? null : new RecordWriter(format, options, stored);
    }

    /** Writes the rows of a query and counts them. Only when all are written do they take the place of {@code old}. */
    long write(String query, Location folder, List<SourceFile> old) {
        return write(
                query, folder, written -> old.stream().map(SourceFile::path).toList(), false, Map.of());
    }

    /**
     * As for a table, and marks the folder with {@code _SUCCESS}. {@code replaced} gets the folders that gain a file.
     */
    public long save(String query, Location folder, UnaryOperator<List<Path>> replaced) {
        return write(query, folder, replaced, true, Map.of());
    }

    /** Adds files to a folder, in one change with some other moves. */
    public long append(String query, Location folder, Map<Path, Path> others) {
        return write(query, folder, written -> List.of(), false, others);
    }

    private long write(
            String query, Location folder, UnaryOperator<List<Path>> replaced, boolean marks, Map<Path, Path> others) {
        if (Files.isRegularFile(folder.path())) {
            throw SqlError.of(
                    "UNSUPPORTED_INSERT.NOT_ALLOWED", "Cannot write to %s, which is a file and not a folder.", folder);
        }
        long count = stage(query);
        List<Part> parts = parts(folder);
        boolean fresh = !Files.exists(folder.path());
        Path success = folder.path().resolve("_SUCCESS");
        List<Path> old =
                replaced.apply(parts.stream().map(Part::folder).distinct().toList());
        Path drafts = Disk.createDirectories(folder.path().resolve("_temporary-" + UUID.randomUUID()));
        try {
            Map<Path, Path> moves = new LinkedHashMap<>();
            String job = "part-00000-" + UUID.randomUUID() + (partitions.isEmpty() ? "-" : ".");
            String extension = records == null ? PARQUET_CODECS.get(codec()) + "parquet" : records.extension();
            Map<Path, Integer> counts = new HashMap<>();
            for (Part part : parts) {
                Path draft = drafts.resolve(Integer.toString(moves.size()));
                write(" FROM " + STAGE + " WHERE " + part.rows(), draft);
                int number = counts.merge(part.folder(), 1, Integer::sum) - 1;
                moves.put(draft, part.folder().resolve(job + String.format(Locale.ROOT, "c%03d.", number) + extension));
            }
            if (marks && !Files.exists(success)) {
                moves.put(Files.createFile(drafts.resolve("_SUCCESS")), success);
            }
            // A partition's folder may be among the old, and is to keep its new files.
            Set<Path> kept = new HashSet<>(List.of(success));
            for (Path file : moves.values()) {
                Stream.iterate(file, at -> !at.equals(folder.path()), Path::getParent)
                        .forEach(kept::add);
            }
            moves.putAll(others);
            operation.publishFiles(
                    moves,
                    Stream.concat(old.stream().flatMap(path -> without(path, kept)), Stream.of(drafts))
                            .toList());
        } catch (IOException e) {
            throw Disk.failure("write", success, e);
        } finally {
            Disk.delete(drafts);
            if (fresh && Disk.list(folder.path()).isEmpty()) {
                Disk.delete(folder.path());
            }
        }
        return count;
    }

    private static Stream<Path> without(Path old, Set<Path> kept) {
        return !kept.contains(old)
                ? Stream.of(old)
                : Files.isDirectory(old)
                        ? Disk.list(old).stream().flatMap(inner -> without(inner, kept))
                        : Stream.empty();
    }

    /** Each partition's rows lie together, in their order. */
    private long stage(String query) {
        String given = "(" + query + ") AS given(" + items(columns) + ")";
        return operation.execute("CREATE OR REPLACE TEMP TABLE " + STAGE + " AS FROM "
                + (partitions.isEmpty()
                        ? given
                        : "(SELECT *, row_number() OVER () AS n FROM " + given + ") ORDER BY " + items(partitions)
                                + ", n"));
    }

    /** One file: its folder, and the condition on the stage that gives its rows. */
    private record Part(Path folder, String rows) {}

    private List<Part> parts(Location top) {
        long most = options.number("maxRecordsPerFile", 0);
        List<DataType> types = Stream.concat(
                        Stream.of(DataType.BIGINT, DataType.BIGINT),
                        partitions.stream().map(field -> Types.plain(field.type())))
                .toList();
        String query = "SELECT coalesce(min(rowid), 0), coalesce(max(rowid), 0)"
                + (partitions.isEmpty() ? "" : ", " + items(partitions)) + " FROM " + STAGE
                + (partitions.isEmpty() ? "" : " GROUP BY ALL ORDER BY 1");
        List<Part> parts = new ArrayList<>();
        try (DuckRows rows = operation.runner().query(query, types)) {
            for (@Nullable Object[] row = rows.next(); row != null; row = rows.next()) {
                Path folder = top.child(folder(row)).path();
                long last = (Long) Objects.requireNonNull(row[1]);
                for (long from = (Long) Objects.requireNonNull(row[0]); from <= last; ) {
                    long to = most > 0 ? Math.min(last, from + most - 1) : last;
                    parts.add(new Part(folder, "rowid BETWEEN " + from + " AND " + to));
                    from = to + 1;
                }
            }
        }
        return parts;
    }

    private String folder(@Nullable Object[] row) {
        StringJoiner path = new StringJoiner("/");
        for (int i = 0; i < partitions.size(); i++) {
            Object value = row[i + 2];
            String text =
                    value == null ? "" : ValueText.of(value, partitions.get(i).type(), options.zone());
            path.add(LogPaths.escape(partitions.get(i).name(), " -_.") + "="
                    + (text.isEmpty() ? FileFinder.NULL_PARTITION : LogPaths.escape(text, " -_.,()&@!$~;")));
        }
        return path.toString();
    }

    private void write(String from, Path file) {
        if (records != null) {
            try (DuckRows rows = operation
                    .runner()
                    .query(
                            "SELECT " + items(stored) + from,
                            stored.stream()
                                    .map(field -> Types.plain(field.type()))
                                    .toList())) {
                records.write(rows, file);
            }
            return;
        }
        String named = stored.stream()
                .map(column -> "CAST(c" + columns.indexOf(column) + " AS " + DuckTypes.of(column.type()) + ") AS "
                        + DuckTypes.name(column.name()))
                .collect(Collectors.joining(", "));
        operation.execute("COPY (SELECT " + named + from + ") TO " + DuckTypes.text(file.toString())
                + " (FORMAT parquet, COMPRESSION " + ("none".equals(codec()) ? "uncompressed" : codec()) + ", "
                + SparkFooter.option(stored) + ")");
    }

    private String codec() {
        return ObjectName.fold(options.text("compression", "snappy"));
    }

    private String items(List<Field> some) {
        return some.stream().map(column -> "c" + columns.indexOf(column)).collect(Collectors.joining(", "));
    }
}
