package dev.minilake.internal.tables.ingest;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckTypes;
import dev.minilake.internal.sql.function.document.DocumentFormat;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.function.document.InferredSchemas;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.types.ValueCasts;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some files of one format, as a table. They are read when its SQL is first asked for. */
public final class FileSource {
    private static final Map<String, String> FIXED_OPTIONS = Map.of(
            "badRecordsPath",
            "",
            "readerCaseSensitive",
            "true",
            "useStrictGlobber",
            "true",
            "datetimeRebaseMode",
            "CORRECTED",
            "int96RebaseMode",
            "CORRECTED");

    private final Operation operation;
    private final FormatOptions options;
    private final FileFormat format;
    private final List<SourceFile> files;
    private final int skipped;
    private final List<Field> partitions;
    private final List<Field> columns;
    private final List<Field> inferred;
    private final Map<List<Field>, String> rowsByUse = new HashMap<>();

    /** Without a {@code schema}, the columns are inferred, and then those in {@code hints} take their types. */
    FileSource(
            Operation operation,
            FormatOptions options,
            FileFormat format,
            List<SourceFile> found,
            List<Field> schema,
            List<Field> hints) {
        this.operation = operation;
        this.options = options;
        this.format = format;
        this.files = options.flag("ignoreCorruptFiles", false)
                ? found.stream().filter(file -> !format.isCorrupt(file)).toList()
                : found;
        this.skipped = found.size() - files.size();
        this.partitions = partitions(files, options);
        this.inferred = schema.isEmpty() ? format.infer(files) : List.of();
        List<Field> all = new ArrayList<>(schema.isEmpty() ? inferred : schema);
        if (!all.isEmpty()) {
            partitions.stream()
                    .filter(column -> Columns.find(all, column.name()) < 0)
                    .forEach(all::add);
        }
        for (Field hint : hints) {
            int at = Columns.find(all, hint.name());
            if (at < 0) {
                all.add(hint);
            } else {
                all.set(at, new Field(all.get(at).name(), hint.type()));
            }
        }
        String rescued = options.text(RecordFormat.RESCUED_COLUMN, "");
        if (!rescued.isEmpty() && !all.isEmpty() && Columns.find(all, rescued) < 0) {
            all.add(new Field(rescued, DataType.STRING));
        }
        TableRules.requireDistinct(all);
        this.columns = List.copyOf(all);
    }

    /** The files in a format such as CSV. An empty {@code schema} leaves it to the options or the files. */
    public static FileSource of(
            Operation operation, String format, FormatOptions options, List<SourceFile> files, List<Field> schema) {
        FIXED_OPTIONS.forEach(options::requireDefault);
        DocumentFormat.of(format).ifPresent(known -> known.check(options));
        FileFormat reader = switch (ObjectName.fold(format)) {
            case "csv" -> new CsvFormat(operation, options);
            case "json" -> new JsonFormat(operation, options, false);
            case "parquet" -> new ParquetFormat(operation, options, false);
            case "xml" -> new XmlFormat(operation, options);
            case "text" -> new PlainFormat(operation, options, false);
            case "binaryfile" -> new PlainFormat(operation, options, true);
            default ->
                throw SqlError.unsupported(
                        "the file format " + format + "; it reads CSV, JSON, XML, PARQUET, TEXT and BINARYFILE");
        };
        List<Field> given = schema.isEmpty() ? declared(options, "schema") : schema;
        return new FileSource(
                operation,
                options,
                reader,
                files,
                given,
                given.isEmpty() ? declared(options, "schemaHints") : List.of());
    }

    /** The format that a file's name shows. */
    public static Optional<String> formatOf(SourceFile file) {
        String name = ObjectName.fold(Lines.plainName(file));
        return Optional.ofNullable(
                switch (name.substring(name.lastIndexOf('.') + 1)) {
                    case "csv", "tsv" -> "csv";
                    case "json", "jsonl", "ndjson" -> "json";
                    case "parquet" -> "parquet";
                    case "txt" -> "text";
                    case "xml" -> "xml";
                    default -> null;
                });
    }

    /** Whether a file's name says that tabs separate its cells. */
    public static boolean hasTabs(SourceFile file) {
        return ObjectName.fold(Lines.plainName(file)).endsWith(".tsv");
    }

    /** The columns; none if the files hold nothing to infer them from. */
    public List<Field> columns() {
        return columns;
    }

    /** Fails unless the source has columns. */
    public FileSource requireColumns(String path) {
        if (columns.isEmpty()) {
            throw SqlError.of(
                    "UNABLE_TO_INFER_SCHEMA",
                    "Unable to infer a schema, since %s holds no records. It must be specified manually.",
                    path);
        }
        return this;
    }

    /** Has the cells of CSV files go to the columns that their headers name, as when the columns are inferred. */
    public FileSource matchingHeaders() {
        if (format instanceof CsvFormat csv) {
            csv.matchHeaders();
        }
        return this;
    }

    /** The names of the columns that come from folders. */
    public List<String> partitionColumns() {
        return partitions.stream().map(Field::name).toList();
    }

    public List<SourceFile> files() {
        return files;
    }

    /** How many corrupt files were left out. */
    public int skipped() {
        return skipped;
    }

    /** DuckDB text for a FROM clause; with {@code metadata}, {@link SourceFile#METADATA} is one more column. */
    public String scan(boolean metadata) {
        return scan(metadata, position -> true);
    }

    /** As {@link #scan(boolean)}, for a query that looks only at the columns in some positions. */
    public String scan(boolean metadata, IntPredicate isUsed) {
        // The folder's value wins over a column of its name in the files, but CSV must still count that column.
        List<Field> stored = columns.stream()
                .filter(column -> Columns.find(partitions, column.name()) < 0
                        || (format instanceof CsvFormat && Columns.find(inferred, column.name()) >= 0))
                .toList();
        List<Field> used = stored.stream()
                .filter(column -> isUsed.test(columns.indexOf(column)))
                .toList();
        String rows = rowsByUse.computeIfAbsent(
                used,
                key -> files.isEmpty()
                        ? operation
                                .runner()
                                .stage(
                                        Stream.concat(stored.stream().map(Field::type), Stream.of(DataType.BIGINT))
                                                .map(Types::plain)
                                                .toList(),
                                        none -> {})
                        : format.scan(files, stored, used));
        String position = "c" + stored.size();
        List<String> items = new ArrayList<>();
        for (Field column : columns) {
            int at = Columns.find(partitions, column.name());
            DataType type = Types.plain(column.type());
            items.add(
                    at < 0
                            ? "c" + stored.indexOf(column)
                            : perFile(
                                    position,
                                    type,
                                    file -> partitionValue(
                                            file, partitions.get(at).name(), type)));
        }
        if (metadata) {
            items.add(perFile(position, Types.plain(SourceFile.METADATA), SourceFile::metadata));
        }
        return IntStream.range(0, items.size())
                .mapToObj(i -> items.get(i) + " AS v" + i)
                .collect(Collectors.joining(", ", "(SELECT ", " FROM " + rows + ")"));
    }

    private String perFile(String position, DataType type, Function<SourceFile, @Nullable Object> value) {
        List<Expr> values = files.stream()
                .<Expr>map(file -> Exprs.literal(value.apply(file), type))
                .toList();
        return "CAST(list_extract(" + operation.runner().sql(Exprs.array(type, values)) + ", " + position + " + 1) AS "
                + DuckTypes.of(type) + ")";
    }

    private @Nullable Object partitionValue(SourceFile file, String name, DataType type) {
        String text = file.partitionValue(name);
        Object value = new ValueCasts(options.zone(), true).cast(text, DataType.STRING, type);
        if (value == null && text != null) {
            throw file.unreadable(
                    "'" + text + "' is not a valid " + type + " for the partition column " + SqlError.quote(name));
        }
        return value;
    }

    private static List<Field> partitions(List<SourceFile> files, FormatOptions options) {
        List<List<String>> layouts = files.stream()
                .map(file -> List.copyOf(file.partition().keySet()))
                .distinct()
                .toList();
        List<String> names = layouts.isEmpty() ? List.of() : layouts.get(0);
        if (options.has("partitionColumns")) {
            names = Arrays.stream(options.text("partitionColumns", "").split(","))
                    .map(String::strip)
                    .filter(name -> !name.isEmpty())
                    .toList();
        } else if (layouts.size() > 1) {
            throw SqlError.of(
                    "CONFLICTING_PARTITION_COLUMN_NAMES",
                    "The folders of the files name different partition columns: %s.",
                    layouts);
        }
        FormatOptions plain = new FormatOptions(Map.of(), options.zone());
        return names.stream()
                .map(name -> new Field(
                        name,
                        files.stream()
                                .map(file -> file.partitionValue(name))
                                .filter(Objects::nonNull)
                                .map(text -> partitionType(text, plain))
                                .reduce((a, b) -> InferredSchemas.merge(a, b, DataType.STRING))
                                .orElse(DataType.STRING)))
                .toList();
    }

    private static DataType partitionType(String text, FormatOptions options) {
        DataType type = InferredSchemas.ofText(text, options, DataType.INT);
        boolean vague = type.equals(DataType.BOOLEAN)
                || (type.equals(DataType.TIMESTAMP) && !text.matches("\\d{4}-\\d\\d-\\d\\d [\\d:.]{8,}"));
        return vague ? DataType.STRING : type;
    }

    static List<Field> declared(FormatOptions options, String name) {
        try {
            DataType type = options.has(name) ? SqlParser.schema(options.text(name, "")) : DataType.struct(List.of());
            if (type.kind() != DataType.Kind.STRUCT) {
                throw SqlError.of(
                        "INVALID_SCHEMA.NON_STRUCT_TYPE",
                        "The option %s must list columns, such as 'id INT, day DATE'.",
                        name);
            }
            return type.fields().stream()
                    .map(field -> field.withType(InferredSchemas.unbounded(field.type()))
                            .withNullable(true))
                    .toList();
        } catch (SqlError e) {
            throw e.unplaced();
        }
    }
}
