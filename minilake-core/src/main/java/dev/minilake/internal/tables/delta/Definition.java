package dev.minilake.internal.tables.delta;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TypeJson;
import dev.minilake.internal.sql.ast.Alteration;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.tables.delta.log.DeltaSnapshot;
import dev.minilake.internal.tables.delta.log.LogSchema;
import dev.minilake.internal.tables.delta.log.Metadata;
import dev.minilake.internal.tables.parquet.SchemaField;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition, between its catalog entry and its log. The log has the last word on columns, partitioning,
 * clustering, properties and comment; owner, tags and keys are the catalog's alone.
 */
final class Definition {
    /** The detail of an entry whose table has a log. It records what the entry last took from there. */
    static final String LOGGED = Entry.DELTA_LOG;

    private static final Set<String> CATALOG_PROPERTIES = Set.of(Clustering.COLUMNS, Clustering.AUTO);

    private Definition() {}

    /** The definition of a new table, or of one that takes the place of {@code old}. */
    static Metadata create(Entry table, @Nullable Metadata old, long time) {
        Doc blank = Doc.of(
                        "id",
                        old == null ? UUID.randomUUID().toString() : old.doc().text("id"))
                .with("format", Doc.of("provider", "parquet", "options", Doc.EMPTY))
                .with("createdTime", time);
        Map<String, String> properties =
                checked(table.properties(), key -> !staysInCatalog(table, key) && !TableProperties.isBookkeeping(key));
        Uniform uniform = new Uniform(table);
        if (uniform.isCompatible()) {
            properties.putIfAbsent(Metadata.MAPPING_MODE, "name");
        }
        TableProperties.requireConsistent(properties, properties.keySet());
        Metadata made = build(blank, List.of(), table, properties, List.of(), old == null ? 0 : lastId(old));
        uniform.check(made);
        IndexedColumns.requireExisting(made);
        return old == null ? made : TableFeatures.timedAs(made, old);
    }

    /** The definition once an entry has become {@code after}, by {@code changes} among others. */
    static Metadata alter(Metadata old, Entry before, Entry after, List<Alteration> changes) {
        Map<String, String> was = before.properties();
        Map<String, String> now = after.properties();
        Map<String, String> properties = new LinkedHashMap<>(old.configuration());
        properties
                .keySet()
                .removeIf(key -> was.containsKey(key) && !now.containsKey(key) && !TableProperties.isBookkeeping(key));
        Map<String, String> set =
                checked(now, key -> !staysInCatalog(after, key) && !Objects.equals(now.get(key), was.get(key)));
        set.entrySet().removeAll(old.configuration().entrySet());
        for (String key : set.keySet()) {
            if (TableProperties.isBookkeeping(key)) {
                throw SqlError.of(
                        "DELTA_CANNOT_MODIFY_TABLE_PROPERTY",
                        "The Delta table configuration %s cannot be specified by the user.",
                        key);
            }
        }
        properties.putAll(set);
        TableProperties.requireConsistent(properties, set.keySet());
        String mode = old.withConfiguration(properties).mappingMode();
        if (!mode.equals(old.mappingMode()) && (old.isMapped() || "id".equals(mode))) {
            throw SqlError.of(
                    "DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE",
                    "Changing column mapping mode from '%s' to '%s' is not supported.",
                    old.mappingMode(),
                    mode);
        }
        Metadata made = build(old.doc(), old.schema(), after, properties, changes, lastId(old));
        new Uniform(after).check(made);
        if (set.containsKey(IndexedColumns.NAMES)) {
            IndexedColumns.requireExisting(made);
        }
        return made;
    }

    /** Whether the two entries agree on all that a log holds. */
    static boolean same(Entry first, Entry second) {
        return first.properties().equals(second.properties())
                && Objects.equals(first.comment(), second.comment())
                && spelled(first).equals(spelled(second));
    }

    static List<Doc> spelled(Entry table) {
        return table.columns().stream()
                .map(column -> TypeJson.write(column.field(), column.metadata()))
                .toList();
    }

    /** Whether the entry shows this version's definition. */
    static boolean isCurrent(Entry table, DeltaSnapshot snapshot) {
        return digest(snapshot).equals(table.details().get(LOGGED, "digest"));
    }

    /** The entry with the definition that a version has. */
    static Entry shown(Entry table, DeltaSnapshot snapshot) {
        Doc last = table.details().findDoc(LOGGED).orElse(Doc.EMPTY);
        Map<String, String> logged = TableFeatures.shown(snapshot);
        Map<String, String> properties = new LinkedHashMap<>(table.properties());
        last.texts("properties").forEach(properties::remove);
        properties.keySet().removeIf(key -> ObjectName.fold(key).startsWith("delta.") && !staysInCatalog(table, key));
        properties.putAll(logged);
        Optional<String> comment = snapshot.metadata().doc().findText("description");
        return Clustering.shown(withColumns(table, snapshot.metadata()).withProperties(properties), snapshot)
                .with("comment", comment.orElse(last.findFlag("comment").orElse(false) ? null : table.comment()))
                .withDetail(
                        LOGGED,
                        Doc.of(
                                "digest",
                                digest(snapshot),
                                "properties",
                                logged.keySet(),
                                "comment",
                                comment.isPresent()));
    }

    private static boolean staysInCatalog(Entry table, String key) {
        return CATALOG_PROPERTIES.contains(key)
                || Uniform.owns(key)
                || (TableProperties.CATALOG_MANAGED.contains(key) && TableProperties.isCatalogManaged(table));
    }

    private static Entry withColumns(Entry table, Metadata metadata) {
        List<String> partitions =
                metadata.partitionFields().stream().map(SchemaField::name).toList();
        List<TableColumn> columns = new ArrayList<>();
        for (Doc json : metadata.schema()) {
            Field field = TypeJson.readField(json);
            Doc own = json.findDoc("metadata").orElse(Doc.EMPTY);
            DataType type = own.findText(SchemaWriter.DECLARED_TYPE)
                    .map(text -> sized(field.type(), SqlParser.dataType(text)))
                    .orElse(field.type());
            int partition = partitions.indexOf(field.name());
            columns.add(new TableColumn(
                            new Field(field.name(), type, field.nullable(), field.comment()),
                            own.without(
                                    LogSchema.ID,
                                    LogSchema.PHYSICAL_NAME,
                                    LogSchema.TYPE_CHANGES,
                                    SchemaWriter.DECLARED_TYPE,
                                    "comment"),
                            table.column(field.name()).map(TableColumn::info).orElse(Doc.EMPTY))
                    .withPartitionIndex(partition < 0 ? null : partition));
        }
        return table.withColumns(columns);
    }

    /** A type with the lengths that its strings were declared with. */
    private static DataType sized(DataType type, DataType declared) {
        List<DataType> own = Types.children(type);
        List<DataType> given = Types.children(declared);
        if (own.isEmpty() || own.size() != given.size()) {
            return Types.isString(type) && Types.isString(declared) ? declared : type;
        }
        IntFunction<DataType> child = i -> sized(own.get(i), given.get(i));
        return switch (type.kind()) {
            case ARRAY -> DataType.array(child.apply(0), type.containsNull());
            case MAP -> DataType.map(child.apply(0), child.apply(1), type.containsNull());
            default ->
                DataType.struct(IntStream.range(0, own.size())
                        .mapToObj(i -> type.fields().get(i).withType(child.apply(i)))
                        .toList());
        };
    }

    private static Metadata build(
            Doc base,
            List<Doc> schema,
            Entry table,
            Map<String, String> properties,
            List<Alteration> changes,
            long lastId) {
        Metadata configured = new Metadata(base.with("configuration", properties));
        SchemaWriter writer = new SchemaWriter(configured.isMapped(), lastId);
        Doc doc = base.withOptional("description", table.comment())
                .with("schemaString", writer.write(table.columns(), schema, changes))
                .with(
                        "partitionColumns",
                        table.partitionColumns().stream().map(TableColumn::name).toList());
        if (configured.isMapped()) {
            properties.put(TableProperties.MAX_COLUMN_ID, Long.toString(writer.lastId()));
        }
        if (configured.enables(TableProperties.CHANGE_FEED)) {
            ChangeFeed.requireFreeNames(table);
        }
        return new Metadata(doc.with("configuration", properties));
    }

    private static Map<String, String> checked(Map<String, String> properties, Predicate<String> wanted) {
        Map<String, String> result = new LinkedHashMap<>();
        properties.forEach((key, value) -> {
            if (wanted.test(key)) {
                result.put(TableProperties.check(key, value), value);
            }
        });
        return result;
    }

    private static long lastId(Metadata metadata) {
        return Doc.from(metadata.configuration())
                .findNumber(TableProperties.MAX_COLUMN_ID)
                .orElse(0L);
    }

    private static String digest(DeltaSnapshot snapshot) {
        return snapshot.metadata().digest() + snapshot.protocol().hashCode() + Clustering.physical(snapshot);
    }
}
