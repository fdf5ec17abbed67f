package dev.minilake.internal.catalog;

import dev.minilake.Doc;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One immutable version of an object in the catalog: its REST document, plus details that only MiniLake reads. */
public final class Entry {
    /** The prefix of the properties that hold a table's CHECK constraints, as in Delta. */
    public static final String CHECK_PREFIX = "delta.constraints.";

    /** The detail that holds the query of a view in DuckDB's dialect. */
    public static final String NATIVE_VIEW = "duckdb_view";

    /** The detail that marks a table, made in DuckDB's dialect, whose columns have types that Databricks lacks. */
    public static final String NATIVE_TYPES = "duckdb_types";

    private static final String OWNS_FOLDER = "owns_folder";

    /** The detail of a table that has a Delta log. Only such a managed table may be without columns. */
    public static final String DELTA_LOG = "delta_log";

    /** The detail with the location that a REST client gave a managed table. It is shown back, and holds no files. */
    public static final String GIVEN_LOCATION = "given_location";

    /** The detail of a table that a pipeline keeps: the pipeline's {@code id}, and the table's {@code type}. */
    public static final String PIPELINE = "pipeline";

    /** The detail that describes the schedule of a materialized view or a streaming table. */
    public static final String REFRESH_SCHEDULE = "refresh_schedule";

    static final String DETAILS = "_minilake";
    static final String MAKER = "maker";
    private static final String CLUSTER_BY = "cluster_by";

    private final Kind kind;
    private final ObjectName name;
    private final Doc doc;
    // Shared by the versions of a table whose rows have the same place and shape.
    private final AtomicBoolean superseded;
    private final @Nullable Attachment attachment;
    private volatile @Nullable List<TableColumn> columns;
    private volatile @Nullable List<Field> fields;
    private volatile @Nullable Doc shown;

    /** The part of a session's own object that no document can hold, such as the DataFrame behind a view. */
    public interface Attachment {}

    private Entry(
            Kind kind,
            ObjectName name,
            Doc doc,
            AtomicBoolean superseded,
            @Nullable List<TableColumn> columns,
            @Nullable Attachment attachment) {
        this.attachment = attachment;
        this.kind = kind;
        this.name = name;
        this.doc = doc;
        this.superseded = superseded;
        this.columns = columns;
    }

    /** An entry whose name fields are set from {@code name}. */
    public static Entry of(Kind kind, ObjectName name, Doc doc) {
        Doc names = Doc.of("name", name.simple(), "full_name", name.toString());
        if (name.parts().size() > 1) {
            names = names.with("catalog_name", name.catalog());
        }
        if (name.parts().size() > 2) {
            names = names.with("schema_name", name.schema());
        }
        return new Entry(kind, name, doc.merge(names), new AtomicBoolean(), null, null);
    }

    public Kind kind() {
        return kind;
    }

    public ObjectName name() {
        return name;
    }

    /** The stored document. */
    public Doc doc() {
        return doc;
    }

    /** The document as the REST API shows it. */
    public Doc shown() {
        Doc result = shown;
        if (result == null) {
            result = doc.without(DETAILS);
            if (kind == Kind.TABLE) {
                Policies policies = new Policies(this);
                if (pipelineId().isPresent() || ownsFolder()) {
                    result = result.with("table_type", shownType())
                            .withOptional("pipeline_id", pipelineId().orElse(null));
                }
                result = result.withOptional(
                        "storage_location",
                        details()
                                .findText(GIVEN_LOCATION)
                                .or(() -> doc.findText("storage_location"))
                                .orElse(null));
                result = result.withOptional("row_filter", policies.rowFilter().orElse(null))
                        .with(
                                "columns",
                                doc.docs("columns").stream()
                                        .map(c -> c.without(DETAILS)
                                                .withOptional(
                                                        "mask",
                                                        policies.mask(c.text("name"))
                                                                .orElse(null)))
                                        .toList());
            }
            shown = result;
        }
        return result;
    }

    /** What the REST document has no place for. */
    public Doc details() {
        return doc.findDoc(DETAILS).orElse(Doc.EMPTY);
    }

    public @Nullable String comment() {
        return doc.findText("comment").orElse(null);
    }

    /** The id, which outlasts a rename. */
    public String id() {
        return doc.text(kind.idField);
    }

    public String owner() {
        return doc.text("owner");
    }

    public Map<String, String> properties() {
        return doc.textMap("properties");
    }

    public Map<String, String> tags() {
        return details().textMap("tags");
    }

    public String tableType() {
        return doc.text("table_type");
    }

    /** The type as users see it. Materialized views and streaming tables are stored as any other table is. */
    public String shownType() {
        return doc.findText(DETAILS, PIPELINE, "type").orElseGet(() -> ownsFolder() ? "MANAGED" : tableType());
    }

    public Optional<String> pipelineId() {
        return doc.findText(DETAILS, PIPELINE, "id");
    }

    public boolean isMaterializedView() {
        return kind == Kind.TABLE && pipelineId().isPresent() && "MATERIALIZED_VIEW".equals(shownType());
    }

    public boolean isView() {
        return kind == Kind.TABLE && ("VIEW".equals(tableType()) || isMetricView());
    }

    public boolean isMetricView() {
        return kind == Kind.TABLE && "METRIC_VIEW".equals(tableType());
    }

    /** Whether this is a table with rows of its own. */
    public boolean isStored() {
        return kind == Kind.TABLE && !isView();
    }

    /** Whether this stands for {@code delta.`path`}, and so is in no catalog. */
    public boolean isPath() {
        return isStored() && name.parts().size() == 2;
    }

    /** Whether this is a table of one session, and so is in no catalog. */
    public boolean isTemporaryTable() {
        return isStored() && name.parts().size() == 1;
    }

    /** Whether what this reads is checked against its owner. */
    boolean runsAsOwner() {
        return isView() || kind == Kind.FUNCTION || kind == Kind.MODEL;
    }

    /** Who created the object, or last replaced it. */
    String maker() {
        return details().findText(MAKER).or(() -> doc.findText("created_by")).orElse(owner());
    }

    public boolean isNativeView() {
        return doc.has(DETAILS, NATIVE_VIEW);
    }

    public boolean hasNativeTypes() {
        return doc.has(DETAILS, NATIVE_TYPES);
    }

    /** Whether this is a managed table of plain files. It is stored as an external one, whose folder goes with it. */
    public boolean ownsFolder() {
        return doc.has(DETAILS, OWNS_FOLDER);
    }

    public Entry owningFolder(String location) {
        return with("table_type", "EXTERNAL").with("storage_location", location).withDetail(OWNS_FOLDER, Doc.EMPTY);
    }

    /** Whether a {@link TableStorage} holds something for this entry. */
    boolean hasStorage() {
        return isStored() || isNativeView();
    }

    /** Whether DuckDB holds this under its own name, in its catalog's database. */
    public boolean isInDatabase() {
        return isNativeView() || (isStored() && "MANAGED".equals(tableType()) && !doc.has(DETAILS, DELTA_LOG));
    }

    public List<TableColumn> columns() {
        List<TableColumn> result = columns;
        if (result == null) {
            result = doc.docs("columns").stream().map(TableColumn::read).toList();
            columns = result;
        }
        return result;
    }

    public List<Field> fields() {
        List<Field> result = fields;
        if (result == null) {
            result = columns().stream().map(TableColumn::field).toList();
            fields = result;
        }
        return result;
    }

    public Optional<TableColumn> column(String columnName) {
        return columns().stream().filter(column -> column.isNamed(columnName)).findFirst();
    }

    public List<TableColumn> partitionColumns() {
        return columns().stream()
                .filter(column -> column.partitionIndex().isPresent())
                .sorted(Comparator.comparing(column -> column.partitionIndex().orElseThrow()))
                .toList();
    }

    /** The names in CLUSTER BY. */
    public List<String> clustering() {
        return details().texts(CLUSTER_BY);
    }

    public Entry withClustering(List<String> names) {
        return withDetail(CLUSTER_BY, names);
    }

    /** The conditions of the CHECK constraints, by name. */
    public Map<String, String> checks() {
        Map<String, String> checks = new LinkedHashMap<>();
        properties().forEach((key, value) -> {
            if (key.startsWith(CHECK_PREFIX)) {
                checks.put(key.substring(CHECK_PREFIX.length()), value);
            }
        });
        return checks;
    }

    /** A copy with a field other than {@code columns} set, or removed if {@code value} is null. */
    public Entry with(String field, @Nullable Object value) {
        return new Entry(kind, name, doc.withOptional(field, value), superseded, columns, attachment);
    }

    public Entry attaching(Attachment part) {
        return new Entry(kind, name, doc, superseded, columns, part);
    }

    public <T extends Attachment> Optional<T> attachment(Class<T> type) {
        return Optional.ofNullable(attachment).filter(type::isInstance).map(type::cast);
    }

    public Entry withDetail(String field, @Nullable Object value) {
        return with(DETAILS, details().withOptional(field, value));
    }

    public Entry withProperties(Map<String, String> properties) {
        return with("properties", properties.isEmpty() ? null : properties);
    }

    /** A copy with one property set, or removed if {@code value} is null. */
    public Entry withProperty(String key, @Nullable String value) {
        return withProperties(Doc.from(properties()).withOptional(key, value).textMap());
    }

    public Entry withColumns(List<TableColumn> changed) {
        List<Doc> infos = new ArrayList<>();
        changed.forEach(column -> infos.add(column.write(infos.size())));
        boolean sameShape = changed.stream().map(TableColumn::field).toList().equals(fields());
        return new Entry(
                kind,
                name,
                doc.with("columns", infos),
                sameShape ? superseded : new AtomicBoolean(),
                List.copyOf(changed),
                attachment);
    }

    /** Whether the table has been, or is being, dropped, moved or reshaped, so that a plan made from this is stale. */
    public boolean isSuperseded() {
        return superseded.get();
    }

    void markSuperseded(@Nullable Entry successor, boolean mark) {
        if (successor == null || successor.superseded != superseded) {
            superseded.set(mark);
        }
    }

    Entry renamed(ObjectName to) {
        return of(kind, to, doc);
    }
}
