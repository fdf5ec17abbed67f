package dev.minilake.internal.statement.show;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TypeJson;
import dev.minilake.internal.catalog.UniqueKeys;
import dev.minilake.internal.sql.ast.ShowStatement;
import dev.minilake.internal.statement.context.Listing;
import dev.minilake.internal.statement.context.Lookup;
import dev.minilake.internal.statement.ddl.MetricColumns;
import dev.minilake.internal.statement.dml.RowBuilder;
import dev.minilake.internal.tables.delta.Clustering;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** DESCRIBE TABLE in its three forms, and the text of SHOW TABLE EXTENDED. */
final class TableDescription {
    private static final DateTimeFormatter CREATED = DateTimeFormatter.ofPattern(
                    "EEE MMM dd HH:mm:ss 'UTC' yyyy", Locale.US)
            .withZone(ZoneOffset.UTC);

    private final Entry table;

    TableDescription(Entry table) {
        this.table = table;
    }

    static Listing columns(List<Field> fields) {
        Listing listing = new Listing(List.of(
                new Field("col_name", DataType.STRING, false, null),
                new Field("data_type", DataType.STRING, false, null),
                new Field("comment", DataType.STRING)));
        fields.forEach(field -> listing.add(field.name(), TypeJson.text(field.type()), field.comment()));
        return listing;
    }

    Listing describe(ShowStatement.DescribeTable describe) {
        if (!describe.partition().isEmpty()) {
            throw SqlError.of("DELTA_OPERATION_NOT_ALLOWED", "DESCRIBE ... PARTITION does not apply to Delta tables.");
        } else if (!describe.column().isEmpty()) {
            return column(describe.column());
        } else if (describe.asJson()) {
            if (!describe.extended()) {
                throw SqlError.of(
                        "DESCRIBE_JSON_NOT_EXTENDED", "DESCRIBE TABLE ... AS JSON is only supported with EXTENDED.");
            }
            return new Listing("json_metadata").add(json().toJson());
        }
        Listing listing = columns(List.of());
        table.columns()
                .forEach(c -> listing.add(
                        c.name(), MetricColumns.describe(c), c.field().comment()));
        section(listing, "# Partition Information", table.partitionColumns());
        section(
                listing,
                "# Clustering Information",
                Clustering.paths(table).stream().map(this::clustered).toList());
        if (describe.extended() && !Lookup.isTemporary(table)) {
            listing.add("", "", "").add("# Detailed Table Information", "", "");
            facts().forEach((name, value) -> listing.add(name, value, ""));
            if (table.columns().stream().anyMatch(column -> column.defaultSql().isPresent())) {
                listing.add("", "", "").add("# Column Default Values", "", "");
                table.columns()
                        .forEach(c ->
                                c.defaultSql().ifPresent(sql -> listing.add(c.name(), TypeJson.text(c.type()), sql)));
            }
            if (!UniqueKeys.withOthers(table).isEmpty()) {
                listing.add("", "", "").add("# Constraints", "", "");
                UniqueKeys.withOthers(table).forEach((name, key) -> listing.add(name, key, ""));
            }
        }
        return listing;
    }

    String information() {
        StringBuilder text = new StringBuilder();
        facts().forEach((name, value) ->
                text.append(name).append(": ").append(value).append('\n'));
        text.append("Schema: root\n");
        table.fields().forEach(field -> tree(text, " |", field.name(), field.type(), "nullable = " + field.nullable()));
        return text.toString();
    }

    private Listing column(List<String> path) {
        if (path.size() > 1) {
            throw SqlError.unsupported("DESCRIBE of a nested column, and nor does Databricks");
        }
        Field field = table.column(path.get(0))
                .orElseThrow(() -> RowBuilder.unresolved(path, table.fields()))
                .field();
        return new Listing("info_name, info_value")
                .add("col_name", field.name())
                .add("data_type", TypeJson.text(field.type()))
                .add("comment", Objects.requireNonNullElse(field.comment(), "NULL"));
    }

    private Map<String, String> facts() {
        Doc doc = table.doc();
        return Doc.EMPTY
                .withOptional("Catalog", doc.get("catalog_name"))
                .withOptional("Database", doc.get("schema_name"))
                .with("Table", table.name().simple())
                .with("Created Time", CREATED.format(created()))
                .with("Last Access", "UNKNOWN")
                .with("Created By", "Spark")
                .with("Type", table.shownType())
                .withOptional("Comment", table.comment())
                .withOptional("View Text", doc.get("view_definition"))
                .withOptional("View Original Text", doc.get("view_definition"))
                .withOptional("Location", doc.get("storage_location"))
                .withOptional("Provider", provider())
                .with("Owner", table.owner())
                .withOptional(
                        "Refresh Schedule",
                        table.pipelineId()
                                .map(id -> table.details()
                                        .findText(Entry.REFRESH_SCHEDULE)
                                        .orElse("MANUAL"))
                                .orElse(null))
                .withOptional("Is_managed_location", "MANAGED".equals(table.tableType()) ? "true" : null)
                .with(
                        "Table Properties",
                        new TreeMap<>(table.properties())
                                .entrySet().stream()
                                        .map(property -> property.getKey() + "=" + property.getValue())
                                        .collect(Collectors.joining(",", "[", "]")))
                .textMap();
    }

    private Doc json() {
        Doc doc = table.doc();
        List<Doc> columns = table.columns().stream()
                .map(column -> json(column.field())
                        .withOptional("default", column.defaultSql().orElse(null)))
                .toList();
        List<String> partitions =
                table.partitionColumns().stream().map(TableColumn::name).toList();
        return Doc.of("table_name", table.name().simple())
                .withOptional("catalog_name", doc.get("catalog_name"))
                .with("namespace", doc.findText("schema_name").stream().toList())
                .withOptional("schema_name", doc.get("schema_name"))
                .with("columns", columns)
                .withOptional("partition_columns", partitions.isEmpty() ? null : partitions)
                .withOptional("clustering_columns", table.clustering().isEmpty() ? null : table.clustering())
                .with("type", table.shownType())
                .withOptional("provider", provider())
                .withOptional("comment", table.comment())
                .withOptional("view_text", doc.get("view_definition"))
                .withOptional("view_original_text", doc.get("view_definition"))
                .withOptional("location", doc.get("storage_location"))
                .with("owner", table.owner())
                .with("created_time", created().truncatedTo(ChronoUnit.SECONDS).toString())
                .with("last_access", "UNKNOWN")
                .with("table_properties", table.properties());
    }

    private static Doc json(Field field) {
        return Doc.of("name", field.name(), "type", json(field.type()), "nullable", field.nullable())
                .withOptional("comment", field.comment());
    }

    private static Doc json(DataType type) {
        String name = type.kind().name().toLowerCase(Locale.ROOT);
        return switch (type.kind()) {
            case DECIMAL -> Doc.of("name", name, "precision", type.precision(), "scale", type.scale());
            case CHAR, VARCHAR -> Doc.of("name", name, "length", type.length());
            case TIMESTAMP -> Doc.of("name", "timestamp_ltz");
            case YEAR_MONTH_INTERVAL, DAY_TIME_INTERVAL ->
                Doc.of(
                        "name", "interval",
                        "start_unit", type.startUnit().name().toLowerCase(Locale.ROOT),
                        "end_unit", type.endUnit().name().toLowerCase(Locale.ROOT));
            case ARRAY -> Doc.of("name", name, "element_type", json(type.elementType()), "element_nullable", true);
            case MAP ->
                Doc.of("name", name, "key_type", json(type.keyType()), "value_type", json(type.valueType()))
                        .with("value_nullable", true);
            case STRUCT ->
                Doc.of(
                        "name",
                        name,
                        "fields",
                        type.fields().stream().map(TableDescription::json).toList());
            default -> Doc.of("name", name);
        };
    }

    /** Spark's {@code printSchema}. */
    private static void tree(StringBuilder text, String indent, String name, DataType type, String note) {
        Object json = TypeJson.write(type);
        text.append(indent)
                .append("-- ")
                .append(name)
                .append(": ")
                .append(json instanceof Doc doc ? doc.text("type") : json);
        text.append(note.isEmpty() ? "" : " (" + note + ")").append('\n');
        String deeper = indent + "    |";
        switch (type.kind()) {
            case ARRAY -> tree(text, deeper, "element", type.elementType(), "containsNull = " + type.containsNull());
            case MAP -> {
                tree(text, deeper, "key", type.keyType(), "");
                tree(text, deeper, "value", type.valueType(), "valueContainsNull = " + type.containsNull());
            }
            case STRUCT ->
                type.fields().forEach(f -> tree(text, deeper, f.name(), f.type(), "nullable = " + f.nullable()));
            default -> {}
        }
    }

    /** A clustering column, or a field of a struct under its whole path. */
    private TableColumn clustered(List<String> path) {
        Field field = table.column(path.get(0)).orElseThrow().field();
        for (String step : path.subList(1, path.size())) {
            field = field.type().fields().stream()
                    .filter(part -> part.name().equalsIgnoreCase(step))
                    .findFirst()
                    .orElseThrow();
        }
        return TableColumn.of(new Field(String.join(".", path), field.type(), field.nullable(), field.comment()));
    }

    private static void section(Listing listing, String title, List<TableColumn> columns) {
        if (!columns.isEmpty()) {
            listing.add(title, "", "").add("# col_name", "data_type", "comment");
            columns.forEach(column -> listing.add(
                    column.name(), TypeJson.text(column.type()), column.field().comment()));
        }
    }

    private Instant created() {
        return Instant.ofEpochMilli(table.doc().number("created_at"));
    }

    private @Nullable String provider() {
        return table.doc().findText("data_source_format").map(ObjectName::fold).orElse(null);
    }
}
