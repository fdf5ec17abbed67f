package dev.minilake.connect.internal.frame;

import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.io.FrameReads;
import dev.minilake.internal.tables.delta.DeltaTable;
import dev.minilake.internal.tables.ingest.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** {@code DataFrame.inputFiles}. */
public final class InputFiles {
    private InputFiles() {}

    /** The files of the plan's readers, and of every table that it reads. */
    public static List<String> of(Decoder decoder, Relations.Relation plan) {
        StatementContext context = decoder.context();
        decoder.planOnly(plan);
        Stream<String> plain = Plans.steps(plan).stream()
                .map(step -> step.getRead().getDataSource())
                .filter(source -> !source.getFormat().isEmpty() && !"delta".equalsIgnoreCase(source.getFormat()))
                .flatMap(
                        source -> new FrameReads(context, source.getOptionsMap()).files(source.getPathsList()).stream())
                .map(file -> SourceFile.escaped(file.location().text()));
        return Stream.concat(plain, context.reads().stream().flatMap(table -> of(context, table)))
                .map(file -> FrameReads.url(file, "file://"))
                .distinct()
                .toList();
    }

    private static Stream<String> of(StatementContext context, Entry table) {
        String folder = context.door()
                .openUnfiltered(table, Intent.READ, "inputFiles")
                .doc()
                .findText("storage_location")
                .orElse("");
        if (context.open(table) instanceof DeltaTable delta) {
            return delta.written().snapshot().files().stream()
                    .map(file -> file.path().matches("(\\w+:)?/.*")
                            ? file.path()
                            : SourceFile.escaped(folder) + "/" + file.path());
        }
        return "EXTERNAL".equals(table.tableType())
                ? new FrameReads(context, Map.of())
                        .files(List.of(folder)).stream()
                                .map(file -> SourceFile.escaped(file.location().text()))
                : Stream.empty();
    }
}
