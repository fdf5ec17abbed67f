package dev.minilake.internal.statement.io;

import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.statement.context.SessionState;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.dml.RowBuilder;
import dev.minilake.internal.statement.io.FrameWrite.Mode;
import dev.minilake.internal.tables.ingest.Columns;
import dev.minilake.internal.tables.ingest.TableFileWriter;
import dev.minilake.sql.DataType.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Saves a DataFrame as a folder of plain files. */
public final class FileWrites {
    private FileWrites() {}

    static void save(StatementContext context, FrameWrite write, String format, String path) {
        save(context, write, format, path, null);
    }

    /** Appends the rows unless the file {@code receipt} exists, which appears in one change with them. */
    public static void appendOnce(
            StatementContext context, FrameWrite write, String format, String path, Path receipt) {
        save(context, write, FrameReads.requireFileFormat(format), path, receipt);
    }

    private static void save(
            StatementContext context, FrameWrite write, String format, String path, @Nullable Path receipt) {
        context.transaction().refuse("PATH_BASED_ACCESS", "Writing files");
        Location folder = context.door().openToSave(context.qualifyPath(path));
        AnalyzedFrame frame = context.analyzer().frame(write.rows());
        TableRules.requireDistinct(frame.columns());
        // As in Spark, clustering changes nothing in plain files.
        write.clusterBy().forEach(name -> column(frame.columns(), name));
        FormatOptions options = new FormatOptions(write.options(), context.zone());
        String codec = context.state().settings().get(SessionState.PARQUET_CODEC);
        TableFileWriter writer = new TableFileWriter(
                context.operation(),
                format,
                frame.columns(),
                partitions(frame.columns(), write.partitionBy()),
                codec != null && "parquet".equals(format) ? options.withDefault("compression", codec) : options);
        Plan rows = frame.query().plan();
        context.requireNoSecret(rows, "a write");
        context.locked(ObjectName.of("files", folder.canonical().toString()), () -> {
            boolean exists = Files.exists(folder.path());
            if (exists && write.mode() == Mode.ERROR_IF_EXISTS) {
                throw SqlError.of(
                        "PATH_ALREADY_EXISTS",
                        "Path %s already exists. Set mode as \"overwrite\" to overwrite the existing path.",
                        folder);
            } else if ((exists && write.mode() == Mode.IGNORE) || (receipt != null && Files.exists(receipt))) {
                return 0L;
            }
            requireWritable(folder, write.overwrites(), format);
            boolean dynamic =
                    write.isDynamic(context.state()) && !write.partitionBy().isEmpty();
            context.evaluator().computeAhead(rows);
            if (receipt != null) {
                return writer.append(context.runner().sql(rows), folder, Map.of(draftOf(receipt), receipt));
            }
            return writer.save(
                    context.runner().sql(rows),
                    folder,
                    written -> !write.overwrites()
                            ? List.of()
                            : (dynamic ? written.stream() : Stream.of(folder.path()))
                                    .flatMap(place -> Disk.list(place).stream())
                                    .toList());
        });
        context.facilities().cached().refresh(context, null);
    }

    private static Path draftOf(Path receipt) {
        Path draft = Disk.createDirectories(Objects.requireNonNull(receipt.getParent()))
                .resolve(".draft");
        try {
            return Files.writeString(draft, "");
        } catch (IOException e) {
            throw Disk.failure("write", draft, e);
        }
    }

    private static void requireWritable(Location folder, boolean overwrites, String format) {
        for (Path at = folder.path(); at != null && at.startsWith(folder.root()); at = at.getParent()) {
            if (Files.isDirectory(at.resolve("_delta_log"))) {
                throw SqlError.of(
                        "DELTA_INVALID_FORMAT",
                        "Incompatible format detected: %s belongs to a Delta table, and cannot be written as %s.",
                        folder,
                        format);
            }
        }
        if (overwrites && folder.isRoot() && folder.text().matches("(?!/Volumes/|\\w+://).*")) {
            throw SqlError.unsupported("overwriting all of " + folder + "; name a folder inside it");
        }
    }

    private static List<Field> partitions(List<Field> columns, List<String> names) {
        List<Field> keys = names.stream().map(name -> column(columns, name)).toList();
        TableRules.requirePartitionable(keys, columns.size());
        return keys;
    }

    private static Field column(List<Field> columns, String name) {
        int at = Columns.find(columns, name);
        if (at < 0) {
            throw RowBuilder.unresolved(List.of(name), columns);
        }
        return columns.get(at);
    }
}
