package dev.minilake.internal.statement.context;

import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.ValueText;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.ast.ShowStatement;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.tables.ingest.FileFinder;
import dev.minilake.internal.tables.ingest.FileSource;
import dev.minilake.internal.tables.ingest.SourceFile;
import java.nio.file.Files;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The ways of reading plain files in a query: {@code csv.`path`} and its like, and {@code read_files}; and LIST. */
public final class FileReads {
    private static final Set<String> FORMATS =
            Set.of("parquet", "csv", "json", "text", "avro", "orc", "binaryfile", "xml");
    private static final int LIST_LIMIT = 1001;

    private FileReads() {}

    /** Whether the name has the form {@code format.`path`}, for a format other than Delta. */
    static boolean isPath(List<String> name) {
        return name.size() == 2 && name.get(1).contains("/") && FORMATS.contains(ObjectName.fold(name.get(0)));
    }

    static Environment.Relation atPath(StatementContext context, List<String> name, FormatOptions options) {
        context.transaction().refuse("PATH_BASED_ACCESS", "Reading files by their path");
        List<SourceFile> files = finder(context, name.get(1), options, false).find(name.get(1));
        return relation(
                name,
                FileSource.of(context.operation(), name.get(0), options, files, List.of())
                        .requireColumns(name.get(1)));
    }

    /** {@code read_files} has the defaults of Auto Loader, not of Spark's readers. */
    static Environment.Relation function(
            StatementContext context, List<Argument> positional, Map<String, Argument> named, ZoneId zone) {
        context.transaction().refuse("PATH_BASED_ACCESS", "read_files");
        Map<String, String> given = new HashMap<>();
        named.forEach((key, value) -> given.put(key, text(context, value)));
        if (positional.size() + (given.containsKey("path") ? 1 : 0) != 1) {
            throw SqlError.of(
                    "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                    "The `read_files` requires a path, and then options by name, such as format => 'csv'.");
        }
        FormatOptions options =
                new FormatOptions(given, zone).withDefault("header", "true").withDefault("mergeSchema", "true");
        options = options.withDefault("inferSchema", Boolean.toString(options.flag("inferColumnTypes", true)));
        String path = positional.isEmpty() ? options.text("path", "") : text(context, positional.get(0));
        List<SourceFile> files = finder(context, path, options, options.flag("recursiveFileLookup", true))
                .find(path);
        String format = options.has("format") ? options.text("format", "") : detect(path, files, options);
        if (!options.has("schema")
                && !"none".equalsIgnoreCase(options.text("schemaEvolutionMode", ""))
                && !format.matches("(?i)text|binaryFile")
                && !options.has("singleVariantColumn")) {
            options = options.withDefault("rescuedDataColumn", "_rescued_data");
        }
        if (files.stream()
                        .map(file -> List.copyOf(file.partition().keySet()))
                        .distinct()
                        .count()
                > 1) {
            options = options.withDefault("partitionColumns", "");
        }
        return relation(
                List.of("read_files"),
                FileSource.of(context.operation(), format, options, files, List.of())
                        .requireColumns(path));
    }

    public static Environment.Relation relation(List<String> name, FileSource source) {
        return new Environment.Files(name, source.columns(), SourceFile.METADATA, (Plan.PrunedSource)
                (columns, filter, isUsed) -> source.scan(true, isUsed));
    }

    public static Listing list(StatementContext context, ShowStatement.ListFiles list) {
        Location top = context.door().open(context.qualifyPath(list.path()), Intent.READ);
        if (!top.isRoot() && !Files.exists(top.path())) {
            throw FileFinder.notFound(list.path());
        }
        Stream<Location> entries = Files.isRegularFile(top.path())
                ? Stream.of(top)
                : Disk.list(top.path()).stream()
                        .map(entry -> top.child(entry.getFileName().toString()));
        Listing listing = new Listing("path, name, size BIGINT, modification_time BIGINT, is_directory BOOLEAN");
        entries.limit(Objects.requireNonNullElse(list.limit(), LIST_LIMIT)).forEach(entry -> {
            SourceFile file = SourceFile.of(entry, Map.of());
            boolean folder = Files.isDirectory(entry.path());
            String slash = folder ? "/" : "";
            listing.add(
                    entry + slash,
                    file.name() + slash,
                    folder ? 0 : file.size(),
                    file.modified().toEpochMilli(),
                    folder);
        });
        return listing;
    }

    static String detect(String path, List<SourceFile> files, FormatOptions options) {
        List<String> formats = files.stream()
                .map(file -> FileSource.formatOf(file).orElse(""))
                .distinct()
                .toList();
        if (formats.size() != 1 || formats.contains("")) {
            throw SqlError.of(
                    "CF_FAILED_TO_INFER_FORMAT",
                    "The names of the files at %s do not show one format. Give it, as in format => 'csv'.",
                    path);
        } else if (!options.has("sep")
                && !options.has("delimiter")
                && files.stream().anyMatch(FileSource::hasTabs)) {
            throw SqlError.of(
                    "CF_FAILED_TO_INFER_FORMAT",
                    "The files at %s are named .tsv. Give their separator, as in sep => '\\t'.",
                    path);
        }
        return formats.get(0);
    }

    static String text(StatementContext context, Argument argument) {
        Expr.Literal constant = context.evaluator().evaluate(argument.expr());
        if (constant.value() == null) {
            throw SqlError.of("INVALID_PARAMETER_VALUE.NULL", "An argument of `read_files` is NULL.");
        }
        return ValueText.of(constant.value(), constant.type(), context.zone());
    }

    /** A finder for a path that the caller may read, which fails on reaching anything that the caller may not. */
    public static FileFinder finder(StatementContext context, String path, FormatOptions options, boolean everyFolder) {
        return new FileFinder(
                context.locations(),
                context::qualifyPath,
                options,
                everyFolder,
                context.door().search(context.qualifyPath(path)));
    }
}
