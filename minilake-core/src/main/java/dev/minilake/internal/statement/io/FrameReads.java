package dev.minilake.internal.statement.io;

import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.analyzer.Given;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.statement.context.FileReads;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.tables.delta.ColumnRules;
import dev.minilake.internal.tables.ingest.Columns;
import dev.minilake.internal.tables.ingest.FileFinder;
import dev.minilake.internal.tables.ingest.FileSource;
import dev.minilake.internal.tables.ingest.SourceFile;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code spark.read}: tables and files, with the defaults of Spark's readers. */
public final class FrameReads {
    private static final Set<String> FILE_FORMATS = Set.of("csv", "json", "parquet", "text", "binaryfile", "xml");
    private static final Pattern AT_VERSION = Pattern.compile("(.*)@(?:[vV](\\d{1,18})|(\\d{17}))");

    private final StatementContext context;
    private final Map<String, String> given;
    private final FormatOptions options;

    public FrameReads(StatementContext context, Map<String, String> options) {
        this.context = context;
        this.given = ignoringCase(options);
        this.options = new FormatOptions(options, context.zone());
    }

    public static Map<String, String> ignoringCase(Map<String, String> options) {
        Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(options);
        return copy;
    }

    /** The short name of a format, in lower case. */
    public static String formatName(String format) {
        return ObjectName.fold(format)
                .replaceFirst("^(com\\.databricks\\.spark|org\\.apache\\.spark\\.sql)\\.(?=csv|json|parquet|xml)", "");
    }

    /** The name of the Delta table at a path. */
    public static Name deltaAt(String path) {
        if (!path.contains("/")) {
            throw SqlError.of("INVALID_PARAMETER_VALUE", "Path must be absolute: %s.", path);
        }
        return Name.of("delta", path);
    }

    public static String requireFileFormat(String format) {
        if (FILE_FORMATS.contains(format)) {
            return format;
        }
        throw SqlError.unsupported(
                "the data source " + format + "; it has delta, parquet, csv, json, xml, text and binaryFile");
    }

    public static SqlError noPath() {
        return SqlError.of("INVALID_PARAMETER_VALUE", "'path' is not specified.");
    }

    /** As {@link #table(Name)}, for a name that may end in {@code @v1} or {@code @yyyyMMddHHmmssSSS}. */
    public Relation table(String name) {
        Matcher versioned = AT_VERSION.matcher(name);
        return (versioned.matches() ? at(versioned) : this)
                .table(Name.of(SqlParser.name(versioned.matches() ? versioned.group(1) : name), Position.NONE));
    }

    private FrameReads at(Matcher suffix) {
        if (travel() != null) {
            throw SqlError.of(
                    "MULTIPLE_TIME_TRAVEL_SPEC", "Cannot specify time travel in both the name and the options.");
        }
        Map<String, String> more = ignoringCase(given);
        more.remove("path");
        if (suffix.group(2) != null) {
            more.put("versionAsOf", suffix.group(2));
        } else {
            more.put("timestampAsOf", suffix.group(3).replaceFirst("(....)(..)(..)(..)(..)(..)", "$1-$2-$3 $4:$5:$6."));
        }
        return new FrameReads(context, more);
    }

    /** A table or view, perhaps at an earlier version or as its changes. */
    public Relation table(Name name) {
        if (options.flag("readChangeFeed", options.flag("readChangeData", false))) {
            return context.resolving(changes(name));
        }
        // The options of a table of plain files would change how it is read, and are refused.
        boolean plain = !given.isEmpty()
                && context.path(name).isEmpty()
                && context.find(Kind.TABLE, name)
                        .filter(table -> table.isStored() && !ColumnRules.appliesTo(table))
                        .isPresent();
        return context.resolving(new Relation.Table(name, travel(), plain ? given : Map.of()));
    }

    /** The rows at some paths. An empty {@code schema} is inferred, and no format is Delta. */
    public Relation load(@Nullable String format, List<String> paths, List<Field> schema) {
        if (format != null && !"delta".equals(formatName(format))) {
            return plainFiles(format, paths, schema);
        }
        List<String> all = allPaths(paths);
        if (all.size() != 1) {
            throw all.isEmpty()
                    ? noPath()
                    : SqlError.of(
                            "INVALID_PARAMETER_VALUE",
                            "Delta Lake does not support multiple input paths in the load() API: %s.",
                            all);
        }
        Matcher versioned = AT_VERSION.matcher(all.get(0));
        if (versioned.matches()) {
            return at(versioned).load(format, List.of(versioned.group(1)), schema);
        }
        Name name = deltaAt(all.get(0));
        if (!Files.exists(context.door()
                .open(context.qualifyPath(all.get(0)), Intent.READ)
                .path())) {
            throw FileFinder.notFound(all.get(0));
        }
        return schema.isEmpty()
                ? table(name)
                : Dependent.on(table(name), frame -> {
                    if (!Types.plain(DataType.struct(frame.columns())).equals(Types.plain(DataType.struct(schema)))) {
                        throw SqlError.of(
                                "DELTA_UNSUPPORTED_SCHEMA_DURING_READ",
                                "Delta does not support specifying the schema at read time.");
                    }
                    return frame;
                });
    }

    private Relation plainFiles(String format, List<String> paths, List<Field> schema) {
        List<SourceFile> files = files(paths);
        FileSource source = source(format, files, schema);
        String place = String.join(", ", allPaths(paths));
        if (!source.columns().isEmpty()
                || files.isEmpty()
                || !Set.of("csv", "json").contains(formatName(format))) {
            return rows(source, place, schema);
        }
        // Empty files make a frame without columns of its own, whose rows can still be counted.
        List<Field> absent = List.of(new Field("no column", DataType.STRING));
        return new FrameStep.Dropped(
                rows(source(format, files, absent), place, absent),
                List.of(),
                List.of(absent.get(0).name()));
    }

    /** The plain files at some paths, which may hold wildcards. */
    public List<SourceFile> files(List<String> paths) {
        context.transaction().refuse("PATH_BASED_ACCESS", "Reading files by their path");
        return allPaths(paths).stream()
                .flatMap(path -> FileReads.finder(context, path, options, false).find(path).stream())
                .toList();
    }

    /** CSV or JSON whose records are in memory. */
    public Relation parse(String format, List<String> records, List<Field> schema) {
        String separator = "\u001e";
        if (records.stream().anyMatch(record -> record.contains(separator))) {
            throw SqlError.unsupported("parsing a record that holds the character U+001E");
        }
        Path file = context.operation().scratchFile();
        try {
            Files.writeString(file, String.join(separator, records));
        } catch (IOException e) {
            throw Disk.failure("write", file, e);
        }
        FormatOptions split =
                options.with("lineSep", separator).with("multiLine", "false").with("encoding", "UTF-8");
        SourceFile whole = SourceFile.of(new Location("the Dataset", file, file), Map.of());
        return rows(
                FileSource.of(context.operation(), format, split, List.of(whole), nullable(schema)),
                "the Dataset",
                schema);
    }

    /** Spark reads the largest file first, though it takes the schema of Parquet files in the order of their names. */
    private FileSource source(String format, List<SourceFile> files, List<Field> schema) {
        String name = requireFileFormat(formatName(format));
        List<SourceFile> named = files.stream().map(FrameReads::asUrl).toList();
        List<SourceFile> bySize = named.stream()
                .sorted(Comparator.comparingLong(SourceFile::size).reversed())
                .toList();
        boolean infersFirst = "parquet".equals(name) && schema.isEmpty() && !bySize.equals(named);
        return FileSource.of(
                context.operation(),
                name,
                options,
                bySize,
                infersFirst
                        ? FileSource.of(context.operation(), name, options, files, schema)
                                .columns()
                        : nullable(schema));
    }

    private static SourceFile asUrl(SourceFile file) {
        Location place = file.location();
        return new SourceFile(
                new Location(url(place.text(), "file:"), place.root(), place.path()),
                file.size(),
                file.modified(),
                file.partition());
    }

    /** A location as Spark shows it: a local path has {@code scheme} in front. */
    public static String url(String location, String scheme) {
        return location.matches("(?s)/(?!Volumes/|Workspace/|data/).*") ? scheme + location : location;
    }

    private static List<Field> nullable(List<Field> schema) {
        return schema.stream().map(Types::plain).toList();
    }

    /** As in Spark, the columns of partitions come last, wherever the schema has them. */
    private static Relation rows(FileSource source, String place, List<Field> schema) {
        Relation rows = new Given(FileReads.relation(List.of(), source.requireColumns(place)));
        List<Field> columns = source.columns();
        List<Integer> last = source.partitionColumns().stream()
                .map(name -> Columns.find(columns, name))
                .toList();
        if (last.isEmpty() || schema.isEmpty()) {
            return rows;
        }
        return Dependent.on(
                rows,
                frame -> new FrameStep.Selected(
                        frame,
                        Stream.concat(
                                        IntStream.range(0, columns.size())
                                                .boxed()
                                                .filter(i -> !last.contains(i)),
                                        last.stream())
                                .map(frame::column)
                                .toList(),
                        null));
    }

    private List<String> allPaths(List<String> paths) {
        if (given.containsKey("path") && !paths.isEmpty()) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE",
                    "There is a 'path' option set and load() is called with path parameters. Remove one of them.");
        }
        return given.containsKey("path") ? List.of(options.text("path", "")) : paths;
    }

    private Relation.@Nullable TimeTravel travel() {
        Expression point = point("versionAsOf", "timestampAsOf", "INVALID_TIME_TRAVEL_SPEC");
        return point == null ? null : new Relation.TimeTravel(options.has("versionAsOf"), point);
    }

    private Relation changes(Name name) {
        Expression first = point("startingVersion", "startingTimestamp", "DELTA_MULTIPLE_CDC_BOUNDARY");
        Expression last = point("endingVersion", "endingTimestamp", "DELTA_MULTIPLE_CDC_BOUNDARY");
        if (first == null) {
            throw SqlError.of(
                    "DELTA_NO_START_FOR_CDC_READ", "No startingVersion or startingTimestamp provided for CDC read.");
        } else if (travel() != null) {
            throw SqlError.unsupported("time travel in a read of the change feed");
        }
        Expression table = new Expression.Literal(SqlError.quote(name.parts()), DataType.STRING, Position.NONE);
        return new Relation.TableFunction(
                Name.of("table_changes"), last == null ? List.of(table, first) : List.of(table, first, last), false);
    }

    private @Nullable Expression point(String version, String time, String errorOfBoth) {
        if (options.has(version) && options.has(time)) {
            throw SqlError.of(errorOfBoth, "Cannot specify both %s and %s.", version, time);
        }
        options.require(version, text -> text.matches("-?\\d{1,18}"), "a version");
        return options.has(version)
                ? new Expression.Literal(Long.parseLong(options.text(version, "")), DataType.BIGINT, Position.NONE)
                : options.has(time)
                        ? new Expression.Literal(options.text(time, ""), DataType.STRING, Position.NONE)
                        : null;
    }
}
