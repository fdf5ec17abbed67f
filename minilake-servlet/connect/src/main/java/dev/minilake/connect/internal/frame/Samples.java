package dev.minilake.connect.internal.frame;

import dev.minilake.connect.internal.value.Literals;
import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameStep;
import dev.minilake.internal.sql.ast.Relation;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.sql.ast.Window;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** {@code sample}, {@code randomSplit} and {@code sampleBy}. */
final class Samples {
    private static final double MOST_REPEATS = 500;

    private Samples() {}

    static Relation sample(AnalyzedFrame input, Relations.Sample plan) {
        AnalyzedFrame frame = input.distributed();
        long seed =
                plan.hasSeed() ? plan.getSeed() : ThreadLocalRandom.current().nextLong();
        double fraction = plan.getUpperBound() - plan.getLowerBound();
        if (!(fraction >= 0 && fraction <= (plan.getWithReplacement() ? MOST_REPEATS : 1 + 1e-6))) {
            throw SqlError.of(
                    "ILLEGAL_ARGUMENT",
                    "Sampling fraction (%s) must be on interval [0, %s].",
                    fraction,
                    plan.getWithReplacement() ? MOST_REPEATS : 1);
        }
        Expression draw = plan.getDeterministicOrder()
                ? drawOfPlace(frame, seed)
                : Trees.call("rand", Trees.literal(seed, DataType.BIGINT));
        if (plan.getWithReplacement()) {
            Expression repeats = Trees.ownCall("repeats", Trees.real(fraction), Trees.literal(seed, DataType.BIGINT));
            return keeping(
                    frame,
                    Trees.call("explode", Trees.call("array_repeat", Trees.literal(0, DataType.INT), repeats)),
                    drawn -> Trees.literal(true, DataType.BOOLEAN));
        }
        return keeping(
                frame,
                draw,
                drawn -> new Expression.And(
                        List.of(
                                Trees.binary(">=", drawn, Trees.real(plan.getLowerBound())),
                                Trees.binary("<", drawn, Trees.real(plan.getUpperBound()))),
                        Position.NONE));
    }

    /** The parts of a split run as separate queries, so a row's draw must not depend on when it comes. */
    private static Expression drawOfPlace(AnalyzedFrame frame, long seed) {
        List<Field> columns = frame.columns();
        List<SortItem> order = IntStream.range(0, columns.size())
                .mapToObj(i -> new SortItem(
                        Types.isOrderable(columns.get(i).type())
                                ? frame.column(i)
                                : Trees.cast(frame.column(i), DataType.STRING),
                        true,
                        true))
                .toList();
        Expression place = Trees.over(
                "row_number", new Window(null, List.of(Trees.ownCall("partition")), order, null, Position.NONE));
        return Trees.ownCall("nth_rand", Trees.literal(seed, DataType.BIGINT), place);
    }

    static Relation stratified(Decoder decoder, AnalyzedFrame frame, Relations.StatSampleBy plan) {
        Expression stratum = decoder.expression(plan.getCol());
        List<Expression.When> fractions =
                new ArrayList<>(List.of(new Expression.When(Trees.literal(false, DataType.BOOLEAN), Trees.real(0))));
        for (Relations.StatSampleBy.Fraction each : plan.getFractionsList()) {
            if (!(each.getFraction() >= 0 && each.getFraction() <= 1)) {
                throw SqlError.of("ILLEGAL_ARGUMENT", "Fractions must be in [0, 1], but got %s.", each.getFraction());
            }
            fractions.add(new Expression.When(
                    Trees.binary("<=>", stratum, Literals.read(each.getStratum())), Trees.real(each.getFraction())));
        }
        Expression draw = plan.hasSeed()
                ? Trees.call("rand", Trees.literal(plan.getSeed(), DataType.BIGINT))
                : Trees.call("rand");
        return keeping(
                frame,
                draw,
                drawn -> Trees.binary("<", drawn, new Expression.Case(null, fractions, Trees.real(0), Position.NONE)));
    }

    private static Relation keeping(AnalyzedFrame frame, Expression draw, UnaryOperator<Expression> test) {
        String name = "sample draw";
        Relation drawn = new FrameStep.Extended(frame, List.of(Trees.alias(draw, name)));
        return new FrameStep.Dropped(
                new FrameStep.Filtered(drawn, test.apply(Trees.column(name))), List.of(), List.of(name));
    }
}
