package dev.minilake.internal.statement.ddl;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.ForeignKeys;
import dev.minilake.internal.catalog.Intent;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.NewRows;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.Policies;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.catalog.location.Location;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.AnalyzedQuery;
import dev.minilake.internal.sql.ast.Constraint;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.ast.TableStatement;
import dev.minilake.internal.sql.ast.TableStatement.Clauses;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.statement.context.Datasets;
import dev.minilake.internal.statement.context.DeltaReads;
import dev.minilake.internal.statement.context.Listing;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.dml.RowBuilder;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.tables.delta.Clustering;
import dev.minilake.internal.tables.delta.ColumnRules;
import dev.minilake.internal.tables.delta.DeltaTable;
import dev.minilake.internal.tables.delta.DeltaTables;
import dev.minilake.internal.tables.delta.TableProperties;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CREATE TABLE, with columns, a query or LIKE. */
final class CreateTables {
    private final StatementContext context;

    CreateTables(StatementContext context) {
        this.context = context;
    }

    Cursor create(TableStatement.CreateTable create) {
        if (create.external() && location(create.clauses()) == null) {
            throw SqlError.of("CREATE_EXTERNAL_TABLE_WITHOUT_LOCATION", "An EXTERNAL table needs a LOCATION.");
        } else if (create.query() != null && !create.columns().isEmpty()) {
            throw SqlError.of(
                    "UNSUPPORTED_FEATURE.CTAS_WITH_SCHEMA",
                    "Schema may not be specified in a Create Table As Select (CTAS) statement.");
        }
        if (create.constraints().stream().anyMatch(Constraint.Check.class::isInstance)) {
            throw SqlError.of(
                    "UNSUPPORTED_FEATURE.TABLE_OPERATION",
                    "Only PRIMARY KEY and FOREIGN KEY constraints are supported in CREATE TABLE."
                            + " Add a CHECK with ALTER TABLE ... ADD CONSTRAINT.");
        }
        Query query = create.query();
        Consumer<Entry> make = draft -> {
            if (query == null) {
                Entry settled = DefaultCollations.settle(
                        context, draft, create.clauses().defaultString());
                Entry table = define(
                        PolicyDefinitions.withMasks(
                                context, settled.withColumns(columns(settled, create)), create.columns()),
                        create.clauses(),
                        create.constraints());
                if (!adopts(create.mode(), table)) {
                    requireDeclarable(table);
                }
                add(create.mode(), table, null);
                return;
            }
            DefaultCollations.requireNone(context, draft, create.clauses().defaultString(), "CREATE TABLE ... AS");
            AnalyzedFrame frame = query.body() instanceof QueryBody.Frame body && query.equals(Query.of(body))
                    ? context.analyzer().frame(body.rows())
                    : null;
            AnalyzedQuery result =
                    context.analyzer().query(frame == null ? query : Query.of(new QueryBody.Frame(frame)));
            context.evaluator().computeAhead(result.plan());
            List<TableColumn> columns = TableDefinitions.columns(
                    frame != null ? frame.columns() : context.analyzer().describe(result));
            Entry table = define(draft.withColumns(columns), create.clauses(), List.of());
            ColumnRules.check(List.of(), table);
            context.requireNoSecret(result.plan(), "CREATE TABLE AS SELECT");
            add(create.mode(), table, rows(table, result.plan()));
        };
        if (create.temporary()) {
            TemporaryTables.draft(context, create).ifPresent(make);
        } else {
            inCatalog(create.name(), create.mode(), create.clauses(), make);
        }
        // Databricks answers a CTAS with these columns and no row.
        return query == null
                ? Cursor.empty()
                : new Listing("num_affected_rows BIGINT, num_inserted_rows BIGINT").cursor();
    }

    Cursor createLike(TableStatement.CreateTableLike create) {
        inCatalog(create.name(), create.mode(), create.clauses(), draft -> {
            Entry source = context.door().open(context.require(Kind.TABLE, create.source()), Intent.READ);
            List<TableColumn> columns = new ArrayList<>();
            for (TableColumn column : source.columns()) {
                columns.add(column.identity()
                        .map(i -> column.withIdentity(new TableColumn.Identity(i.always(), i.start(), i.step(), null)))
                        .orElse(column)
                        .withTags(Map.of()));
            }
            Entry copy = draft.withColumns(columns)
                    .withProperties(source.properties())
                    .withClustering(source.clustering());
            add(create.mode(), define(copy, create.clauses(), List.of()), null);
        });
        return Cursor.empty();
    }

    Cursor createClone(TableStatement.CloneTable create) {
        List<Cursor> result = new ArrayList<>(List.of(Cursor.empty()));
        inCatalog(create.name(), create.mode(), create.clauses(), draft -> {
            Entry found = context.storedTable(create.source().name(), "CLONE");
            context.door().openUnfiltered(found, Intent.READ, "CLONE");
            context.noteSource(found);
            Relation.TimeTravel asOf = create.source().asOf();
            DeltaTable latest = DeltaReads.open(context, found, "CLONE");
            DeltaTable source = asOf == null ? latest : DeltaReads.asOf(context, latest, asOf);
            Entry original = source.entry();
            Entry copy = draft.withColumns(original.columns().stream()
                            .map(column -> column.withTags(Map.of()))
                            .toList())
                    .withProperties(original.properties())
                    .withClustering(original.clustering())
                    .with("comment", original.comment());
            copy = TableDefinitions.withProperties(copy, create.clauses().properties());
            result.set(0, new DeltaCreation(context, create.mode()).clone(source, copy, create.shallow()));
        });
        return result.get(0);
    }

    private void inCatalog(Name name, TableStatement.CreateMode mode, Clauses clauses, Consumer<Entry> create) {
        Optional<Entry> path = context.path(name);
        if (path.isPresent()) {
            context.door().openToCreate(path.get());
            new DeltaCreation(context, mode).atPath(path.get(), mode, create);
            return;
        } else if ("iceberg".equals(clauses.format())) {
            throw SqlError.unsupported("Iceberg tables");
        }
        ObjectName full = context.qualify(Kind.TABLE, name);
        if (location(clauses) == null
                && clauses.format() != null
                && !"delta".equals(clauses.format())
                && !full.isLegacy()) {

            throw SqlError.of(
                    "UC_COMMAND_NOT_SUPPORTED.NON_DELTA_MANAGED_TABLE",
                    "Only Delta is supported for managed tables, not %s.",
                    clauses.format());
        }
        List<ObjectName> referrers = ForeignKeys.referrers(context.metastore(), full);
        Creation.inCatalog(context, Kind.TABLE, full, mode, old -> {
            if (old.filter(Entry::isView).isPresent()) {
                throw Creation.wrongType("CREATE OR REPLACE TABLE", old.get());
            }
            Datasets pipeline = context.state().datasets();
            if (pipeline == null && old.flatMap(Entry::pipelineId).isPresent()) {
                throw Creation.wrongType("CREATE OR REPLACE TABLE", old.get());
            }
            Entry draft = pipeline == null ? draft(full, clauses, old) : pipeline.claim(draft(full, clauses, old));
            context.catalog().requireCreatable(draft);
            create.accept(draft);
            context.noteWritten(full);
        });
        ForeignKeys.follow(context.metastore(), context.operation(), referrers, full, full, column -> column);
    }

    /** A Delta table that is replaced stays where it is, and so keeps its history. */
    private Entry draft(ObjectName name, Clauses clauses, Optional<Entry> old) {
        String format = Objects.requireNonNullElse(clauses.format(), "delta").toUpperCase(Locale.ROOT);
        Entry draft = context.catalog()
                .draft(Kind.TABLE, name, Doc.of("table_type", "MANAGED", "data_source_format", format));
        String location = location(clauses);
        if (location != null) {
            Location place = context.locations().resolve(context.qualifyPath(location));
            old.ifPresent(replaced -> requireOutside(replaced, place));
            return draft.with("table_type", "EXTERNAL").with("storage_location", place.text());
        } else if (name.isLegacy()
                && old.filter(replaced -> !"DELTA".equals(format) || !ColumnRules.appliesTo(replaced))
                        .isPresent()) {
            throw SqlError.of(
                    "UNSUPPORTED_FEATURE.TABLE_OPERATION",
                    "Only a Delta table can be replaced, and only by another. Drop %s first.",
                    name.quoted());
        } else if (old.filter(DeltaTables::isDelta).isPresent()) {
            String place = old.get().doc().text("storage_location");
            return old.get().ownsFolder()
                    ? draft.owningFolder(place)
                    : DeltaTables.managedAt(draft, place)
                            .with("table_type", old.get().tableType());
        }
        Optional<String> legacy = context.door().legacyFolder(draft).map(Location::text);
        if (!"DELTA".equals(format)) {
            return draft.owningFolder(legacy.orElseGet(DeltaTables::freshUrl));
        }
        Entry placed = context.storages().placed(draft);
        return legacy.filter(unused -> DeltaTables.isDelta(placed))
                .map(folder -> DeltaTables.managedAt(draft, folder))
                .orElse(placed);
    }

    /** The folder of a managed table is deleted with it, and would take the files of its successor along. */
    private void requireOutside(Entry replaced, Location place) {
        if ((replaced.ownsFolder() || ("MANAGED".equals(replaced.tableType()) && DeltaTables.isDelta(replaced)))
                && place.path().startsWith(context.delta().location(replaced).path())) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE.LOCATION_OVERLAP",
                    "The location %s overlaps with the managed storage of %s.",
                    place,
                    replaced.name().quoted());
        }
    }

    private static @Nullable String location(Clauses clauses) {
        return clauses.location() != null ? clauses.location() : Views.pathOption(clauses.options());
    }

    private void add(TableStatement.CreateMode mode, Entry table, @Nullable NewRows rows) {
        if (DeltaTables.isPath(table)) {
            new Policies(table).requireNone("A path");
        }
        if (table.isTemporaryTable()) {
            TemporaryTables.add(context, table, rows == null ? null : rows.sql());
        } else if (DeltaTables.isDelta(table)) {
            new DeltaCreation(context, mode).create(table, rows);
        } else {
            context.catalog().create(context.operation(), table, true, rows == null ? null : rows.sql());
        }
    }

    private boolean adopts(TableStatement.CreateMode mode, Entry table) {
        return DeltaTables.isDelta(table) && new DeltaCreation(context, mode).adopts(table);
    }

    private boolean adoptable(Entry table) {
        return !"MANAGED".equals(table.tableType()) && context.delta().hasLog(context.operation(), table);
    }

    private void requireDeclarable(Entry table) {
        if (!ColumnRules.appliesTo(table)) {
            return;
        }
        ColumnRules.check(List.of(), table);
        table.fields().forEach(column -> ColumnRules.requireEnforceable(column.name(), column.type()));
        if (table.columns().stream().anyMatch(column -> column.defaultSql().isPresent())) {
            // A table that is replaced keeps its features.
            Entry old = DeltaTables.isDelta(table) ? context.delta().current(context.operation(), table) : table;
            TableDefinitions.requireDefaultsAllowed(
                    TableProperties.allowsDefaults(table) ? table : old, "CREATE TABLE");
        }
    }

    private NewRows rows(Entry table, Plan query) {
        if (ColumnRules.appliesTo(table)) {
            ColumnRules.requireWritable(table.fields());
        }
        boolean asGiven = table.partitionColumns().isEmpty() && table.checks().isEmpty();
        return NewRows.of(
                context.operation(),
                asGiven
                        ? query
                        : new RowBuilder(context, table).complete(query, List.copyOf(query.output()), List.of()));
    }

    /** The columns of a primary key that is declared with them are NOT NULL without saying so. */
    private static List<TableColumn> columns(Entry table, TableStatement.CreateTable create) {
        List<String> keyed = create.constraints().stream()
                .flatMap(c -> c instanceof Constraint.PrimaryKey key ? key.columns().stream() : Stream.empty())
                .toList();
        return create.columns().stream()
                .map(column -> DefaultCollations.column(table, column))
                .map(column -> keyed.stream().noneMatch(column::isNamed)
                        ? column
                        : column.withField(new Field(
                                column.name(),
                                column.type(),
                                false,
                                column.field().comment())))
                .toList();
    }

    private Entry define(Entry draft, Clauses clauses, List<Constraint> constraints) {
        TableRules.check(draft);
        Map<String, String> properties = new LinkedHashMap<>(draft.properties());
        properties.putAll(clauses.properties());
        if (ColumnRules.appliesTo(draft) && !(DeltaTables.isDelta(draft) && adoptable(draft))) {
            TableDefinitions.addDefaults(context.state(), properties);
        }
        clauses.options().forEach((key, value) -> properties.put("option." + key, value));
        Entry table = partitioned(draft, clauses.partitionedBy());
        // Here, unlike in ALTER TABLE, a property may be a CHECK: that is how SHOW CREATE TABLE gives one.
        table = table.withProperties(properties).with("comment", clauses.comment());
        if (clauses.clusterByAuto() || !clauses.clusterBy().isEmpty()) {
            table = Clustering.by(table, clauses.clusterBy(), clauses.clusterByAuto());
        }
        // A foreign key may refer to the primary key of its own table.
        for (Constraint constraint : constraints.stream()
                .sorted(Comparator.comparing(Constraint.ForeignKey.class::isInstance))
                .toList()) {
            table = Constraints.add(context, table, constraint);
        }
        TableDefinitions.validate(context, List.of(), table);
        return clauses.rowFilter() == null
                ? table
                : PolicyDefinitions.withRowFilter(context, table, clauses.rowFilter());
    }

    private static Entry partitioned(Entry table, List<String> names) {
        if (names.isEmpty()) {
            return table;
        }
        List<TableColumn> keys = names.stream()
                .map(name -> TableDefinitions.require(table, name))
                .toList();
        TableRules.requirePartitionable(
                keys.stream().map(TableColumn::field).toList(), table.columns().size());
        return table.withColumns(table.columns().stream()
                .map(column -> column.withPartitionIndex(keys.contains(column) ? keys.indexOf(column) : null))
                .toList());
    }
}
