package dev.minilake.internal.engine.local;

import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Frame;
import dev.minilake.internal.sql.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A window function in Java: a rank, a neighbour, or an aggregate of a frame. */
final class LocalWindow {
    private static final Frame UP_TO_PEERS =
            new Frame(false, new Frame.Bound(Frame.Side.PRECEDING, null), new Frame.Bound(Frame.Side.CURRENT, null));

    private final Expr.Window window;
    private final Ordering ordering;
    private final Formulas input;
    private final Function<Place, @Nullable Object> function;

    /** A row in its sorted partition. It ties with those from {@code firstPeer} up to {@code afterPeers}. */
    private record Place(List<@Nullable Object[]> partition, int index, int firstPeer, int afterPeers, int denseRank) {}

    LocalWindow(Expr.Window window, Formulas input) {
        List<SortKey> keys = new ArrayList<>();
        window.partition().forEach(key -> keys.add(new SortKey(key, true, true)));
        keys.addAll(window.order());
        this.window = window;
        this.input = input;
        this.ordering = new Ordering(keys, input);
        this.function = function(window.function());
    }

    /** Gives the positions of the rows in the window's order, and puts the value for each in {@code results}. */
    int[] compute(List<@Nullable Object[]> rows, @Nullable Object[] results) {
        List<Ordering.Placed> sorted = ordering.place(rows);
        int partitionKeys = window.partition().size();
        for (int start = 0; start < sorted.size(); ) {
            List<Ordering.Placed> placed = sorted.subList(start, afterTies(sorted, start, partitionKeys));
            List<@Nullable Object[]> partition =
                    placed.stream().map(Ordering.Placed::row).toList();
            int rank = 0;
            for (int first = 0; first < placed.size(); ) {
                int after =
                        afterTies(placed, first, partitionKeys + window.order().size());
                rank++;
                for (int i = first; i < after; i++) {
                    results[placed.get(i).origin()] = function.apply(new Place(partition, i, first, after, rank));
                }
                first = after;
            }
            start += placed.size();
        }
        return sorted.stream().mapToInt(Ordering.Placed::origin).toArray();
    }

    private int afterTies(List<Ordering.Placed> sorted, int first, int keys) {
        int after = first + 1;
        while (after < sorted.size() && ordering.compare(sorted.get(first), sorted.get(after), keys) == 0) {
            after++;
        }
        return after;
    }

    private Function<Place, @Nullable Object> function(Expr.Aggregate call) {
        return switch (call.function()) {
            case "row_number" -> place -> LocalValues.whole(place.index + 1, call.type());
            case "rank" -> place -> LocalValues.whole(place.firstPeer + 1, call.type());
            case "dense_rank" -> place -> LocalValues.whole(place.denseRank, call.type());
            case "lag", "lead" -> neighbour(call);
            default -> framed(new LocalAggregate(call, input), Objects.requireNonNullElse(window.frame(), UP_TO_PEERS));
        };
    }

    private Function<Place, @Nullable Object> neighbour(Expr.Aggregate call) {
        Declined.unless(!call.ignoreNulls(), "IGNORE NULLS");
        long offset = constant(call.args().get(1)) * (call.function().equals("lag") ? -1 : 1);
        Formula value = input.of(call.args().get(0));
        Formula absent = input.of(call.args().get(2));
        return place -> {
            // Both are computed for each row, as in DuckDB, so that what fails there fails here.
            value.of(place.partition.get(place.index));
            Object otherwise = absent.of(place.partition.get(place.index));
            long other = place.index + offset;
            return other < 0 || other >= place.partition.size()
                    ? otherwise
                    : value.of(place.partition.get((int) other));
        };
    }

    private Function<Place, @Nullable Object> framed(LocalAggregate aggregate, Frame frame) {
        long before = distance(frame.start(), frame);
        long after = distance(frame.end(), frame);
        return place -> {
            int size = place.partition.size();
            int from = (int) Math.max(0, Math.min(size, before + (frame.rows() ? place.index : place.firstPeer)));
            int to = (int) Math.max(from, Math.min(size, after + (frame.rows() ? place.index + 1 : place.afterPeers)));
            input.spendOn(to - from);
            // A row that is in no frame fails in Spark all the same.
            aggregate.check(place.partition.get(place.index));
            return aggregate.of(place.partition.subList(from, to));
        };
    }

    /** In rows from the current one, or from its peers. */
    private static long distance(Frame.Bound bound, Frame frame) {
        Expr given = bound.distance();
        Declined.unless(given == null || frame.rows(), "a frame by values");
        long rows = given == null ? Integer.MAX_VALUE : Math.abs(constant(given));
        return bound.side() == Frame.Side.CURRENT ? 0 : bound.side() == Frame.Side.PRECEDING ? -rows : rows;
    }

    private static long constant(Expr expr) {
        if (expr instanceof Expr.Literal literal && literal.value() instanceof Number number) {
            return Math.toIntExact(number.longValue());
        }
        throw new Declined("a computed distance");
    }
}
