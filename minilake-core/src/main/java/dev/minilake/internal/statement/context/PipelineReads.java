package dev.minilake.internal.statement.context;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.sql.analyzer.Environment;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.sql.DataType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The table functions of pipelines: {@code cloud_files}, {@code STREAM read_files} and {@code event_log}. */
final class PipelineReads {
    static final Set<String> STREAMS = Set.of("cloud_files", Relation.Streamed.FILES);

    // What read_files takes without Auto Loader's prefix.
    private static final String LOADER_OPTIONS = "format|schema(hints|location|evolutionmode)|infercolumntypes"
            + "|partitioncolumns|includeexistingfiles|allowoverwrites|max(files|bytes)pertrigger|usestrictglobber"
            + "|cleansource.*|use(notifications|managedfileevents)|maxfileage|backfillinterval";
    private static final String EVENT = "id STRING,"
            + " sequence STRUCT<data_plane_id: STRUCT<instance: STRING, seq_no: BIGINT>, control_plane_seq_no: BIGINT>,"
            + " origin STRUCT<cloud: STRING, region: STRING, org_id: BIGINT, user_id: BIGINT, pipeline_id: STRING,"
            + " pipeline_type: STRING, pipeline_name: STRING, cluster_id: STRING, update_id: STRING,"
            + " maintenance_id: STRING, table_id: STRING, table_name: STRING, dataset_name: STRING, flow_id: STRING,"
            + " flow_name: STRING, batch_id: BIGINT, request_id: STRING, uc_resource_id: STRING>,"
            + " timestamp TIMESTAMP, message STRING, level STRING, maturity_level STRING,"
            + " error STRUCT<fatal: BOOLEAN, exceptions: ARRAY<STRUCT<class_name: STRING, message: STRING,"
            + " error_class: STRING, sql_state: STRING>>>, details STRING, event_type STRING";

    private PipelineReads() {}

    static Environment.Relation files(
            StatementContext context,
            Datasets pipeline,
            String function,
            List<Argument> positional,
            Map<String, Argument> named) {
        Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        named.forEach((key, value) ->
                options.put(key.matches(LOADER_OPTIONS) ? "cloudFiles." + key : key, FileReads.text(context, value)));
        boolean old = "cloud_files".equals(function);
        if (old
                ? positional.size() < 2 || positional.size() > 3
                : positional.size() + (options.containsKey("path") ? 1 : 0) != 1) {
            throw SqlError.of(
                    "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                    old
                            ? "The `cloud_files` requires a path, a format, and perhaps a map of options."
                            : "The `read_files` requires a path, and then options by name, such as format => 'csv'.");
        }
        String path =
                positional.isEmpty() ? options.getOrDefault("path", "") : FileReads.text(context, positional.get(0));
        if (old) {
            options.put("cloudFiles.format", FileReads.text(context, positional.get(1)));
            positional.stream().skip(2).forEach(map -> options.putAll(entries(context, map)));
        } else {
            options.putIfAbsent("header", "true");
            options.putIfAbsent("cloudFiles.inferColumnTypes", "true");
            FormatOptions given = new FormatOptions(Map.copyOf(options), context.zone());
            options.computeIfAbsent(
                    "cloudFiles.format",
                    unused -> FileReads.detect(
                            path, FileReads.finder(context, path, given, true).find(path), given));
        }
        return pipeline.load(context, path, options);
    }

    private static Map<String, String> entries(StatementContext context, Argument map) {
        if (!(context.evaluator().evaluate(map.expr()).value() instanceof Map<?, ?> given)) {
            throw SqlError.of("INVALID_OPTIONS.NON_MAP_FUNCTION", "Must use the `map()` function for options.");
        }
        Map<String, String> options = new LinkedHashMap<>();
        given.forEach((key, value) -> options.put(String.valueOf(key), String.valueOf(value)));
        return options;
    }

    static Environment.Relation eventLog(StatementContext context, List<Argument> arguments) {
        if (arguments.size() != 1) {
            throw SqlError.of(
                    "WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "The `event_log` requires a pipeline's id, or TABLE(name).");
        }
        return eventLog(context, FileReads.text(context, arguments.get(0)));
    }

    static Environment.Relation eventLog(StatementContext context, Entry table) {
        return eventLog(
                context,
                table.pipelineId()
                        .orElseThrow(() -> SqlError.of(
                                "EVENT_LOG_UNSUPPORTED_TABLE_TYPE",
                                "The table %s is neither a materialized view nor a streaming"
                                        + " table, and so has no event log.",
                                table.name().quoted())));
    }

    private static Environment.Relation eventLog(StatementContext context, String pipeline) {
        DataType type = SqlParser.schema(EVENT);
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (Doc event : context.facilities()
                .resources()
                .apply("pipelines")
                .call("event-log", Doc.of("pipeline_id", pipeline))
                .docs("events")) {
            Doc row = event.with("details", event.doc("details").toJson());
            rows.add(fields(row, type).toArray());
        }
        return new Environment.Rows(List.of("event_log"), type.fields(), rows);
    }

    private static List<@Nullable Object> fields(Doc struct, DataType type) {
        List<@Nullable Object> cells = new ArrayList<>();
        type.fields().forEach(field -> cells.add(cell(struct.get(field.name()), field.type())));
        return cells;
    }

    private static @Nullable Object cell(@Nullable Object json, DataType type) {
        if (json instanceof Doc struct) {
            return fields(struct, type);
        } else if (json instanceof List<?> items) {
            return items.stream().map(item -> cell(item, type.elementType())).toList();
        }
        return json instanceof String text && type.equals(DataType.TIMESTAMP) ? Instant.parse(text) : json;
    }
}
