package dev.minilake.internal.statement.show;

import dev.minilake.internal.access.identity.Principal;
import dev.minilake.internal.access.identity.PrincipalType;
import dev.minilake.internal.access.identity.Principals;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.Metastore;
import dev.minilake.internal.catalog.NamePattern;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.engine.duckdb.DuckRows;
import dev.minilake.internal.sql.analyzer.AnalyzedQuery;
import dev.minilake.internal.sql.analyzer.Analyzer;
import dev.minilake.internal.sql.analyzer.From;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.PartitionValue;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.ast.ShowStatement;
import dev.minilake.internal.sql.function.all.Builtins;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.types.Casts;
import dev.minilake.internal.statement.context.DeltaDescriptions;
import dev.minilake.internal.statement.context.FileReads;
import dev.minilake.internal.statement.context.GlobalViews;
import dev.minilake.internal.statement.context.InformationSchema;
import dev.minilake.internal.statement.context.Listing;
import dev.minilake.internal.statement.context.LocalChecks;
import dev.minilake.internal.statement.context.Lookup;
import dev.minilake.internal.statement.context.Procedure;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs SHOW and DESCRIBE. */
public final class ShowStatements {
    private final StatementContext context;

    private ShowStatements(StatementContext context) {
        this.context = context;
    }

    public static Cursor run(StatementContext context, ShowStatement statement) {
        return new ShowStatements(context).listing(statement).cursor();
    }

    /** What SHOW TABLES lists. */
    public static List<Entry> visibleTables(StatementContext context, @Nullable Name schema, @Nullable String pattern) {
        return new ShowStatements(context).tables(schema, pattern).toList();
    }

    /** The tables and views of a schema, those of information_schema included. */
    static Collection<Entry> tablesIn(Metastore metastore, ObjectName schema) {
        if (!schema.isBuiltIn()) {
            return metastore.inside(Kind.TABLE, schema).values();
        }
        return InformationSchema.names().stream()
                .flatMap(name -> new InformationSchema(metastore).entry(schema.child(name)).stream())
                .toList();
    }

    private Listing listing(ShowStatement statement) {
        if (statement instanceof ShowStatement.Catalogs show) {
            Listing listing = new Listing("catalog");
            named(context.metastore().all(Kind.CATALOG).values(), show.pattern())
                    .forEach(catalog -> listing.add(catalog.name().simple()));
            return listing;
        } else if (statement instanceof ShowStatement.Schemas show) {
            return schemas(show);
        } else if (statement instanceof ShowStatement.Tables show) {
            return tables(show);
        } else if (statement instanceof ShowStatement.DroppedTables show) {
            return DeltaDescriptions.dropped(context, show);
        } else if (statement instanceof ShowStatement.Views show) {
            Listing listing = new Listing("namespace, viewName, isTemporary BOOLEAN, isMaterialized BOOLEAN");
            tables(show.schema(), show.pattern())
                    .filter(table -> table.isView() || table.isMaterializedView())
                    .forEach(view -> listing.add(
                            schemaOf(view), view.name().simple(), Lookup.isTemporary(view), view.isMaterializedView()));
            return listing;
        } else if (statement instanceof ShowStatement.Volumes show) {
            Listing listing = new Listing("database, volume_name");
            named(inside(Kind.VOLUME, show.schema()), show.pattern())
                    .forEach(volume ->
                            listing.add(schemaOf(volume), volume.name().simple()));
            return listing;
        } else if (statement instanceof ShowStatement.Functions show) {
            return functions(show);
        } else if (statement instanceof ShowStatement.Procedures show) {
            return procedures(show);
        } else if (statement instanceof ShowStatement.Principals show && show.member() != null) {
            return groupsOf(show.member(), show.pattern());
        } else if (statement instanceof ShowStatement.Principals show) {
            Listing listing = new Listing("name");
            context.privileges()
                    .principals()
                    .all(show.groups() ? PrincipalType.GROUP : PrincipalType.USER)
                    .map(Principal::name)
                    .filter(NamePattern.glob(show.pattern()))
                    .sorted()
                    .forEach(listing::add);
            return listing;
        } else if (statement instanceof ShowStatement.CurrentSchema) {
            return new Listing("catalog, namespace")
                    .add(context.state().catalog(), context.state().schema());
        } else if (statement instanceof ShowStatement.Metadata show) {
            return new DriverMetadata(context, show).listing();
        } else if (statement instanceof ShowStatement.Describe describe) {
            return ObjectDescriptions.of(context, describe);
        } else if (statement instanceof ShowStatement.DescribeQuery describe) {
            Analyzer analyzer = context.analyzer();
            AnalyzedQuery query = analyzer.query(describe.query());
            LocalChecks.computeValues(context, analyzer);
            return TableDescription.columns(analyzer.describe(query));
        }
        return ofTable(statement);
    }

    private Listing ofTable(ShowStatement statement) {
        if (statement instanceof ShowStatement.DescribeTable describe) {
            return new TableDescription(context.require(Kind.TABLE, describe.table())).describe(describe);
        } else if (statement instanceof ShowStatement.Columns show) {
            Listing listing = new Listing("col_name");
            context.require(Kind.TABLE, show.table()).columns().forEach(column -> listing.add(column.name()));
            return listing;
        } else if (statement instanceof ShowStatement.Properties show) {
            return properties(context.require(Kind.TABLE, show.table()), show.key());
        } else if (statement instanceof ShowStatement.CreateTable show) {
            return new Listing("createtab_stmt").add(CreateText.of(context.require(Kind.TABLE, show.table())));
        } else if (statement instanceof ShowStatement.Partitions show) {
            return partitions(show);
        } else if (statement instanceof ShowStatement.DescribeHistory describe) {
            return DeltaDescriptions.history(context, describe);
        } else if (statement instanceof ShowStatement.DescribeDetail describe) {
            return DeltaDescriptions.detail(context, describe);
        } else if (statement instanceof ShowStatement.ListFiles list) {
            return FileReads.list(context, list);
        }
        throw SqlError.unsupported("this SHOW statement");
    }

    private Listing groupsOf(String name, @Nullable String pattern) {
        Principals principals = context.privileges().principals();
        Principal member = principals
                .named(name)
                .orElseThrow(
                        () -> SqlError.of("PRINCIPAL_DOES_NOT_EXIST", "Could not find principal with name %s.", name));
        List<String> direct = principals.holders(member).map(Principal::name).toList();
        Set<String> all = principals.namesOf(member.name());
        Listing listing = new Listing("name, directGroup BOOLEAN");
        principals
                .all(PrincipalType.GROUP)
                .map(Principal::name)
                .filter(group -> all.contains(group) && !group.equals(member.name()))
                .filter(NamePattern.glob(pattern))
                .sorted()
                .forEach(group -> listing.add(group, direct.contains(group)));
        return listing;
    }

    private Listing schemas(ShowStatement.Schemas show) {
        if (show.allCatalogs()) {
            Listing listing = new Listing("databaseName, catalog");
            named(context.metastore().all(Kind.SCHEMA).values(), show.pattern())
                    .forEach(schema ->
                            listing.add(schema.name().simple(), schema.name().catalog()));
            return listing;
        }
        Name catalog = Objects.requireNonNullElse(
                show.catalog(), Name.of(context.state().catalog()));
        Listing listing = new Listing("databaseName");
        named(
                        context.metastore()
                                .inside(
                                        Kind.SCHEMA,
                                        context.require(Kind.CATALOG, catalog).name())
                                .values(),
                        show.pattern())
                .forEach(schema -> listing.add(schema.name().simple()));
        return listing;
    }

    private Listing tables(ShowStatement.Tables show) {
        Listing listing =
                new Listing("database, tableName, isTemporary BOOLEAN" + (show.extended() ? ", information" : ""));
        tables(show.schema(), show.pattern()).forEach(table -> {
            if (show.extended()) {
                String information = new TableDescription(context.current(table)).information();
                listing.add(schemaOf(table), table.name().simple(), Lookup.isTemporary(table), information);
            } else {
                listing.add(schemaOf(table), table.name().simple(), Lookup.isTemporary(table));
            }
        });
        return listing;
    }

    private Stream<Entry> tables(@Nullable Name schema, @Nullable String pattern) {
        List<String> written = schema == null ? List.of() : context.analyzer().name(schema);
        Collection<Entry> tables = GlobalViews.isSchema(written)
                        && !context.state().onWarehouse()
                        && context.metastore()
                                .find(Kind.SCHEMA, ObjectName.of(context.state().catalog(), written.get(0)))
                                .isEmpty()
                ? context.facilities()
                        .globalViews()
                        .in(written, context.state())
                        .values()
                : tablesIn(context.metastore(), context.schema(schema).name());
        return Stream.concat(
                named(tables, pattern), named(context.state().views().values(), pattern));
    }

    private Listing functions(ShowStatement.Functions show) {
        Set<String> names = new TreeSet<>();
        if (show.system()) {
            Builtins.FAMILIES.stream()
                    .flatMap(family -> family.rows().get().stream())
                    .filter(function -> function.refusal() == null)
                    .flatMap(function -> function.names().stream())
                    .filter(name -> !name.contains(" "))
                    .filter(NamePattern.glob(show.pattern()))
                    .forEach(names::add);
        }
        if (show.user()) {
            Stream.of(
                            inside(Kind.FUNCTION, show.schema()),
                            context.state().functions().values())
                    .flatMap(functions -> named(functions, show.pattern()))
                    .filter(function -> !Procedure.is(function))
                    .forEach(function -> names.add(function.name().toString()));
        }
        Listing listing = new Listing("function");
        names.forEach(listing::add);
        return listing;
    }

    private Listing procedures(ShowStatement.Procedures show) {
        Listing listing = new Listing(List.of(
                new Field("catalog", DataType.STRING),
                new Field("namespace", DataType.array(DataType.STRING)),
                new Field("schema", DataType.STRING),
                new Field("procedure_name", DataType.STRING)));
        named(inside(Kind.FUNCTION, show.schema()), show.pattern())
                .filter(Procedure::is)
                .map(Entry::name)
                .forEach(name -> listing.add(name.catalog(), List.of(name.schema()), name.schema(), name.simple()));
        return listing;
    }

    private static Listing properties(Entry table, @Nullable String key) {
        Listing listing = new Listing("key, value");
        if (key == null) {
            new TreeMap<>(table.properties()).forEach(listing::add);
            return listing;
        }
        String missing = "Table " + table.name() + " does not have property: " + key;
        return listing.add(key, table.properties().getOrDefault(key, missing));
    }

    /** For Delta tables, Databricks gives one column for each partition column. */
    private Listing partitions(ShowStatement.Partitions show) {
        Entry table = context.readableTable(show.table(), "SHOW PARTITIONS");
        List<String> keys =
                table.partitionColumns().stream().map(TableColumn::name).toList();
        if (keys.isEmpty()) {
            throw SqlError.of(
                    "DELTA_SHOW_PARTITION_IN_NON_PARTITIONED_TABLE",
                    "SHOW PARTITIONS is not allowed on a table that is not partitioned: %s.",
                    table.name().quoted());
        }
        Analyzer analyzer = context.analyzer();
        From from = analyzer.relation(Relation.Table.of(show.table()));
        Function<String, Expr> column = name -> analyzer.expression(new Expression.Column(Name.of(name)), from.scope());
        List<Expr> tests = new ArrayList<>();
        for (PartitionValue part : show.partition()) {
            if (table.column(part.column()).flatMap(TableColumn::partitionIndex).isEmpty()) {
                throw SqlError.of(
                        "NON_PARTITION_COLUMN", "%s is not a partition column.", SqlError.quote(part.column()));
            } else if (part.value() != null) {
                tests.add(analyzer.invoke("<=>", column.apply(part.column()), analyzer.constant(part.value())));
            }
        }
        List<Plan.Computed> texts = keys.stream()
                .map(key -> new Plan.Computed(
                        analyzer.newColumn(DataType.STRING),
                        Casts.cast(column.apply(key), DataType.STRING, context.zone())))
                .toList();
        Plan plan = new Plan.Distinct(new Plan.Project(new Plan.Filter(from.plan(), Exprs.and(tests)), texts));
        List<@Nullable Object[]> rows = new ArrayList<>();
        try (DuckRows found = context.runner().query(plan)) {
            for (Object[] row = found.next(); row != null; row = found.next()) {
                rows.add(row);
            }
        }
        rows.sort((a, b) -> Values.compare(Arrays.asList(a), Arrays.asList(b)));
        Listing listing = new Listing(
                keys.stream().map(key -> new Field(key, DataType.STRING)).toList());
        rows.forEach(listing::add);
        return listing;
    }

    private Collection<Entry> inside(Kind kind, @Nullable Name schema) {
        return context.metastore().inside(kind, context.schema(schema).name()).values();
    }

    private static Stream<Entry> named(Collection<Entry> entries, @Nullable String pattern) {
        Predicate<String> wanted = NamePattern.glob(pattern);
        return entries.stream().filter(entry -> wanted.test(entry.name().simple()));
    }

    private static String schemaOf(Entry entry) {
        return Lookup.isTemporary(entry)
                ? entry.name().parent().toString()
                : entry.name().schema();
    }
}
