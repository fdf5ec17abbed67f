package dev.minilake.connect.internal.frame;

import dev.minilake.connect.internal.value.Literals;
import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.analyzer.Dependent;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameExpression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code groupBy}, {@code rollup}, {@code cube}, {@code groupingSets} and {@code pivot}. */
final class Groupings {
    private static final int MOST_CUBE_KEYS = 12;

    private final Decoder decoder;

    Groupings(Decoder decoder) {
        this.decoder = decoder;
    }

    /**
     * A filter or a sort. Straight after an aggregation, its expressions may hold aggregates, which that then computes
     * too.
     */
    Relation after(
            Relations.Relation input,
            List<Expression> expressions,
            BiFunction<Relation, List<Expression>, Relation> step) {
        if (!input.hasAggregate() || input.getAggregate().hasPivot()) {
            return step.apply(decoder.reaching(input, expressions), expressions);
        }
        return Dependent.on(decoder.relation(input), frame -> {
            List<Expression> more = new ArrayList<>();
            List<Expression> read = new ArrayList<>();
            for (Expression expression : expressions) {
                String name = "aggregate " + more.size();
                boolean plain = frame.takes(expression)
                        || expression instanceof Expression.Column
                        || expression instanceof FrameExpression.ColumnOf;
                read.add(plain ? expression : Trees.column(name));
                if (!plain) {
                    more.add(Trees.alias(expression, name));
                }
            }
            if (more.isEmpty()) {
                return step.apply(frame, expressions);
            }
            Relation wider = new FrameStep.Tagged(
                    aggregate(decoder.relation(input.getAggregate().getInput()), input.getAggregate(), more),
                    input.getCommon().getPlanId());
            return Trees.select(
                    step.apply(wider, read),
                    IntStream.range(0, frame.names().size())
                            .mapToObj(frame::column)
                            .toList());
        });
    }

    Relation aggregate(Relation input, Relations.Aggregate plan, List<Expression> more) {
        return Dependent.on(input, frame -> {
            List<Expression> shown = decoder.expressions(plan.getGroupingExpressionsList());
            List<Expression> keys = shown.stream().map(Groupings::bare).collect(Collectors.toList());
            List<Expression> aggregates = decoder.expressions(plan.getAggregateExpressionsList());
            if (plan.hasPivot()) {
                return pivot(frame, shown, plan.getPivot(), aggregates);
            }
            List<Expression> items =
                    Stream.of(shown, aggregates, more).flatMap(List::stream).toList();
            List<List<Integer>> sets = sets(plan, keys);
            return new FrameStep.Selected(frame, items, new QueryBody.GroupBy(false, keys, sets, Position.NONE));
        });
    }

    private Relation pivot(
            AnalyzedFrame frame, List<Expression> keys, Relations.Aggregate.Pivot plan, List<Expression> aggregates) {
        Expression subject = decoder.expression(plan.getCol());
        List<Expression> values = plan.getValuesCount() == 0
                ? valuesOf(frame, subject)
                : plan.getValuesList().stream().<Expression>map(Literals::read).toList();
        return pivot(frame, keys, subject, values, aggregates);
    }

    static Relation pivot(
            Relation input,
            List<Expression> keys,
            Expression subject,
            List<Expression> values,
            List<Expression> aggregates) {
        return new FrameStep.Pivoted(
                new Relation.Pivot(input, aggregates, List.of(subject), values, Position.NONE), keys);
    }

    /** The distinct values, in order. As in Spark, finding them is a query, even where only the schema is asked for. */
    List<Expression> valuesOf(AnalyzedFrame frame, Expression subject) {
        int most = decoder.session().conf().number("spark.sql.pivotMaxValues");
        AnalyzedFrame distinct = frame.then(rows -> Trees.limit(
                new FrameStep.Sorted(
                        new FrameStep.Deduplicated(Trees.select(rows, List.of(subject)), List.of()),
                        List.of(new SortItem(frame.column(0), true, true))),
                most + 1));
        List<@Nullable Object[]> found = decoder.collect(distinct);
        if (found.size() > most) {
            throw SqlError.of(
                    "TOO_MANY_PIVOT_VALUES",
                    "The pivot column has more than %d distinct values. If that is meant, raise"
                            + " spark.sql.pivotMaxValues.",
                    most);
        }
        DataType type = distinct.columns().get(0).type();
        return found.stream()
                .map(row -> Trees.literal(unsignedZero(row[0]), type))
                .toList();
    }

    /** Spark's DISTINCT gives 0.0 for -0.0. */
    private static @Nullable Object unsignedZero(@Nullable Object value) {
        if (value instanceof Float number) {
            return number + 0f;
        }
        return value instanceof Double number ? (Object) (number + 0d) : value;
    }

    private static Expression bare(Expression key) {
        return key instanceof Expression.Alias alias ? alias.expression() : key;
    }

    /** Indexes into {@code keys}, to which a set may add. */
    private @Nullable List<List<Integer>> sets(Relations.Aggregate plan, List<Expression> keys) {
        int count = keys.size();
        return switch (plan.getGroupType()) {
            case GROUP_TYPE_ROLLUP ->
                IntStream.rangeClosed(0, count)
                        .mapToObj(dropped ->
                                IntStream.range(0, count - dropped).boxed().toList())
                        .toList();
            case GROUP_TYPE_CUBE -> {
                if (count > MOST_CUBE_KEYS) {
                    throw SqlError.unsupported("a cube of more than " + MOST_CUBE_KEYS + " columns");
                }
                yield IntStream.range(0, 1 << count)
                        .mapToObj(dropped -> IntStream.range(0, count)
                                .filter(key -> (dropped >> (count - 1 - key) & 1) == 0)
                                .boxed()
                                .toList())
                        .toList();
            }
            case GROUP_TYPE_GROUPING_SETS ->
                plan.getGroupingSetsList().stream()
                        .map(set -> decoder.expressions(set.getGroupingSetList()).stream()
                                .map(key -> {
                                    keys.add(bare(key));
                                    return keys.size() - 1;
                                })
                                .toList())
                        .toList();
            default -> null;
        };
    }
}
