package dev.minilake.internal.tables.ingest;

import dev.minilake.internal.base.disk.Disk;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.catalog.TableStorage;
import dev.minilake.internal.catalog.TableStorage.Change;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.catalog.location.Locations;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.sql.ast.Alteration;
import dev.minilake.internal.sql.function.document.FormatOptions;
import dev.minilake.internal.sql.plan.Plan;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tables that are plain files. The files are read afresh for each statement, and outlive an external table. */
public final class FileStorage implements TableStorage {
    private static final String OPTION_PREFIX = "option.";
    private static final Set<String> READABLE = Set.of("CSV", "JSON", "XML", "PARQUET", "TEXT", "BINARYFILE");

    private final Locations locations;

    public FileStorage(Locations locations) {
        this.locations = locations;
    }

    /** As in Spark, the columns of partitions come last. */
    @Override
    public Entry create(Operation operation, Entry table, @Nullable String rows) {
        Opened opened = new Opened(operation, table, ZoneOffset.UTC);
        if (rows != null) {
            if (!opened.files().isEmpty()) {
                throw SqlError.of(
                        "LOCATION_ALREADY_EXISTS",
                        "Cannot create the table %s from a query, since %s is not empty.",
                        table.name().quoted(),
                        opened.location());
            }
            opened.write(new Change("WRITE", false, null, null, rows));
        } else if (table.columns().isEmpty() && READABLE.contains(table.doc().text("data_source_format"))) {
            FileSource source = opened.source().requireColumns(opened.location().text());
            List<String> keys = source.partitionColumns();
            Entry inferred = table.withColumns(source.columns().stream()
                    .map(field -> TableColumn.of(field)
                            .withPartitionIndex(keys.contains(field.name()) ? keys.indexOf(field.name()) : null))
                    .toList());
            TableRules.check(inferred);
            return inferred;
        }
        return table.withColumns(table.columns().stream()
                .sorted(Comparator.comparing(column -> column.partitionIndex().orElse(-1L)))
                .toList());
    }

    @Override
    public StoredTable open(Operation operation, Entry table) {
        return open(operation, table, ZoneOffset.UTC);
    }

    /** The table for a session, in whose zone times without one are read. */
    public StoredTable open(Operation operation, Entry table, ZoneId zone) {
        return new Opened(operation, table, zone);
    }

    @Override
    public Entry alter(Operation operation, Entry before, Entry after, List<Alteration> changes, boolean reshapes) {
        int width = before.columns().size();
        boolean adds = after.columns().size() > width
                && after.fields().subList(0, width).equals(before.fields());
        if (reshapes && !adds) {
            throw onlyDelta(after, "Changing columns");
        }
        return after;
    }

    @Override
    public void rename(Operation operation, Entry table, ObjectName to) {
        // The files stay where they are.
    }

    @Override
    public void drop(Operation operation, Entry table) {
        operation.whenCommitted(() -> discard(table));
    }

    @Override
    public void discard(Entry table) {
        if (table.ownsFolder()) {
            Disk.delete(locations.resolve(table.doc().text("storage_location")).path());
        }
    }

    private static SqlError onlyDelta(Entry table, String what) {
        return SqlError.of(
                "UNSUPPORTED_FEATURE.TABLE_OPERATION",
                "%s needs a Delta table, and %s is a %s table.",
                what,
                table.name().quoted(),
                table.doc().text("data_source_format"));
    }

    private final class Opened implements StoredTable {
        private final Operation operation;
        private final Entry table;
        private final FormatOptions options;
        private @Nullable FileSource source;

        Opened(Operation operation, Entry table, ZoneId zone) {
            this.operation = operation;
            this.table = table;
            // The REST API has only properties, so those without the prefix count too.
            Map<String, String> given = new HashMap<>();
            new TreeMap<>(table.properties()).forEach((key, value) -> {
                if (key.startsWith(OPTION_PREFIX)) {
                    given.put(key.substring(OPTION_PREFIX.length()), value);
                } else if (!Set.of("comment", "schema").contains(key)) {
                    given.putIfAbsent(key, value);
                }
            });
            this.options = new FormatOptions(given, zone);
        }

        @Override
        public Entry entry() {
            return table;
        }

        @Override
        public String scan() {
            return source().scan(false);
        }

        @Override
        public Plan.PrunedSource querySource() {
            return (columns, filter, isUsed) -> source().scan(false, isUsed);
        }

        @Override
        public String scanWithRowIds() {
            throw onlyDelta(table, "Changing or deleting some rows");
        }

        @Override
        public Counts write(Change change) {
            if (change.inserts() == null) {
                throw onlyDelta(table, change.operation());
            }
            List<SourceFile> old = change.deleteAll() ? files() : List.of();
            return new Counts(
                    0,
                    0,
                    new TableFileWriter(operation, table, options)
                            .write(change.inserts().sql(), location(), old));
        }

        Location location() {
            return locations.resolve(table.doc().text("storage_location"));
        }

        List<SourceFile> files() {
            // All that it can reach is the table's own, since locations do not overlap.
            FileFinder finder = new FileFinder(locations, options, false, place -> {});
            return Glob.start(location().text()) < 0
                    ? finder.under(location())
                    : finder.find(location().text());
        }

        FileSource source() {
            if (source == null) {
                String keys =
                        table.partitionColumns().stream().map(TableColumn::name).collect(Collectors.joining(","));
                source = FileSource.of(
                        operation,
                        table.doc().text("data_source_format"),
                        table.columns().isEmpty() ? options : options.with("partitionColumns", keys),
                        files(),
                        table.fields());
            }
            return source;
        }
    }
}
