package dev.minilake.internal.tables.delta;

import dev.minilake.Doc;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.CatalogService;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableStorage;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.engine.Operation;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** What an engine that reads Delta files itself, such as Spark, needs of the catalog's tables. */
public final class ManagedTables {
    private final CatalogService catalog;
    private final DeltaTables tables;

    public ManagedTables(CatalogService catalog, DeltaTables tables) {
        this.catalog = catalog;
        this.tables = tables;
    }

    /** The folder of a table, with a log in it. One whose rows are in DuckDB moves to Delta first. */
    public Path folder(Operation operation, ObjectName name) {
        Entry table = toDelta(operation, name);
        tables.writeOut(table.doc().text("storage_location"));
        return tables.location(table).path();
    }

    /** Moves a table's rows from DuckDB to Delta, at once for readers and across a crash. Others stay as they are. */
    public Entry toDelta(Operation operation, ObjectName name) {
        return catalog.metastore().locked(operation, List.of(name), () -> {
            Entry table = catalog.metastore().require(Kind.TABLE, name);
            if (DeltaTables.isDelta(table)) {
                // An external table may have been registered before it had a log.
                DeltaTable opened = tables.open(operation, table);
                return opened.snapshot().version() < 0 ? tables.created(operation, table, null) : opened.entry();
            } else if (!table.isStored() || !"MANAGED".equals(table.tableType()) || table.hasNativeTypes()) {
                throw SqlError.of(
                        "DELTA_MISSING_DELTA_TABLE", "%s is not a Delta table, and cannot become one.", name.quoted());
            }
            Entry moved = operation.transaction(() -> move(operation, table));
            operation.heedCancel();
            return moved;
        });
    }

    /**
     * Moves the tables that an earlier release, or the duckdb dialect, left in DuckDB. One that fails can still be
     * read.
     */
    public void upgrade(Operation operation) {
        for (Entry table : List.copyOf(catalog.metastore().all(Kind.TABLE).values())) {
            try {
                if (table.isStored() && table.isInDatabase() && !table.hasNativeTypes()) {
                    toDelta(operation, table.name());
                }
            } catch (MiniLakeException e) {
                LoggerFactory.getLogger(ManagedTables.class)
                        .error("{} did not move to Delta; the next start tries again.", table.name(), e);
            }
        }
    }

    /** A folder for a new managed table. Unless a table adopts it, it is deleted when the lake next opens. */
    public Location freshLocation() {
        return tables.freshLocation();
    }

    /** Makes the log that another engine wrote, at a place that the lake chose for it, a new managed table. */
    public Entry adopt(Operation operation, ObjectName name, Location location) {

        Entry draft = catalog.draft(Kind.TABLE, name, Doc.of("table_type", "MANAGED", "data_source_format", "DELTA"));
        return catalog.create(
                operation,
                tables.open(operation, DeltaTables.managedAt(draft, location.text()))
                        .entry());
    }

    /** Saves the definition in a table's log to its entry, for listings and information_schema. */
    public Entry refresh(Operation operation, ObjectName name) {
        return catalog.update(operation, Kind.TABLE, name, entry -> entry);
    }

    /** Deletes the folders of managed tables and volumes that a crash left half made or half dropped. */
    public void sweep() {
        List<Path> folders = Stream.of(DeltaTables.MANAGED_ROOT, "s3://minilake/volumes")
                .flatMap(root -> Disk.list(tables.locations().resolve(root).path()).stream())
                .toList();
        Stream<Doc> present = Stream.of(Kind.TABLE, Kind.VOLUME)
                .flatMap(kind -> catalog.metastore().all(kind).values().stream())
                .map(Entry::doc);
        Set<String> used = Stream.concat(present, catalog.dropped().documents())
                .flatMap(doc -> doc.findText("storage_location").stream())
                .flatMap(location -> Arrays.stream(location.split("/")))
                .collect(Collectors.toSet());
        for (Path folder : folders) {
            String name = folder.getFileName().toString();
            if (name.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}") && !used.contains(name)) {
                Disk.delete(folder);
            }
        }
    }

    private Entry move(Operation operation, Entry table) {
        // A new entry, so that statements planned against DuckDB's table see that it is gone.
        Entry draft = DeltaTables.managedAt(
                Entry.of(Kind.TABLE, table.name(), table.doc()), freshLocation().text());
        Map<String, String> properties = new LinkedHashMap<>(draft.properties());
        properties.putAll(ColumnRules.propertiesFor(table.fields()));
        Entry wanted = draft.withProperties(properties);
        operation.afterTransaction(committed -> {
            if (!committed) {
                tables.delete(wanted);
            }
        });
        TableStorage old = catalog.storage(table);
        String all = "FROM " + old.open(operation, table).scan();
        String rows = operation.texts("SELECT 1 " + all + " LIMIT 1").isEmpty() ? null : all;
        Entry moved = tables.created(operation, wanted, rows);
        old.drop(operation, table);
        catalog.metastore().commit(operation, List.of(table), List.of(moved));
        return moved;
    }
}
