package dev.minilake.internal.statement.dml;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.catalog.TableColumn;
import dev.minilake.internal.catalog.TableRules;
import dev.minilake.internal.catalog.TableStorage.Change;
import dev.minilake.internal.sql.analyzer.AnalyzedQuery;
import dev.minilake.internal.sql.analyzer.Analyzer;
import dev.minilake.internal.sql.analyzer.Scope;
import dev.minilake.internal.sql.ast.DataStatement;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.statement.context.Listing;
import dev.minilake.internal.statement.context.SessionState;
import dev.minilake.internal.statement.session.Cursor;
import dev.minilake.internal.tables.delta.DeltaTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** INSERT in all its forms. */
final class Inserts {
    private final Target target;
    private final Analyzer analyzer;
    private final RowBuilder rows;
    private final boolean evolves;
    private final DataStatement.Insert insert;
    // The constants of PARTITION (a = 1), by the position of their column.
    private final Map<Integer, Expr> fixed = new LinkedHashMap<>();

    Inserts(Target given, DataStatement.Insert insert) {
        this.evolves = insert.schemaEvolution() || given.context.state().autoMerges();
        this.target = evolves ? SchemaEvolution.evolve(given, SchemaEvolution.written(given, insert)) : given;
        this.analyzer = target.context.analyzer();
        this.rows = target.rows;
        this.insert = insert;
    }

    Cursor run() {

        fixed.putAll(Partitions.constants(target, insert.partition()));
        List<Integer> positions = positions();
        AnalyzedQuery source;
        Map<Integer, Expr> given = new HashMap<>(fixed);
        QueryBody.Values table = inlineTable();
        if (table != null) {
            source = values(table, positions);
            IntStream.range(0, positions.size())
                    .forEach(i ->
                            given.put(positions.get(i), source.plan().output().get(i)));
        } else {
            source = analyzer.query(insert.source());
            target.context.evaluator().computeAhead(source.plan());
            assign(source, insert.byName() ? byName(source.names()) : positions, given);
        }
        List<Expr> values = IntStream.range(0, rows.width())
                .mapToObj(i -> given.containsKey(i) ? given.get(i) : missing(i))
                .toList();
        Change change = change(source, values);

        long inserted = target.write(change).inserted();
        return new Listing("num_affected_rows BIGINT, num_inserted_rows BIGINT")
                .add(inserted, inserted)
                .cursor();
    }

    /** The columns that the source fills, in its order. */
    private List<Integer> positions() {
        if (insert.columns().isEmpty()) {
            return IntStream.range(0, rows.width())
                    .filter(i -> !fixed.containsKey(i))
                    .boxed()
                    .toList();
        }
        return distinct(insert.columns().stream().map(rows::position).toList());
    }

    private List<Integer> byName(List<String> names) {
        List<String> extra = names.stream()
                .filter(name -> rows.find(name) < 0)
                .map(SqlError::quote)
                .toList();
        if (!extra.isEmpty()) {
            throw SqlError.of(
                    "INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS",
                    "Cannot write incompatible data for the table %s: Cannot write extra columns %s.",
                    target.entry().name().quoted(),
                    String.join(", ", extra));
        }
        return distinct(names.stream().map(rows::position).toList());
    }

    private List<Integer> distinct(List<Integer> positions) {
        TableRules.requireDistinct(
                positions.stream().map(i -> rows.column(i).field()).toList());
        for (int position : positions) {
            if (fixed.containsKey(position)) {
                throw SqlError.of(
                        "STATIC_PARTITION_COLUMN_IN_INSERT_COLUMN_LIST",
                        "Static partition column %s is also specified in the column list.",
                        rows.column(position).name());
            }
        }
        return positions;
    }

    /** The source, if it is a bare VALUES list: its cells are converted one by one, and may be DEFAULT. */
    private QueryBody.@Nullable Values inlineTable() {
        Query query = insert.source();
        boolean bare =
                query.with() == null && query.orderBy().isEmpty() && query.limit() == null && query.offset() == null;
        boolean named = insert.byName() || insert.replaceOn() != null;
        return bare && !named && query.body() instanceof QueryBody.Values values ? values : null;
    }

    private AnalyzedQuery values(QueryBody.Values table, List<Integer> positions) {
        requireArity(table.rows().get(0).size(), positions);
        for (List<Expression> row : table.rows()) {
            for (int i = 0; i < Math.min(row.size(), positions.size()); i++) {
                if (!RowBuilder.isDefault(row.get(i))) {
                    rows.requireInsertable(positions.get(i));
                }
            }
        }
        return analyzer.values(
                table, i -> rows.defaultOf(positions.get(i)), (i, cell) -> rows.cell(positions.get(i), cell));
    }

    private void assign(AnalyzedQuery source, List<Integer> positions, Map<Integer, Expr> given) {
        List<Expr.Column> output = source.plan().output();
        requireArity(output.size(), positions);
        for (int i = 0; i < output.size(); i++) {
            int position = positions.get(i);
            TableColumn column = rows.column(position);
            rows.requireInsertable(position);
            Expr value = insert.byName()
                    ? StructsByName.arrange(
                            evolves ? SchemaEvolution.fill(output.get(i), column.type(), null) : output.get(i),
                            column.type(),
                            column.name())
                    : output.get(i);
            given.put(position, rows.assign(position, value));
        }
    }

    private Expr missing(int position) {
        TableColumn column = rows.column(position);
        if (!column.field().nullable()
                && column.defaultSql().isEmpty()
                && column.generatedSql().isEmpty()
                && column.identity().isEmpty()) {
            throw SqlError.of(
                    "DELTA_MISSING_NOT_NULL_COLUMN_VALUE",
                    "Column %s, which has a NOT NULL constraint, is missing from the data being written.",
                    column.name());
        }
        return rows.defaultOf(position);
    }

    private void requireArity(int count, List<Integer> positions) {
        if (count != positions.size()) {
            boolean many = count > positions.size();
            throw SqlError.of(
                    "INSERT_COLUMN_ARITY_MISMATCH." + (many ? "TOO_MANY_DATA_COLUMNS" : "NOT_ENOUGH_DATA_COLUMNS"),
                    "Cannot write to %s, the reason is %s data columns. Table columns: %s. Data columns: %d.",
                    target.entry().name().quoted(),
                    many ? "too many" : "not enough",
                    positions.stream()
                            .map(i -> SqlError.quote(rows.column(i).name()))
                            .collect(Collectors.joining(", ")),
                    count);
        }
    }

    private Change change(AnalyzedQuery source, List<Expr> values) {
        List<Expr.Column> carried =
                insert.replaceOn() == null ? List.of() : source.plan().output();
        Plan fresh = rows.complete(source.plan(), values, carried, Exprs.TRUE, this::replaceWhereRule);
        List<Integer> keys = replacedKeys();
        // A Delta table's old rows stay readable, so a source that reads them needs no stage.
        boolean direct = !insert.overwrite() || (fixed.isEmpty() && target.stored() instanceof DeltaTable);
        if (direct && insert.replaceWhere() == null && insert.replaceOn() == null && keys.isEmpty()) {
            return Change.writing(target.newRows(fresh), insert.overwrite());
        }
        List<Expr.Column> columns = target.newColumns(target.columns);
        List<Expr.Column> staged = new ArrayList<>(columns);
        Expr match = Exprs.and(keys.stream()
                .map(i -> same(target.columns.get(i), columns.get(i)))
                .toList());
        if (insert.replaceOn() != null) {
            List<String> alias = insert.sourceAlias() == null ? List.of() : List.of(insert.sourceAlias());
            Scope scope = analyzer.scope(alias, source.columns());
            staged.addAll(RowBuilder.columns(scope));
            match = analyzer.condition(insert.replaceOn(), Scope.concat(target.scope, scope));
        }
        // The source may read the table, so it is computed before anything is deleted.
        Plan stage = target.stage(fresh, staged);
        Plan replaced = null;
        if (insert.replaceOn() != null || !keys.isEmpty()) {
            replaced = new Plan.Join(Plan.JoinKind.SEMI, target.scan(), stage, match, false);
        } else if (insert.replaceWhere() != null) {
            replaced = target.matching(insert.replaceWhere());
        } else if (!fixed.isEmpty()) {
            replaced = Partitions.rows(target, fixed);
        }
        String deletes = replaced == null ? null : target.ids(replaced);
        String predicate = insert.replaceWhere() == null ? null : target.text(insert.replaceWhere(), target.scope);
        return new Change("WRITE", replaced == null, deletes, null, target.sql(Plan.select(stage, columns)))
                .described(Doc.EMPTY.withOptional("predicate", predicate), Map.of());
    }

    /** The columns by whose values new rows replace old ones. */
    private List<Integer> replacedKeys() {
        String mode = target.context.state().settings().get(SessionState.OVERWRITE_MODE);
        if (insert.overwrite()
                && "dynamic".equalsIgnoreCase(mode)
                && fixed.size() < target.entry().partitionColumns().size()) {
            return target.entry().partitionColumns().stream()
                    .map(c -> rows.position(c.name()))
                    .toList();
        }
        return insert.replaceUsing().stream().map(rows::position).toList();
    }

    // NULL is a partition like any other, but REPLACE USING compares with =.
    private Expr same(Expr old, Expr fresh) {
        return Exprs.compare(insert.overwrite() ? Operator.SAME : Operator.EQUAL, old, fresh);
    }

    private List<RowBuilder.Rule> replaceWhereRule(Scope scope) {
        if (insert.replaceWhere() == null) {
            return List.of();
        }
        return List.of(new RowBuilder.Rule(
                RowBuilder.fails(analyzer.condition(insert.replaceWhere(), scope)),
                "DELTA_REPLACE_WHERE_MISMATCH",
                Exprs.literal("Written data does not conform to the condition of REPLACE WHERE.")));
    }
}
