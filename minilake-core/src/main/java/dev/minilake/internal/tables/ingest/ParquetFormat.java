package dev.minilake.internal.tables.ingest;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.internal.tables.parquet.FileColumn;
import dev.minilake.internal.tables.parquet.JulianDates;
import dev.minilake.internal.tables.parquet.ParquetScan;
import dev.minilake.internal.tables.parquet.SchemaField;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Parquet, which DuckDB reads in place. */
final class ParquetFormat implements FileFormat {
    private static final ByteBuffer MAGIC =
            ByteBuffer.wrap("PAR1".getBytes(StandardCharsets.US_ASCII)).asReadOnlyBuffer();

    private final Operation operation;
    private final FormatOptions options;
    private final boolean fixture;

    /** Only a {@code fixture} may have timestamps in nanoseconds. */
    ParquetFormat(Operation operation, FormatOptions options, boolean fixture) {
        this.fixture = fixture;
        this.operation = operation;
        this.options = options;
    }

    @Override
    public List<Field> infer(List<SourceFile> files) {
        List<SourceFile> asked = options.flag("mergeSchema", false)
                ? files
                : files.stream().limit(1).toList();
        List<FileColumn> layouts = layouts(asked);
        DataType all = DataType.struct(List.of());
        for (int i = 0; i < asked.size(); i++) {
            SourceFile file = asked.get(i);
            all = merge(file, "", all, SparkFooter.described(operation, file, schema(file, layouts.get(i), true)));
        }
        return all.fields();
    }

    @Override
    public String scan(List<SourceFile> files, List<Field> columns) {
        List<FileColumn> layouts = layouts(files);
        for (int i = 0; i < files.size(); i++) {
            requireReadable(files.get(i), "", schema(files.get(i), layouts.get(i), false), DataType.struct(columns));
        }
        List<Path> paths = files.stream().map(SourceFile::path).toList();
        List<SchemaField> fields =
                SchemaField.of("", Types.plain(DataType.struct(columns))).children();
        List<JulianDates> calendars = JulianDates.concerns(fields)
                ? JulianDates.of(operation, paths)
                : Collections.nCopies(paths.size(), JulianDates.NONE);
        return ParquetScan.of(operation, paths, fields, false, calendars, () -> layouts).stream()
                .map(scan -> select(scan, paths.size()))
                .collect(Collectors.joining(" UNION ALL ", "(", ")"));
    }

    /** The columns, followed by the position of each row's file. */
    private static String select(ParquetScan scan, int allFiles) {
        List<String> items = new ArrayList<>(scan.values());
        String index = "CAST(file_index AS BIGINT)";
        items.add(
                scan.files().size() == allFiles
                        ? index
                        : "list_extract(CAST(" + scan.files() + " AS BIGINT[]), " + index + " + 1)");
        return IntStream.range(0, items.size())
                .mapToObj(i -> items.get(i) + " AS c" + i)
                .collect(Collectors.joining(", ", "SELECT ", " FROM " + scan.source()));
    }

    @Override
    public boolean isCorrupt(SourceFile file) {
        try (SeekableByteChannel in = Files.newByteChannel(file.path())) {
            ByteBuffer ending = ByteBuffer.allocate(MAGIC.capacity());
            in.position(Math.max(0, file.size() - ending.capacity())).read(ending);
            return !ending.flip().equals(MAGIC);
        } catch (IOException e) {
            throw file.unreadable(e.toString());
        }
    }

    private List<FileColumn> layouts(List<SourceFile> files) {
        for (SourceFile file : files) {
            if (isCorrupt(file)) {
                throw SqlError.of(
                        "FAILED_READ_FILE.CANNOT_READ_FILE_FOOTER",
                        "%s is not a Parquet file, or it was cut short.",
                        file.location());
            }
        }
        return FileColumn.of(operation, files.stream().map(SourceFile::path).toList());
    }

    /** Unless all columns are wanted, one in nanoseconds is VOID, and fails only if it is read. */
    private DataType schema(SourceFile file, FileColumn root, boolean allWanted) {
        return root.dataType(column -> {
            if (column.inMicroseconds().isPresent() && (fixture || !allWanted)) {
                return fixture ? column.inMicroseconds().orElseThrow() : DataType.VOID;
            }
            throw SqlError.of(
                    "PARQUET_TYPE_ILLEGAL",
                    "The column %s of %s has the Parquet type %s, which cannot be read.",
                    SqlError.quote(column.name()),
                    file.location(),
                    column.type());
        });
    }

    private static DataType merge(SourceFile file, String column, DataType known, DataType found) {
        if (known.kind() == DataType.Kind.STRUCT && found.kind() == known.kind()) {
            List<Field> fields = new ArrayList<>(known.fields());
            for (Field field : found.fields()) {
                int at = Columns.find(fields, field.name());
                if (at < 0) {
                    fields.add(field);
                } else {
                    fields.set(
                            at,
                            fields.get(at)
                                    .withType(merge(
                                            file, field.name(), fields.get(at).type(), field.type())));
                }
            }
            return DataType.struct(fields);
        } else if (known.kind() == DataType.Kind.ARRAY && found.kind() == known.kind()) {
            return DataType.array(merge(file, column, known.elementType(), found.elementType()));
        } else if (known.kind() == DataType.Kind.MAP && found.kind() == known.kind()) {
            return DataType.map(
                    merge(file, column, known.keyType(), found.keyType()),
                    merge(file, column, known.valueType(), found.valueType()));
        } else if (!known.equals(found)) {
            throw SqlError.of(
                    "CANNOT_MERGE_SCHEMAS",
                    "The column %s is %s in %s, but %s in an earlier file.",
                    SqlError.quote(column),
                    found,
                    file.location(),
                    known);
        }
        return known;
    }

    /** DuckDB would cast anything; Spark only widens. */
    private static void requireReadable(SourceFile file, String column, DataType stored, DataType wanted) {
        if (stored.kind() == DataType.Kind.STRUCT && wanted.kind() == stored.kind()) {
            for (Field field : stored.fields()) {
                int at = Columns.find(wanted.fields(), field.name());
                if (at >= 0) {
                    requireReadable(
                            file,
                            field.name(),
                            field.type(),
                            wanted.fields().get(at).type());
                }
            }
        } else if (Types.isNested(stored) && wanted.kind() == stored.kind()) {
            for (int i = 0; i < Types.children(stored).size(); i++) {
                requireReadable(
                        file,
                        column,
                        Types.children(stored).get(i),
                        Types.children(wanted).get(i));
            }
        } else if (Types.isVoid(stored) || !widens(stored, Types.plain(wanted))) {
            throw SqlError.of(
                    "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH",
                    "The column %s of %s is %s, which cannot be read as %s.",
                    SqlError.quote(column),
                    file.location(),
                    Types.isVoid(stored) ? "a timestamp in nanoseconds" : stored,
                    wanted);
        }
    }

    private static boolean widens(DataType from, DataType to) {
        boolean related = (Types.isNumeric(from) && Types.isNumeric(to))
                || (from.equals(DataType.DATE) && to.equals(DataType.TIMESTAMP_NTZ));
        return from.equals(to)
                || (Types.isTimestamp(from) && Types.isTimestamp(to))
                || (related && to.equals(Coercion.common(from, to)));
    }
}
