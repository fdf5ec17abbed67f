package dev.minilake.internal.sql.analyzer;

import dev.minilake.Doc;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Frame;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.SortKey;
import dev.minilake.internal.sql.types.Keys;
import dev.minilake.sql.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code window(...)} and {@code session_window(...)} read like a column, but change the rows of their SELECT. */
final class TimeWindowColumns {
    private static final String WINDOW_MARK = "spark.timeWindow";
    private static final String SESSION_MARK = "spark.sessionWindow";

    private final Surroundings context;
    private final SelectPlan select;
    private final Map<Expr, Expr> times = new HashMap<>();
    private @Nullable Expr call;
    private Expr.@Nullable Column column;
    private @Nullable Expr session;

    TimeWindowColumns(Surroundings context, SelectPlan select) {
        this.context = context;
        this.select = select;
    }

    static boolean isWindow(String function) {
        return "window".equals(function) || "session_window".equals(function);
    }

    static boolean hasMetadata(String function) {
        return isWindow(function) || "window_time".equals(function);
    }

    /** That of the column of times, with Spark's mark on a window. An outer query's column has none. */
    static Doc metadata(Surroundings context, String function, Argument time) {
        Outer outer = context.outer();
        boolean local = outer == null || !outer.owns(time.expr());
        Doc own = local && time.expr() instanceof Expr.Column && time.metadata() != null ? time.metadata() : Doc.EMPTY;
        if (time.type().kind() == DataType.Kind.STRUCT
                && own.get(WINDOW_MARK) == null
                && own.get(SESSION_MARK) == null) {
            throw SqlError.of("_LEGACY_ERROR_TEMP_3101", "The input is not a correct window column: %s", time.text());
        }
        Doc unmarked = own.without(WINDOW_MARK, SESSION_MARK);
        return isWindow(function)
                ? unmarked.with("window".equals(function) ? WINDOW_MARK : SESSION_MARK, true)
                : unmarked;
    }

    /** The column for a call. The first one puts each row in its windows. */
    Argument column(String name, Argument written, Doc metadata) {
        Expr.Column known = column;
        if (known == null) {
            known = written.expr() instanceof Expr.Generator generator ? unnest(generator) : reserve(written.expr());
            column = known;
            call = written.expr();
            context.analysis().lineage.describe(known, metadata);
        } else if (!written.expr().equals(call)) {
            throw SqlError.of("MULTIPLE_TIME_WINDOWS", "A SELECT cannot have several different time windows.");
        }
        return new Argument(known, name, name, false, null, metadata);
    }

    /** Spark computes {@code window_time} for each row, so a SELECT that aggregates must group by it. */
    Expr beforeGrouping(Expr time) {
        return select.plan().output().containsAll(SelectPlan.columnsIn(time))
                ? times.computeIfAbsent(time, this::add)
                : time;
    }

    private Expr.Column unnest(Expr.Generator generator) {
        From windowed = Generators.apply(context, select.plan(), generator, List.of(), List.of());
        select.then(unused -> windowed.plan());
        return windowed.scope().output().get(0);
    }

    private Expr.Column reserve(Expr span) {
        session = span;
        return context.newColumn(span.withNullable(false).typing());
    }

    /** Joins the spans of rows that overlap, among those that agree in the other grouping keys. */
    void mergeSessions(List<Expr> keys) {
        Expr span = session;
        Expr.Column merged = column;
        if (span == null || merged == null) {
            return;
        }
        List<Expr> others = keys.stream()
                .filter(key -> !key.contains(merged::equals))
                .map(Keys::grouping)
                .toList();
        if (others.size() == keys.size()) {
            throw SqlError.unsupported("session_window outside GROUP BY");
        }
        Expr own = add(span);
        Expr start = Exprs.field(own, 0);
        Expr end = Exprs.field(own, 1);
        select.then(input -> new Plan.Filter(input, Exprs.compare(Operator.LESS, start, end)));
        List<SortKey> inTime = List.of(new SortKey(start, true, true));
        Frame earlier = new Frame(
                true,
                new Frame.Bound(Frame.Side.PRECEDING, null),
                new Frame.Bound(Frame.Side.PRECEDING, Exprs.literal(1)));
        Expr reached = add(latest(end, others, inTime, earlier));
        Expr opens =
                Exprs.when(Exprs.compare(Operator.LESS_OR_EQUAL, start, reached), Exprs.nullOf(start.type()), start);
        Expr first = add(latest(opens, others, inTime, null));
        Expr last = latest(end, Stream.concat(others.stream(), Stream.of(first)).toList(), List.of(), null);
        select.then(input -> Plan.extend(
                input, List.of(new Plan.Computed(merged, Exprs.struct(merged.type(), List.of(first, last))))));
    }

    private Expr add(Expr value) {
        Plan.Computed computed = context.computed(value);
        select.then(input -> Plan.extend(input, List.of(computed)));
        return computed.column();
    }

    private static Expr latest(Expr value, List<Expr> partition, List<SortKey> order, @Nullable Frame frame) {
        return new Expr.Window(
                new Expr.Aggregate("max", List.of(value), value.type(), false, false, null, List.of()),
                partition,
                order,
                frame);
    }
}
