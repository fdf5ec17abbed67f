package dev.minilake.internal.sql.analyzer;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Hint;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.SortKey;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans the steps of a DataFrame. */
final class FrameSteps {
    private final Surroundings context;
    private final Lineage lineage;

    FrameSteps(Surroundings context) {
        this.context = context;
        this.lineage = context.analysis().lineage;
    }

    From step(FrameStep node) {
        if (node instanceof FrameStep.Tagged tagged) {
            From input = input(tagged.input());
            Scope scope = input.scope().asFrame();
            lineage.tag(tagged.frame(), scope);
            return new From(input.plan(), scope);
        } else if (node instanceof FrameStep.Queried queried) {
            return query(queried.query());
        } else if (node instanceof FrameStep.Selected selected) {
            return new FrameLists(context, input(selected.input())).select(selected.items(), selected.groupBy());
        } else if (node instanceof FrameStep.Extended extended) {
            return new FrameLists(context, input(extended.input())).extend(extended.columns());
        } else if (node instanceof FrameStep.Dropped dropped) {
            return new FrameLists(context, input(dropped.input())).drop(dropped.columns(), dropped.names());
        } else if (node instanceof FrameStep.Filtered filtered) {
            return filter(input(filtered.input()), filtered.condition());
        } else if (node instanceof FrameStep.Sorted sorted) {
            From rows = sort(input(sorted.input()), sorted.keys());
            return sorted.global() ? new Partitions(context).move(rows, null) : rows;
        } else if (node instanceof FrameStep.Sliced sliced) {
            return slice(input(sliced.input()), sliced.limit(), sliced.offset());
        } else if (node instanceof FrameStep.Repartitioned moved) {
            return new Partitions(context)
                    .move(frame(moved.input()).distributed().from(), moved.partition());
        } else if (node instanceof FrameStep.Shuffled shuffled) {
            return shuffle(input(shuffled.input()), shuffled.keys());
        } else if (node instanceof FrameStep.Hinted hinted) {
            return hint(frame(hinted.input()), hinted.hint());
        } else if (node instanceof FrameStep.Deduplicated distinct) {
            return deduplicate(input(distinct.input()), distinct.keys());
        } else if (node instanceof FrameStep.Pivoted pivoted) {
            return new Pivots(context, input(pivoted.pivot().input())).pivot(pivoted.pivot(), pivoted.keys());
        } else if (node instanceof FrameStep.Lateral lateral) {
            return input(lateral.input());
        } else if (node instanceof FrameStep.Combined combined) {
            return combined.operator() == QueryBody.SetOperator.UNION
                    ? lineage.apart(() -> combine(combined))
                    : combine(combined);
        } else if (node instanceof Dependent dependent) {
            return input(dependent
                    .rule()
                    .apply(dependent.inputs().stream().map(this::frame).toList()));
        } else if (node instanceof Elsewhere elsewhere) {
            return new Relations(context.in(elsewhere.home())).relation(elsewhere.rows());
        }
        return node instanceof Given given ? new Relations(context).read(given.rows()) : ((AnalyzedFrame) node).from();
    }

    AnalyzedFrame frame(Relation node) {
        // One side of a join or a union neither has nor gathers the partitions of the other.
        Analysis analysis = context.analysis();
        boolean others = analysis.spread;
        analysis.spread = false;
        From rows = input(node);
        analysis.spread |= others;
        return new AnalyzedFrame(context, rows);
    }

    /** A view of a DataFrame has the columns that it was made with, and they are no longer the frame's own. */
    From view(Environment.Tree view) {
        From rows = lineage.apart(() -> input(view.rows()));
        List<String> names = view.columns().isEmpty()
                ? rows.scope().names()
                : view.columns().stream().map(DataType.Field::name).toList();
        List<Expr.Column> sources = names.equals(rows.scope().names())
                ? rows.scope().output()
                : names.stream()
                        .map(name -> Names.of(context, rows.scope())
                                .resolve(List.of(name))
                                .expr()
                                .find(Expr.Column.class))
                        .toList();
        Plan plan = context.tidy(context.project(rows.plan(), sources));
        List<Expr.Column> output = plan.output();
        IntStream.range(0, output.size()).forEach(i -> lineage.describeLike(sources.get(i), output.get(i)));
        return new From(plan, Scope.of(view.name(), names, output));
    }

    /** A plain SELECT is a step like {@code select}, so that a later filter or sort can read what it leaves out. */
    private From query(Query query) {
        if (query.body() instanceof QueryBody.Select select && select.from() != null && isPlain(query, select)) {
            return context.analysis()
                    .nested(
                            query.position(),
                            () -> new FrameLists(context, Selects.filtered(context, select))
                                    .select(select.items(), null));
        }
        AnalyzedQuery rows = new Queries(context).query(query);
        return new From(rows.plan(), rows.scope());
    }

    private boolean isPlain(Query query, QueryBody.Select select) {
        return context.outer() == null
                && !select.distinct()
                && !select.repartitioned()
                && query.isBare()
                && select.windows().isEmpty()
                && Stream.of(select.groupBy(), select.having(), select.qualify())
                        .allMatch(Objects::isNull);
    }

    private From input(Relation node) {
        return new Relations(context).relation(node);
    }

    private From filter(From input, Expression condition) {
        Expr test =
                new Expressions(context, LeftOut.reachingBack(context, input.scope())).condition(condition, "WHERE");
        return new From(new Plan.Filter(input.plan(), test), input.scope());
    }

    private From sort(From input, List<SortItem> items) {
        SelectPlan steps = new SelectPlan(context, input.plan());
        Expressions expressions = new Expressions(
                        context, LeftOut.reachingBack(context, input.scope()).in(steps))
                .withoutStars("a sort");
        List<SortKey> keys = new ArrayList<>();
        for (SortItem item : items) {
            Expression node = item.expression();
            Argument key = expressions.resolve(
                    node instanceof Expression.Literal literal && literal.value() instanceof Integer number
                            ? new Expression.InputColumn(
                                    1
                                            + SelectList.index(
                                                    number,
                                                    input.scope().columns().size(),
                                                    "ORDER BY",
                                                    node.position()),
                                    node.position())
                            : node);
            SortKey ordered = Windows.sortKey(keyOf(key), item);
            keys.add(ordered.expr() instanceof Expr.Column ? ordered : ordered.on(steps.defineKey(ordered.expr())));
        }
        steps.separateWindows();
        steps.computeInputsOf(keys.stream().map(SortKey::expr).toList());
        return new From(keys.isEmpty() ? steps.plan() : new Plan.Sort(steps.plan(), keys), input.scope());
    }

    private From shuffle(From input, List<Expression> keys) {
        FallibleKeys.overtake(context, input);
        SelectPlan steps = new SelectPlan(context, input.plan());
        Expressions expressions = new Expressions(
                        context, LeftOut.reachingBack(context, input.scope()).in(steps))
                .withoutStars("a repartition");
        steps.shuffle(
                keys.stream().map(key -> keyOf(expressions.resolve(key)).expr()).toList());
        return new From(steps.plan(), input.scope());
    }

    private From hint(AnalyzedFrame input, Hint hint) {
        Scope scope = input.from().scope();
        Hints hints = new Hints(context);
        hints.checkTables(hint);
        hints.keys(
                hint,
                new Expressions(
                                context,
                                hint.reachesBack() ? LeftOut.reachingBack(context, scope) : Names.of(context, scope))
                        ::resolve);
        if (hint.shuffles()) {
            FallibleKeys.overtake(context, input.from());
        }
        if (!hint.isAboutPartitions()) {
            return input.from();
        }
        boolean several = hints.asksForSeveral(hint) && (hint.shuffles() || context.analysis().spread);
        return new Partitions(context)
                .move(
                        input.distributed().from(),
                        several ? new Expression.Literal(null, DataType.INT, Position.NONE) : null);
    }

    private static Argument keyOf(Argument key) {
        if (key.expr()
                .contains(part -> part instanceof Expr.Aggregate
                        || part instanceof Expr.Window
                        || part instanceof Expr.Generator)) {
            throw SqlError.of(
                    "UNSUPPORTED_EXPR_FOR_OPERATOR",
                    "Cannot sort or partition by the aggregate, window function or generator \"%s\".",
                    key.text());
        }
        return key;
    }

    private From slice(From input, @Nullable Expression limit, @Nullable Expression offset) {
        Queries queries = new Queries(context);
        Plan rows = new Plan.Limit(
                input.plan(),
                limit == null ? null : queries.count(limit, "limit"),
                offset == null ? 0 : queries.count(offset, "offset"));
        return new Partitions(context).move(new From(rows, input.scope()), null);
    }

    private From deduplicate(From input, List<String> names) {
        List<Scope.Entry> columns = input.scope().columns();
        List<Scope.Entry> keys = names.isEmpty()
                ? columns
                : names.stream().flatMap(name -> named(columns, name)).toList();
        keys.forEach(key -> Queries.checkSetOperand(key.column().type()));
        Aggregation groups = new Aggregation(
                context, input, keys.stream().map(Stars::argument).toList(), null);
        Set<Expr.Column> grouped = keys.stream().map(Scope.Entry::column).collect(Collectors.toSet());
        List<Plan.Computed> output = new ArrayList<>();
        List<Scope.Entry> entries = new ArrayList<>();
        for (Scope.Entry entry : Stream.concat(columns.stream(), input.scope().leftOut().stream())
                .toList()) {
            Expr.Column source = entry.column();
            Expr value = grouped.contains(source)
                    ? source
                    : new Expr.Aggregate("first", List.of(source), source.type(), false, false, null, List.of());
            Plan.Computed kept = new Plan.Computed(
                    context.newColumn(source.typing()), groups.rewrite(value, UnaryOperator.identity()));
            lineage.pass(source, kept.column());
            output.add(kept);
            entries.add(new Scope.Entry(entry.qualifier(), entry.name(), kept.column()));
        }
        return new From(
                new Plan.Project(groups.plan(), output),
                new Scope(entries.subList(columns.size(), entries.size()), List.of())
                        .followedBy(entries.subList(0, columns.size())));
    }

    private static Stream<Scope.Entry> named(List<Scope.Entry> columns, String name) {
        List<Scope.Entry> found = columns.stream()
                .filter(entry -> entry.name().equalsIgnoreCase(name))
                .toList();
        if (found.isEmpty()) {
            throw SqlError.of(
                    "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
                    "Cannot resolve column name \"%s\" among (%s).",
                    name,
                    columns.stream().map(Scope.Entry::name).collect(Collectors.joining(", ")));
        }
        return found.stream();
    }

    private From combine(FrameStep.Combined node) {
        List<AnalyzedFrame> inputs = node.inputs().stream().map(this::frame).toList();
        AnalyzedQuery result = new Queries(context)
                .combine(
                        new QueryBody.SetOperation(node.operator(), node.all(), false, List.of(), Position.NONE),
                        inputs.stream().map(AnalyzedFrame::inAnyOrder).toList());
        if (node.operator() != QueryBody.SetOperator.UNION) {
            inputs.stream()
                    .skip(1)
                    .forEach(other -> lineage.join(
                            inputs.get(0).from().scope(), other.from().scope()));
        }
        List<Expr.Column> first = inputs.get(0).from().scope().output();
        List<Expr.Column> output = result.plan().output();
        for (int i = 0; i < output.size(); i++) {
            lineage.pass(first.get(i), output.get(i));
            if (!first.get(i).type().equals(output.get(i).type())) {
                // It was cast, which leaves no metadata.
                lineage.describe(output.get(i), Doc.EMPTY);
            }
        }
        return new From(result.plan(), result.scope());
    }
}
