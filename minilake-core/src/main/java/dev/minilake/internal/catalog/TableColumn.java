package dev.minilake.internal.catalog;

import dev.minilake.Doc;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table or view.
 *
 * @param metadata the field's metadata in {@code type_json}; defaults and generation use the keys that Delta uses
 * @param info the other fields of its {@code ColumnInfo}, such as {@code partition_index}
 */
public record TableColumn(Field field, Doc metadata, Doc info) {
    private static final String DEFAULT = "CURRENT_DEFAULT";
    private static final String GENERATED = "delta.generationExpression";
    private static final String IDENTITY_START = "delta.identity.start";
    private static final String IDENTITY_STEP = "delta.identity.step";
    private static final String IDENTITY_OPEN = "delta.identity.allowExplicitInsert";
    private static final String IDENTITY_LAST = "delta.identity.highWaterMark";

    /** An identity column's sequence; {@code last} is the last value that it gave. */
    public record Identity(
            boolean always, long start, long step, @Nullable Long last) {}

    /** The field's metadata becomes the column's, apart from what made another table compute it. */
    public static TableColumn of(Field field) {
        return new TableColumn(
                new Field(field.name(), field.type(), field.nullable(), field.comment()),
                usersOwn(field.metadata()),
                Doc.EMPTY);
    }

    /** A column's metadata without its comment, and without what a table keeps there for itself. */
    public static Doc usersOwn(Doc metadata) {
        return metadata.isEmpty()
                ? metadata
                : metadata.without(metadata.keys().stream()
                        .filter(key -> key.matches("comment|delta\\..*|__.*|(CURRENT|EXISTS)_DEFAULT"))
                        .toArray(String[]::new));
    }

    public static TableColumn read(Doc info) {
        Doc json = Doc.parse(info.text("type_json"));
        return new TableColumn(
                TypeJson.readField(json), json.findDoc("metadata").orElse(Doc.EMPTY), info);
    }

    /** The {@code ColumnInfo}. */
    public Doc write(int position) {
        DataType type = type();
        boolean decimal = type.kind() == DataType.Kind.DECIMAL;
        boolean interval = type.toString().startsWith("INTERVAL ");
        return info.merge(Doc.of(
                        "name", name(),
                        "type_text", TypeJson.text(type),
                        "type_name", TypeJson.name(type),
                        "type_json", TypeJson.write(field, metadata).toJson(),
                        "type_precision", decimal ? type.precision() : 0,
                        "type_scale", decimal ? type.scale() : 0,
                        "position", position,
                        "nullable", field.nullable()))
                .withOptional("type_interval_type", interval ? type.toString().substring("INTERVAL ".length()) : null)
                .withOptional("comment", field.comment());
    }

    /** The field with the metadata that a DataFrame shows. */
    public Field described() {
        return new Field(name(), type(), field.nullable(), field.comment(), usersOwn(metadata));
    }

    public String name() {
        return field.name();
    }

    public DataType type() {
        return field.type();
    }

    public boolean isNamed(String other) {
        return ObjectName.fold(name()).equals(ObjectName.fold(other));
    }

    public Optional<String> defaultSql() {
        return metadata.findText(DEFAULT);
    }

    public Optional<String> generatedSql() {
        return metadata.findText(GENERATED);
    }

    public Optional<Identity> identity() {
        return metadata.findNumber(IDENTITY_START)
                .map(start -> new Identity(
                        !metadata.findFlag(IDENTITY_OPEN).orElse(false),
                        start,
                        metadata.findNumber(IDENTITY_STEP).orElse(1L),
                        metadata.findNumber(IDENTITY_LAST).orElse(null)));
    }

    public Optional<Long> partitionIndex() {
        return info.findNumber("partition_index");
    }

    public Map<String, String> tags() {
        return info.textMap(Entry.DETAILS, "tags");
    }

    public TableColumn withField(Field changed) {
        return new TableColumn(changed, metadata, info);
    }

    public TableColumn withDefault(@Nullable String sql) {
        return new TableColumn(field, metadata.withOptional(DEFAULT, sql), info);
    }

    public TableColumn withGenerated(@Nullable String sql) {
        return new TableColumn(field, metadata.withOptional(GENERATED, sql), info);
    }

    public TableColumn withIdentity(Identity identity) {
        Doc changed = metadata.with(IDENTITY_START, identity.start())
                .with(IDENTITY_STEP, identity.step())
                .with(IDENTITY_OPEN, !identity.always())
                .withOptional(IDENTITY_LAST, identity.last());
        return new TableColumn(field, changed, info);
    }

    public TableColumn withPartitionIndex(@Nullable Integer index) {
        return new TableColumn(field, metadata, info.withOptional("partition_index", index));
    }

    public TableColumn withTags(Map<String, String> tags) {
        return new TableColumn(field, metadata, info.with(Entry.DETAILS, Doc.of("tags", tags)));
    }
}
