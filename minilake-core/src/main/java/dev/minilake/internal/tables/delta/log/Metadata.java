package dev.minilake.internal.tables.delta.log;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.tables.parquet.SchemaField;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A {@code metaData} action: a table's schema, partitioning and properties. */
public final class Metadata {
    public static final String MAPPING_MODE = "delta.columnMapping.mode";

    private final Doc doc;
    private final Map<String, String> configuration;
    private volatile @Nullable List<Doc> schema;
    private volatile @Nullable List<SchemaField> fields;
    private volatile @Nullable String digest;

    public Metadata(Doc doc) {
        this.doc = doc;
        this.configuration = doc.textMap("configuration");
    }

    public Doc doc() {
        return doc;
    }

    public Map<String, String> configuration() {
        return configuration;
    }

    public boolean enables(String property) {
        return Boolean.parseBoolean(configuration.get(property));
    }

    /** {@code none}, {@code name} or {@code id}. */
    public String mappingMode() {
        return configuration.getOrDefault(MAPPING_MODE, "none").toLowerCase(Locale.ROOT);
    }

    public boolean isMapped() {
        return !"none".equals(mappingMode());
    }

    /** The columns as the log spells them. */
    public List<Doc> schema() {
        List<Doc> result = schema;
        if (result == null) {
            result = Doc.parse(doc.text("schemaString")).docs("fields");
            schema = result;
        }
        return result;
    }

    public List<SchemaField> fields() {
        List<SchemaField> result = fields;
        if (result == null) {
            result = schema().stream()
                    .map(field -> LogSchema.read(field, isMapped()))
                    .toList();
            fields = result;
        }
        return result;
    }

    public List<String> partitionColumns() {
        return doc.texts("partitionColumns");
    }

    /** The partition columns, in the order of partitioning. */
    public List<SchemaField> partitionFields() {
        return partitionColumns().stream()
                .map(name -> fields().stream()
                        .filter(field -> field.name().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() -> SqlError.of(
                                "DELTA_PARTITION_COLUMN_NOT_FOUND", "Partition column %s is not in the schema.", name)))
                .toList();
    }

    /** The columns that are not partition columns. */
    public List<SchemaField> dataFields() {
        List<SchemaField> partitions = partitionFields();
        return fields().stream().filter(field -> !partitions.contains(field)).toList();
    }

    public Metadata withConfiguration(Map<String, String> changed) {
        return new Metadata(doc.with("configuration", changed));
    }

    /** A short text that changes whenever the table's definition does. */
    public String digest() {
        String result = digest;
        if (result == null) {
            String text = Doc.of("schema", doc.get("schemaString"), "comment", doc.get("description"))
                    .with("partitions", partitionColumns())
                    .with("properties", new TreeMap<>(configuration))
                    .toJson();
            result = UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8))
                    .toString();
            digest = result;
        }
        return result;
    }
}
