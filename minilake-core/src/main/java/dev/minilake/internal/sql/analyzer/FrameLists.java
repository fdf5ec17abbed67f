package dev.minilake.internal.sql.analyzer;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameExpression;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Plans the steps that choose a DataFrame's columns. The plan keeps every column of its input, since a later filter or
 * sort may read one; {@link Projections} drops those that none did.
 */
final class FrameLists {
    private final Surroundings context;
    private final From input;
    private final SelectPlan steps;
    private final Names names;

    FrameLists(Surroundings context, From input) {
        this.context = context;
        this.input = input;
        this.steps = new SelectPlan(context, input.plan());
        this.names = Names.of(context, input.scope()).in(steps);
    }

    From select(List<Expression> items, QueryBody.@Nullable GroupBy groupBy) {
        SelectList list = groupBy == null ? new SelectList(names, steps, items) : null;
        if (list != null && !Selects.hasAggregates(steps, list)) {
            List<Scope.Entry> columns = computed(list);
            return new From(steps.plan(), input.scope().followedBy(columns));
        }
        AnalyzedQuery groups = new Selects(
                        context,
                        new QueryBody.Select(
                                false,
                                items,
                                new AnalyzedFrame(context, input),
                                null,
                                groupBy,
                                null,
                                Map.of(),
                                null,
                                List.of(),
                                Position.NONE))
                .plan(List.of(), List.of());
        return new From(groups.plan(), groups.scope());
    }

    From extend(List<Expression.Alias> written) {
        SelectList list = new SelectList(
                names, steps, written.stream().map(FrameLists::withOwnMetadata).toList());
        if (Selects.hasAggregates(steps, list)) {
            throw SqlError.of(
                    "MISSING_GROUP_BY",
                    "The query does not include a GROUP BY clause. Aggregate with agg, or over a window.");
        }
        List<Scope.Entry> columns = new ArrayList<>(input.scope().columns());
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (Scope.Entry added : computed(list)) {
            if (!seen.add(added.name())) {
                throw SqlError.of(
                        "COLUMN_ALREADY_EXISTS", "The column %s already exists.", SqlError.quote(added.name()));
            }
            columns.replaceAll(entry -> entry.name().equalsIgnoreCase(added.name()) ? added : entry);
            if (columns.stream().noneMatch(entry -> entry == added)) {
                columns.add(added);
            }
        }
        return new From(steps.plan(), input.scope().followedBy(columns));
    }

    /** Unlike an alias, {@code withColumn} does not take over the metadata of a column or field that it copies. */
    private static Expression withOwnMetadata(Expression.Alias column) {
        return column.expression() instanceof Expression.Column
                        || column.expression() instanceof FrameExpression.ColumnOf
                        || column.expression() instanceof Expression.FieldAccess
                        || column.expression() instanceof Expression.Subscript
                        || (column.expression() instanceof Expression.Call call
                                && TimeWindowColumns.hasMetadata(
                                        String.join(".", call.name().parts())))
                ? new Expression.Alias(
                        new FrameExpression.Annotated(column.expression(), Doc.EMPTY),
                        column.names(),
                        column.position())
                : column;
    }

    From drop(List<Expression> columns, List<String> plainNames) {
        Set<Expr> gone = new HashSet<>();
        for (Expression node : columns) {
            Argument found = node instanceof FrameExpression.ColumnOf column
                    ? new FrameColumns(names).find(column)
                    : node instanceof Expression.Column column
                            ? names.column(column.name().parts())
                            : null;
            if (found != null) {
                gone.add(found.expr());
            }
        }
        return new From(
                input.plan(),
                input.scope()
                        .followedBy(input.scope().columns().stream()
                                .filter(entry -> !gone.contains(entry.column())
                                        && plainNames.stream().noneMatch(entry.name()::equalsIgnoreCase))
                                .toList()));
    }

    private List<Scope.Entry> computed(SelectList list) {
        Selects.generate(steps, list.generators());
        steps.separateWindows();
        Set<Expr.Column> present = new HashSet<>(input.scope().output());
        List<Scope.Entry> columns = list.items().stream()
                .map(item -> new Scope.Entry(
                        item.qualifier(),
                        item.name(),
                        !item.aliased()
                                        && item.value().expr() instanceof Expr.Column same
                                        && present.contains(same)
                                        && context.analysis().lineage.agrees(item.value(), same)
                                ? same
                                : item.column()))
                .toList();
        steps.computeInputsOf(columns.stream().map(Scope.Entry::column).toList());
        return columns;
    }
}
