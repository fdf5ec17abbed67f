package dev.minilake.internal.statement.ddl;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.Entry;
import dev.minilake.internal.catalog.Kind;
import dev.minilake.internal.catalog.ObjectName;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.sql.analyzer.AnalyzedQuery;
import dev.minilake.internal.sql.analyzer.Analyzer;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.ast.Sourced;
import dev.minilake.internal.sql.ast.TableStatement;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.statement.context.FrameView;
import dev.minilake.internal.statement.context.GlobalViews;
import dev.minilake.internal.statement.context.LocalChecks;
import dev.minilake.internal.statement.context.Lookup;
import dev.minilake.internal.statement.context.StatementContext;
import dev.minilake.internal.statement.context.ViewSchemas;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Defines views, which are stored as their text and the columns that it gave. */
public final class Views {
    private Views() {}

    static Cursor create(StatementContext context, TableStatement.CreateView create) {
        // A list of columns fixes their names, so that only their types can follow.
        String mode =
                "EVOLUTION".equals(create.schemaMode()) && !create.columns().isEmpty()
                        ? "TYPE EVOLUTION"
                        : create.schemaMode();
        UnaryOperator<Entry> define = draft -> define(
                context,
                withSchemaMode(draft, mode).with("comment", create.comment()).withProperties(create.properties()),
                create.query(),
                create.columns(),
                create.kind() == TableStatement.ViewKind.PERSISTENT);
        switch (create.kind()) {
            case TEMPORARY -> Creation.inSession(context, Kind.TABLE, create.name(), create.mode(), define);
            case GLOBAL_TEMPORARY -> {
                if (context.state().onWarehouse()) {
                    throw SqlError.unsupported("global temporary views on a SQL warehouse, and nor does Databricks");
                }
                ObjectName name = GlobalViews.name(context.analyzer().name(create.name()));
                Creation.temporary(context, Kind.TABLE, name, create.mode(), define);
            }

            case PERSISTENT -> {
                ObjectName name = context.qualify(Kind.TABLE, create.name());
                Creation.inCatalog(context, Kind.TABLE, name, create.mode(), old -> {
                    if (old.filter(Entry::isStored).isPresent()) {
                        throw SqlError.of(
                                "EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE",
                                "'CREATE OR REPLACE VIEW' expects a view but %s is a table.",
                                name.quoted());
                    }
                    Entry view = define.apply(context.catalog().draft(Kind.TABLE, name, Doc.EMPTY));
                    context.catalog().create(context.operation(), view, true, null);
                });
            }
        }
        return Cursor.empty();
    }

    /** A view over files is one of {@code format.`path` WITH (options)}. */
    public static void ofFrame(
            StatementContext context,
            Name name,
            boolean global,
            boolean replace,
            Function<StatementContext, Relation> tree) {
        TableStatement.CreateMode mode =
                replace ? TableStatement.CreateMode.OR_REPLACE : TableStatement.CreateMode.CREATE;
        UnaryOperator<Entry> define = draft -> FrameView.define(context, draft, tree);
        if (global) {
            Creation.temporary(context, Kind.TABLE, GlobalViews.name(name.parts()), mode, define);
        } else {
            Creation.inSession(context, Kind.TABLE, name, mode, define);
        }
    }

    static Cursor create(StatementContext context, TableStatement.CreateFileView create) {
        String path = pathOption(create.options());
        if (path == null || !path.contains("/")) {
            throw SqlError.of("INVALID_OPTIONS.WRONG_VALUE", "A view over files needs OPTIONS (path '/...').");
        }
        Map<String, String> options = new LinkedHashMap<>(create.options());
        options.keySet().removeIf("path"::equalsIgnoreCase);
        if (!create.columns().isEmpty()) {
            options.put(
                    "schema",
                    DataType.struct(create.columns().stream()
                                    .map(column ->
                                            TableDefinitions.column(column).field())
                                    .toList())
                            .toString());
        }
        StringJoiner with = new StringJoiner(", ", " WITH (", ")").setEmptyValue("");
        options.forEach((key, value) -> with.add(SqlError.literal(key) + " = " + SqlError.literal(value)));
        String text = "SELECT * FROM " + SqlError.quote(List.of(create.format(), path)) + with;
        Creation.inSession(
                context,
                Kind.TABLE,
                create.name(),
                create.mode(),
                draft -> define(context, draft, new Sourced<>(SqlParser.query(text), text), List.of(), false));
        return Cursor.empty();
    }

    static @Nullable String pathOption(Map<String, String> options) {
        return options.keySet().stream()
                .filter("path"::equalsIgnoreCase)
                .findFirst()
                .map(options::get)
                .orElse(null);
    }

    /** The entry as a view of {@code query}, with the given column names or else the query's. */
    public static Entry define(
            StatementContext context,
            Entry entry,
            Sourced<Query> query,
            List<TableStatement.ViewColumn> names,
            boolean needsAliases) {
        QueryBody.Metrics metrics = query.tree().body() instanceof QueryBody.Metrics body ? body : null;
        Entry draft = entry.with("table_type", metrics == null ? "VIEW" : "METRIC_VIEW")
                .with("view_definition", query.text());
        DefaultCollations.requireNone(context, entry, null, "a view");
        return Lookup.define(context, draft, home -> {
            Analyzer analyzer = new Analyzer(home);
            List<Field> found = analyzer.query(query.tree()).columns();
            LocalChecks.computeValues(context, analyzer);
            if (names.isEmpty() && needsAliases) {
                found.forEach(column -> requireAlias(analyzer, draft, column));
            }
            if (!names.isEmpty() && names.size() != found.size()) {
                throw SqlError.of(
                        "CREATE_VIEW_COLUMN_ARITY_MISMATCH."
                                + (found.size() > names.size() ? "TOO_MANY_DATA_COLUMNS" : "NOT_ENOUGH_DATA_COLUMNS"),
                        "Cannot create view %s: it names %d columns, and its query gives %d.",
                        draft.name().quoted(),
                        names.size(),
                        found.size());
            }
            List<Field> fields = IntStream.range(0, found.size())
                    .mapToObj(i -> names.isEmpty()
                            ? found.get(i)
                            : new Field(
                                    names.get(i).name(),
                                    found.get(i).type(),
                                    found.get(i).nullable(),
                                    names.get(i).comment()))
                    .toList();
            TableRules.requireDistinct(fields);
            if (metrics != null) {
                return MetricColumns.define(draft, metrics, fields);
            }
            List<String> sources = found.stream().map(Field::name).toList();
            boolean unique = sources.stream().map(ObjectName::fold).distinct().count() == sources.size();
            // Only a star can move columns. Without one, positions are safer than names that the analyzer made up.
            boolean byName =
                    unique && (query.text().contains("*") || sources.stream().noneMatch(name -> name.contains("(")));
            return draft.withColumns(fields.stream().map(TableColumn::of).toList())
                    .withDetail("source_columns", byName ? sources : List.of());
        });
    }

    private static void requireAlias(Analyzer analyzer, Entry view, Field column) {
        if (analyzer.isMadeUp(column.name())) {
            throw SqlError.of(
                    "CREATE_PERMANENT_VIEW_WITHOUT_ALIAS",
                    "The permanent view %s needs an alias for the expression \"%s\".",
                    view.name().quoted(),
                    column.name());
        }
    }

    static Entry withSchemaMode(Entry view, @Nullable String mode) {
        if (mode != null && view.name().parts().size() < 3) {
            throw SqlError.of(
                    "UNSUPPORTED_FEATURE.TEMPORARY_VIEW_WITH_SCHEMA_BINDING_MODE",
                    "Temporary views cannot have a WITH SCHEMA clause.");
        }
        return mode == null ? view : ViewSchemas.declare(view, mode);
    }

    /** CACHE TABLE ... AS. No rows are kept, so a query that would give others each time is refused. */
    static void cache(StatementContext context, Name name, Sourced<Query> query, boolean lazy) {
        Creation.inSession(context, Kind.TABLE, name, TableStatement.CreateMode.CREATE, draft -> {
            Entry view = define(context, draft, query, List.of(), false);
            AnalyzedQuery rows = context.analyzer().query(query.tree());
            if (!rows.plan().isDeterministic()) {
                throw SqlError.unsupported("caching a query that is not deterministic; use a temporary table");
            }
            failAsCached(context, rows, lazy);
            return view;
        });
    }

    /** A view's rows are not kept, but CACHE TABLE fails if they cannot be planned or, unless lazy, computed. */
    static void failAsCached(StatementContext context, AnalyzedQuery rows, boolean lazy) {
        if (lazy) {
            context.evaluator().planOnly(rows.plan());
            return;
        }
        try (Cursor cursor = context.evaluator().query(rows)) {
            while (cursor.next() != null) {
                context.operation().checkCancelled();
            }
        }
    }
}
