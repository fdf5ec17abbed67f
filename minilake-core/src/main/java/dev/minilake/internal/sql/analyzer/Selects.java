package dev.minilake.internal.sql.analyzer;

import static dev.minilake.sql.DataType.BOOLEAN;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Hint;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans one SELECT, with the ORDER BY that follows it, since that may read what the SELECT does not show. */
final class Selects {
    private final Surroundings context;
    private final QueryBody.Select select;

    private final Set<Expr> keyExprs = new HashSet<>();
    private final From from;
    private final SelectPlan steps;
    private final Names names;
    private final SelectList list;

    Selects(Surroundings context, QueryBody.Select select) {
        this.context = context;
        this.select = select;
        From input = filtered(context, select);
        this.steps = new SelectPlan(context, input.plan());
        QueryBody.GroupBy groupBy = select.groupBy();
        this.from = groupBy == null ? input : Aggregation.beforeSets(context, withTimeWindow(input, groupBy), groupBy);
        this.names = new Names(
                context, from.scope(), Names.Lookup.NONE, Names.Lookup.NONE, List.of(), select.windows(), steps, null);
        this.list = new SelectList(names, steps, select.items());
    }

    static From filtered(Surroundings context, QueryBody.Select select) {
        select.hints().forEach(new Hints(context)::checkTables);
        Relation relation = select.from();
        From input =
                relation == null ? new From(new Plan.OneRow(), Scope.EMPTY) : new Relations(context).relation(relation);
        Expression where = select.where();
        return where == null
                ? input
                : new From(
                        new Plan.Filter(
                                input.plan(), context.expressions(input.scope()).condition(where, "WHERE")),
                        input.scope());
    }

    /** {@code GROUP BY window(time, ...)} puts each row in its windows, as the column {@code window}. */
    private From withTimeWindow(From input, QueryBody.GroupBy groupBy) {
        for (Expression key : groupBy.keys()) {
            if (key instanceof Expression.Call call
                    && TimeWindowColumns.isWindow(
                            String.join(".", call.name().parts()).toLowerCase(Locale.ROOT))) {
                Argument window = new Expressions(
                                context,
                                Names.of(context, input.scope()).in(steps).withoutStars("GROUP BY"))
                        .resolve(call);
                Scope added = Scope.of(List.of(), List.of(window.columnName()), List.of((Expr.Column) window.expr()));
                // In a window over windows, the name stays with the input's.
                return input.scope().names().contains(window.columnName())
                        ? input
                        : new From(input.plan(), Scope.concat(input.scope(), added));
            }
        }
        return input;
    }

    AnalyzedQuery plan(List<Expression> distributeBy, List<SortItem> orderBy) {
        boolean aggregated = select.groupBy() != null || select.having() != null || hasAggregates(steps, list);
        List<Argument> keys = groupKeys();
        keys.forEach(key -> keyExprs.add(key.expr()));
        Expr having = having();
        Expr qualify = qualify();
        aggregated |= hasAggregates(steps, list);
        List<SortKey> order = select.distinct() ? List.of() : order(orderBy, aggregated);
        List<Expr> spread = select.distinct() ? List.of() : shuffleKeys(distributeBy, aggregated);
        List<Expr.Column> shuffle = steps.defineShuffle(spread);
        checkCorrelations(aggregated);
        steps.timeWindows().mergeSessions(keys.stream().map(Argument::expr).toList());

        List<SelectList.Generated> generators = list.generators();
        if (aggregated) {
            QueryBody.GroupBy groupBy = select.groupBy();
            Aggregation aggregation = new Aggregation(
                    context, new From(steps.plan(), from.scope()), keys, groupBy == null ? null : groupBy.sets());
            UnaryOperator<Expr> inline = steps.inliner();
            UnaryOperator<Expr> rewrite = expr -> aggregation.rewrite(expr, inline);
            // A key that cannot fail is never computed, but must be grouped all the same.
            spread.forEach(key -> aggregation.rewrite(key, inline));
            steps.redefineAll(rewrite);
            having = having == null ? null : rewrite.apply(having);
            generators = generators.stream()
                    .map(each -> new SelectList.Generated((Expr.Generator) rewrite.apply(each.generator()), each.row()))
                    .toList();
            steps.then(unused -> aggregation.plan());
        }
        if (having != null) {
            steps.filter(having);
        }
        generate(steps, generators);
        steps.separateWindows();
        if (qualify != null) {
            // Every window sees the rows that QUALIFY is about to drop.
            steps.computeWindows();
            steps.filter(qualify);
        }
        AnalyzedQuery result = finish(shuffle, order);
        for (Hint hint : select.hints()) {
            if (select.distinct() || !hint.reachesBack()) {
                new Hints(context).keys(hint, context.expressions(result.scope())::resolve);
            }
        }
        return select.distinct() ? new Queries(context).sorted(result, distributeBy, orderBy) : result;
    }

    private void checkCorrelations(boolean aggregated) {
        List<Expr> items =
                list.items().stream().map(item -> item.value().expr()).toList();
        Outer outer = context.outer();
        if (outer != null && items.stream().anyMatch(outer::isLiftedIn)) {
            throw Correlations.outerIn("an aggregate of the select list");
        }
        for (SelectList.Generated each : list.generators()) {
            Correlations.checkIndependent(each.generator(), "a generator");
        }
        if (aggregated) {
            Stream.concat(items.stream(), keyExprs.stream())
                    .forEach(expr -> Correlations.refuseOuter(context, expr, "a query that aggregates"));
            Correlations.checkGrouped(items, keyExprs);
        }
    }

    static void generate(SelectPlan steps, List<SelectList.Generated> generators) {
        for (SelectList.Generated each : generators) {
            Expr.Column rows = steps.defineForOperator(each.generator().rows());
            steps.separateWindows();
            steps.computeInputsOf(List.of(rows));
            steps.then(input -> Generators.unnest(input, new Expr.Generator(rows), each.row()));
        }
    }

    static boolean hasAggregates(SelectPlan steps, SelectList list) {
        return steps.definitions().stream().anyMatch(expr -> expr.contains(Expr.Aggregate.class))
                || list.generators().stream().anyMatch(each -> each.generator().contains(Expr.Aggregate.class));
    }

    private List<Argument> groupKeys() {
        QueryBody.GroupBy groupBy = select.groupBy();
        if (groupBy == null) {
            return List.of();
        } else if (groupBy.all()) {
            Argument column = names.column(List.of("all"));
            return column != null ? List.of(column) : itemsWithoutAggregates();
        }
        Expressions expressions = new Expressions(context, names.with(Names.Lookup.NONE, name -> {
                    List<SelectList.Item> found = name.size() == 1 ? list.named(name.get(0)) : List.of();
                    return found.isEmpty() ? null : found.get(0).value();
                }))
                .withoutStars("GROUP BY");
        List<Argument> keys = new ArrayList<>();
        for (Expression node : groupBy.keys()) {
            SelectList.Item numbered = list.atPosition(node, "GROUP BY");
            if (numbered != null && select.items().stream().anyMatch(Expression.Star.class::isInstance)) {
                throw SqlError.of(
                                "STAR_GROUP_BY_POS",
                                "GROUP BY cannot take a position in a select list that has a star.")
                        .at(node.position());
            }
            Argument key = numbered != null ? numbered.value() : expressions.resolve(node);
            Expr value = steps.inline(key.expr());
            if (value.contains(Expr.Aggregate.class) || value.contains(Expr.Window.class)) {
                throw SqlError.of(
                                numbered != null ? "GROUP_BY_POS_AGGREGATE" : "GROUP_BY_AGGREGATE",
                                "Aggregate and window functions are not allowed in GROUP BY, but found \"%s\".",
                                key.text())
                        .at(node.position());
            } else if (value.contains(part -> part instanceof Expr.Generator
                    || list.generators().stream().anyMatch(each -> each.row().equals(part)))) {
                throw Expressions.misplacedGenerator(key).at(node.position());
            }
            keys.add(key.with(value));
        }
        return keys;
    }

    private List<Argument> itemsWithoutAggregates() {
        List<Argument> items = list.items().stream()
                .map(item -> item.value().with(steps.inline(item.column())))
                .toList();
        List<Argument> keys = items.stream()
                .filter(item -> !item.expr().contains(Expr.Aggregate.class)
                        && !item.expr().contains(Expr.Window.class))
                .toList();
        if (keys.isEmpty() && items.stream().anyMatch(item -> readsOutsideAggregates(item.expr()))) {
            throw SqlError.of(
                    "UNRESOLVED_ALL_IN_GROUP_BY",
                    "Cannot infer grouping columns for GROUP BY ALL. Name them explicitly.");
        }
        return keys;
    }

    static boolean readsOutsideAggregates(Expr expr) {
        return expr instanceof Expr.Column
                || (!(expr instanceof Expr.Aggregate)
                        && expr.children().stream().anyMatch(Selects::readsOutsideAggregates));
    }

    /** In HAVING a name is a grouped column before it is an alias, and an alias before any other column. */
    private @Nullable Expr having() {
        Expression node = select.having();
        if (node == null) {
            return null;
        }
        Set<Expr.Column> grouped = new HashSet<>();
        keyExprs.forEach(key -> grouped.addAll(SelectPlan.columnsIn(key)));
        Names.Lookup aliases = name -> {
            Scope.Match column = list.named(name.get(0)).isEmpty() ? null : unambiguous(name);
            return column != null
                            && (column.parts() > 1
                                    || grouped.contains(column.entry().column()))
                    ? null
                    : list.find(name);
        };
        Argument condition = new Expressions(
                        context, names.with(new Names.Switching(aliases, Names.Lookup.NONE, aliases), list::find))
                .withoutStars("HAVING")
                .resolve(node);
        if (steps.inline(condition.expr()).contains(Expr.Window.class)) {
            throw SqlError.of(
                            "UNSUPPORTED_EXPR_FOR_OPERATOR", "Window functions are not allowed in HAVING. Use QUALIFY.")
                    .at(node.position());
        }
        return context.analysis().nested(node.position(), () -> context.cast(condition.expr(), BOOLEAN));
    }

    private Scope.@Nullable Match unambiguous(List<String> name) {
        try {
            return from.scope().find(name);
        } catch (SqlError ambiguous) {
            return null;
        }
    }

    private @Nullable Expr qualify() {
        Expression node = select.qualify();
        if (node == null) {
            return null;
        }
        Expressions expressions = new Expressions(context, names.with(Names.Lookup.NONE, list::find));
        Expr condition = steps.define(expressions.asCondition(expressions.resolve(node), "QUALIFY", node.position()));
        if (steps.definitions().stream().noneMatch(expr -> expr.contains(Expr.Window.class))) {
            throw SqlError.of(
                            "QUALIFY_REQUIRES_WINDOW_FUNCTION",
                            "QUALIFY needs a window function in the SELECT list or in its condition.")
                    .at(node.position());
        }
        return condition;
    }

    private Expressions ofKeys() {
        Names.Lookup outputs = name -> {
            int count = list.named(name.get(0)).size();
            Scope.Match column = count == 0 ? null : unambiguous(name);
            return column != null && (count > 1 || column.parts() > 1) ? null : list.find(name);
        };
        return new Expressions(context, names.with(outputs, Names.Lookup.NONE))
                .withoutStars("ORDER BY or DISTRIBUTE BY");
    }

    private List<Expr> shuffleKeys(List<Expression> distributeBy, boolean aggregated) {
        Function<Expression, Argument> resolve = key -> sortExpression(ofKeys(), key, aggregated);
        List<Expr> keys = Stream.concat(
                        distributeBy.stream().map(resolve).map(Argument::expr),
                        select.hints().stream()
                                .filter(Hint::reachesBack)
                                .flatMap(hint -> new Hints(context).keys(hint, resolve).stream()))
                .toList();
        if (keys.stream().anyMatch(key -> key.contains(Expr.Aggregate.class))) {
            throw SqlError.of(
                    "UNSUPPORTED_EXPR_FOR_OPERATOR",
                    "DISTRIBUTE BY and CLUSTER BY cannot have an aggregate. Select it, and use its alias.");
        }
        return keys;
    }

    /** Keys that are columns of the plan. */
    private List<SortKey> order(List<SortItem> orderBy, boolean aggregated) {
        Expressions expressions = ofKeys();
        List<SortKey> keys = new ArrayList<>();
        for (SortItem item : orderBy) {
            SelectList.Item numbered = list.atPosition(item.expression(), "ORDER BY");
            List<SelectList.Item> chosen = numbered != null
                    ? List.of(numbered)
                    : Queries.isOrderByAll(orderBy) && !hasColumnNamedAll() ? list.items() : List.of();
            chosen.forEach(each -> keys.add(Windows.sortKey(each.value().with(each.column()), item)));
            if (chosen.isEmpty()) {
                keys.add(Windows.sortKey(sortExpression(expressions, item.expression(), aggregated), item));
            }
        }
        return keys.stream()
                .map(key -> key.on(isOutput(key.expr()) ? key.expr() : steps.defineKey(key.expr())))
                .toList();
    }

    private boolean hasColumnNamedAll() {
        Argument column = names.column(List.of("all"));
        return !list.named("all").isEmpty() || (column != null && keyExprs.contains(column.expr()));
    }

    private boolean isOutput(Expr expr) {
        return list.items().stream().anyMatch(item -> item.column().equals(expr));
    }

    private Argument sortExpression(Expressions expressions, Expression node, boolean aggregated) {
        Argument key = expressions.resolve(node);
        Correlations.checkIndependent(
                key.expr().rewrite(part -> keyExprs.contains(part) ? Exprs.TRUE : null), "ORDER BY");
        Correlations.refuseOuter(context, key.expr(), "ORDER BY");
        if (key.expr().contains(Expr.Generator.class)) {
            throw Expressions.misplacedGenerator(key).at(node.position());
        } else if (key.expr().contains(Expr.Window.class)) {
            throw SqlError.of(
                            "UNSUPPORTED_EXPR_FOR_OPERATOR",
                            "Cannot sort or partition by the window function \"%s\". Select it, and use its alias.",
                            key.text())
                    .at(node.position());
        } else if (!aggregated && key.expr().contains(Expr.Aggregate.class)) {
            throw SqlError.of(
                            "UNSUPPORTED_EXPR_FOR_OPERATOR",
                            "ORDER BY has the aggregate \"%s\", but the query does not aggregate.",
                            key.text())
                    .at(node.position());
        } else if (aggregated && isHiddenByWindows(key.expr())) {
            throw SqlError.of(
                            "UNRESOLVED_COLUMN.WITH_SUGGESTION",
                            "\"%s\" cannot be resolved after the windows of a grouped query."
                                    + " Select it, and order by its alias.",
                            key.text())
                    .at(node.position());
        }
        return key;
    }

    /** Once windows are computed over groups, Spark can sort only by what is selected and by plain grouped columns. */
    private boolean isHiddenByWindows(Expr key) {
        List<Expr.Column> input = from.plan().output();
        return list.items().stream().anyMatch(item -> item.value().expr().contains(Expr.Window.class))
                && key.contains(
                        part -> part instanceof Expr.Aggregate || (input.contains(part) && !keyExprs.contains(part)));
    }

    private List<Expr.Column> output() {
        return list.items().stream().map(SelectList.Item::column).toList();
    }

    private AnalyzedQuery finish(List<Expr.Column> shuffle, List<SortKey> order) {
        List<Expr.Column> output = output();
        Plan plan;
        if (select.distinct()) {
            output.forEach(column -> Queries.checkSetOperand(column.type()));
            Plan rows = steps.finish(output);
            plan = CollatedRows.areNeeded(rows) ? new CollatedRows(context).distinct(rows) : new Plan.Distinct(rows);
        } else {
            Stream<Expr.Column> keys =
                    Stream.concat(shuffle.stream(), order.stream().map(key -> (Expr.Column) key.expr()));
            plan = SelectPlan.shuffled(
                    steps.finish(Stream.concat(output.stream(), keys).distinct().toList()), shuffle);
        }
        return new AnalyzedQuery(
                Plan.select(
                        order.isEmpty() ? plan : new Plan.Sort(plan, order),
                        plan.output().subList(0, output.size())),
                list.items().stream().map(SelectList.Item::name).toList(),
                list.items().stream().map(SelectList.Item::qualifier).toList());
    }
}
