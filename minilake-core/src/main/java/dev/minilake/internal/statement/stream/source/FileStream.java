package dev.minilake.internal.statement.stream.source;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.statement.context.FileReads;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.stream.log.NumberedLog;
import dev.minilake.internal.tables.ingest.Columns;
import dev.minilake.internal.tables.ingest.FileSource;
import dev.minilake.internal.tables.ingest.SourceFile;
import dev.minilake.sql.DataType.Field;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The files that appear at a path. Each entry of the log lists those of one batch, and an offset is its number. */
final class FileStream implements StreamSource {
    private static final String OFFSET = "logOffset";

    /** Gives the files of one batch, whose options name their partition columns, the stream's columns. */
    interface Reader {
        FileSource read(StatementContext context, FormatOptions options, List<SourceFile> files);
    }

    private final Folder folder;
    private final List<Field> columns;
    private final Reader reader;
    private final BatchLimit limit;
    private final SourceCleaner cleaner;
    private final Set<String> seen = new HashSet<>();
    private @Nullable NumberedLog log;
    private @Nullable List<SourceFile> held;
    private long last;

    /** Where the files are. Auto Loader looks into every folder. */
    record Folder(String path, FormatOptions options, boolean autoLoader) {
        /** As {@link #list}, for a stream that may start before its first file. */
        List<SourceFile> listIfAny(StatementContext context) {
            try {
                return list(context);
            } catch (SqlError e) {
                if (e.is("PATH_NOT_FOUND")) {
                    return List.of();
                }
                throw e;
            }
        }

        List<SourceFile> list(StatementContext context) {
            return FileReads.finder(context, path, options, autoLoader).find(path);
        }
    }

    FileStream(Folder folder, List<Field> columns, Reader reader) {
        this.folder = folder;
        this.columns = columns;
        this.reader = reader;
        this.limit = BatchLimit.of(folder.options(), folder.autoLoader() ? 1000 : Long.MAX_VALUE);
        this.cleaner = new SourceCleaner(folder);
    }

    Environment.Relation relation() {
        return new Environment.Files(List.of(), columns, SourceFile.METADATA, this);
    }

    @Override
    public String kind() {
        return folder.autoLoader() ? "cloudFiles" : "files";
    }

    @Override
    public String description() {
        return (folder.autoLoader() ? "CloudFilesSource[" : "FileStreamSource[") + folder.path() + "]";
    }

    @Override
    public void open(StatementContext context, NumberedLog own) {
        cleaner.check(context);
        log = own;
        if (!folder.options().flag("includeExistingFiles", true) && own.last() < 0) {
            own.tryAdd("existing", entry(folder.listIfAny(context)));
        }
        own.find("existing").ifPresent(this::remember);
        own.numbers().forEach(number -> remember(own.get(number)));
        last = own.last();
    }

    @Override
    public void holdEnd(StatementContext context, Doc reached) {
        held = unseen(folder.listIfAny(context));
    }

    @Override
    public Doc next(StatementContext context, Doc reached, boolean limited) {
        long number = number(reached) + 1;
        if (number > last) {
            List<SourceFile> batch = new ArrayList<>();
            BatchLimit left = limited ? limit : BatchLimit.NONE;
            for (SourceFile file : unseen(held == null ? folder.listIfAny(context) : held)) {
                if (left.isReached()) {
                    break;
                }
                batch.add(file);
                left = left.after(file.size());
            }
            if (batch.isEmpty()) {
                return reached;
            }
            Doc entry = entry(batch);
            Objects.requireNonNull(log).add(number, entry);
            remember(entry);
            last = number;
        }
        if (number > 0) {
            // As in Spark, a batch's files go when the next one begins.
            cleaner.clean(
                    context,
                    () -> Objects.requireNonNull(log).get(number - 1).docs("files").stream()
                            .map(file -> file.text("path"))
                            .toList());
        }
        return Doc.of(OFFSET, number);
    }

    @Override
    public String rows(StatementContext context, Doc from, Doc to, List<Expr.Column> scanned, IntPredicate isUsed) {
        List<SourceFile> files = new ArrayList<>();
        for (long number = number(from) + 1; number <= number(to); number++) {
            for (Doc file : Objects.requireNonNull(log).get(number).docs("files")) {
                Location place = context.door().open(file.text("path"), Intent.READ);
                if (Files.exists(place.path()) || !folder.options().flag("ignoreMissingFiles", false)) {
                    Map<String, @Nullable String> partition = new LinkedHashMap<>();
                    file.docs("partition")
                            .forEach(part -> partition.put(
                                    part.text("name"), part.findText("value").orElse(null)));
                    files.add(SourceFile.of(place, partition));
                }
            }
        }
        String partitions = files.stream()
                .flatMap(file -> file.partition().keySet().stream())
                .distinct()
                .filter(name -> Columns.find(columns, name) >= 0)
                .collect(Collectors.joining(","));
        return reader.read(context, folder.options().withDefault("partitionColumns", partitions), files)
                .scan(true, isUsed);
    }

    private List<SourceFile> unseen(List<SourceFile> files) {
        Comparator<SourceFile> oldestFirst = Comparator.comparing(SourceFile::modified);
        return files.stream()
                .filter(file -> !seen.contains(
                        key(file.location().text(), file.modified().toEpochMilli())))
                .sorted(folder.options().flag("latestFirst", false) ? oldestFirst.reversed() : oldestFirst)
                .toList();
    }

    private void remember(Doc entry) {
        entry.docs("files").forEach(file -> seen.add(key(file.text("path"), file.number("modified"))));
    }

    private String key(String path, long modified) {
        String name = folder.options().flag("fileNameOnly", false)
                ? path.substring(path.lastIndexOf('/') + 1)
                : path.replaceFirst("^(dbfs|file):", "");
        return folder.options().flag("allowOverwrites", false) ? modified + " " + name : name;
    }

    private static Doc entry(List<SourceFile> files) {
        return Doc.of("files", files.stream().map(FileStream::described).toList());
    }

    private static Doc described(SourceFile file) {
        List<Doc> partition = new ArrayList<>();
        file.partition()
                .forEach((name, value) -> partition.add(Doc.of("name", name).withOptional("value", value)));
        return Doc.of(
                "path", file.location().text(), "modified", file.modified().toEpochMilli(), "partition", partition);
    }

    private static long number(Doc offset) {
        return offset.findNumber(OFFSET).orElse(-1L);
    }
}
