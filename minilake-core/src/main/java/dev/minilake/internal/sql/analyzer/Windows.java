package dev.minilake.internal.sql.analyzer;

import static dev.minilake.sql.DataType.INT;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Intervals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.sql.ast.Window;
import dev.minilake.internal.sql.ast.Window.Bound;
import dev.minilake.internal.sql.ast.Window.BoundKind;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Frame;
import dev.minilake.internal.sql.plan.SortKey;
import dev.minilake.internal.sql.types.Keys;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Kind;
import java.time.Duration;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Applies an OVER clause to a function. */
final class Windows {
    private static final Set<String> WHOLE_PARTITION_ONLY = Set.of("median", "percentile_cont", "percentile_disc");

    private final Expressions expressions;
    private final Surroundings context;
    private final Window window;
    private final List<SortKey> order = new ArrayList<>();

    Windows(Expressions expressions, Window written) {
        this.expressions = expressions;
        this.context = expressions.context();
        this.window = complete(written, expressions.names().windows(), 0);
    }

    private static Window complete(Window window, Map<String, Window> defined, int depth) {
        String name = window.base();
        if (name == null) {
            return window;
        }
        Window named = defined.get(name.toLowerCase(Locale.ROOT));
        if (named == null || depth > defined.size()) {
            throw SqlError.of(
                    "MISSING_WINDOW_SPECIFICATION",
                    "Window specification is not defined in the WINDOW clause for %s.",
                    SqlError.quote(name));
        }
        return complete(named, defined, depth + 1);
    }

    static String text(Argument key, SortItem item) {
        return key.text()
                + (item.ascending() ? " ASC" : " DESC")
                + (item.nullsFirst() ? " NULLS FIRST" : " NULLS LAST");
    }

    /** The key in the form that DuckDB sorts as Spark does. */
    static SortKey sortKey(Argument key, SortItem item) {
        if (!Types.isOrderable(key.type())) {
            throw SqlError.of(
                            "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE",
                            "Cannot sort by \"%s\", of the type \"%s\".",
                            key.text(),
                            key.type())
                    .at(item.expression().position());
        }
        return new SortKey(Keys.ordering(key.expr()), item.ascending(), item.nullsFirst());
    }

    /** {@code ordered} is for the functions that exist only over a window, and need its order. */
    Argument apply(Argument function, String name, boolean ordered) {
        List<Argument> partition = window.partitionBy().stream()
                .map(expressions::resolve)
                .map(this::key)
                .toList();
        StringJoiner text = new StringJoiner(" ", " OVER (", ")");
        if (!partition.isEmpty()) {
            text.add(partition.stream().map(Argument::text).collect(Collectors.joining(", ", "PARTITION BY ", "")));
        }
        StringJoiner orderText = new StringJoiner(", ", "ORDER BY ", "");
        for (SortItem item : window.orderBy()) {
            Argument key = key(expressions.resolve(item.expression()));
            order.add(sortKey(key, item));
            orderText.add(text(key, item));
        }
        if (!order.isEmpty()) {
            text.add(orderText.toString());
        } else if (ordered) {
            throw SqlError.of(
                    "WINDOW_FUNCTION_FRAME_NOT_ORDERED",
                    "Window function %s requires the window to be ordered. Add ORDER BY.",
                    name);
        }
        Window.Frame written = window.frame();
        boolean bounded = written != null
                && (written.start().kind() != BoundKind.UNBOUNDED_PRECEDING
                        || written.end().kind() != BoundKind.UNBOUNDED_FOLLOWING);
        if (WHOLE_PARTITION_ONLY.contains(name) && (bounded || !order.isEmpty())) {
            throw SqlError.of(
                    "INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC",
                    "Cannot specify ORDER BY or a window frame for \"%s\".",
                    function.text());
        }
        String fixed = ordered ? fixedFrame(name, function) : null;
        Frame frame = written == null ? null : frame(written);
        String shown = written != null
                ? frameText(written)
                : fixed != null
                        ? fixed
                        : order.isEmpty()
                                ? "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
                                : "RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";
        if (fixed != null && !fixed.equals(shown)) {
            throw SqlError.of(
                    "WINDOW_FUNCTION_AND_FRAME_MISMATCH",
                    "The function %s cannot be used with the frame %s.",
                    name,
                    shown);
        }
        if (name.startsWith("grouping")) {
            throw SqlError.of(
                    "UNSUPPORTED_EXPR_FOR_WINDOW", "%s is not supported as a window function.", function.text());
        }
        List<Expr> keys =
                partition.stream().map(key -> Aggregation.groupable(key)).toList();
        Expr result = function.expr()
                .rewrite(part -> part instanceof Expr.Aggregate aggregate
                        ? new Expr.Window(aggregate, keys, order, frame)
                        : null);
        return new Argument(result, function.text() + text.add(shown));
    }

    private Argument key(Argument written) {
        if (written.expr() instanceof Expr.Column) {
            Correlations.refuseOuter(context, written.expr(), "a window");
        }
        return expressions.beforeWindow(written);
    }

    /** The one frame that Spark allows for the function, if it has one. */
    private static @Nullable String fixedFrame(String name, Argument function) {
        if (name.equals("lag") || name.equals("lead")) {
            Expr offset = function.expr().find(Expr.Aggregate.class).args().get(1);
            long rows =
                    offset instanceof Expr.Literal literal && literal.value() instanceof Number n ? n.longValue() : 0;
            String bound = (name.equals("lag") ? -rows : rows) + " FOLLOWING";
            return "ROWS BETWEEN " + bound + " AND " + bound;
        }
        return name.equals("nth_value")
                ? null
                : (name.equals("cume_dist") ? "RANGE" : "ROWS") + " BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW";
    }

    private String frameText(Window.Frame frame) {
        return (frame.rows() ? "ROWS" : "RANGE") + " BETWEEN " + boundText(frame.start()) + " AND "
                + boundText(frame.end());
    }

    private String boundText(Bound bound) {
        Expression offset = bound.offset();
        return (offset == null ? "" : expressions.resolve(offset).text() + " ")
                + bound.kind().name().replace('_', ' ');
    }

    private Frame frame(Window.Frame frame) {
        if (frame.start().kind() == BoundKind.UNBOUNDED_FOLLOWING
                || frame.end().kind() == BoundKind.UNBOUNDED_PRECEDING) {
            throw mismatch("SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "The frame's end does not follow its start.");
        }
        boolean whole = frame.start().kind() == BoundKind.UNBOUNDED_PRECEDING
                && frame.end().kind() == BoundKind.UNBOUNDED_FOLLOWING;
        if (!frame.rows() && order.isEmpty() && !whole) {
            throw mismatch(
                    "RANGE_FRAME_WITHOUT_ORDER",
                    "A range window frame cannot be used in an unordered window specification.");
        }
        Expr.Literal start = offset(frame.start(), frame.rows());
        Expr.Literal end = offset(frame.end(), frame.rows());
        if (start != null && end != null && signed(frame.start(), start) > signed(frame.end(), end)) {
            throw mismatch(
                    "SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON",
                    "The lower bound of a window frame must not exceed the upper bound.");
        }
        return new Frame(frame.rows(), bound(frame.start(), start), bound(frame.end(), end));
    }

    private Expr.@Nullable Literal offset(Bound bound, boolean rows) {
        Expression syntax = bound.offset();
        if (syntax == null) {
            return null;
        }
        Expr value = expressions.resolve(syntax).expr();
        DataType type = value.type();
        if (rows ? !type.equals(INT) : !Types.isNumeric(type) && !Types.isAnsiInterval(type)) {
            throw mismatch(
                    "SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE",
                    "The bound of a frame cannot have the type \"" + type + "\".");
        }
        Expr.Literal offset = context.constant(rows ? value : rangeOffset(value));
        if (offset == null || offset.value() == null) {
            throw mismatch(
                    "SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE",
                    "The bound of a frame must be a constant that is not NULL.");
        }
        return offset;
    }

    private Expr rangeOffset(Expr value) {
        if (order.size() > 1) {
            throw mismatch(
                    "RANGE_FRAME_MULTI_ORDER",
                    "A range window frame with value boundaries needs exactly one ORDER BY expression.");
        }
        DataType key = order.get(0).expr().type();
        DataType type = value.type();
        if (Types.isNumeric(type) && Types.isNumeric(key)) {
            return context.cast(value, key);
        } else if (key.kind() == Kind.DATE && type.equals(INT)) {
            return value;
        }
        boolean wholeDays = type.kind() == Kind.YEAR_MONTH_INTERVAL
                || (Types.isAnsiInterval(type) && type.endUnit() == DataType.IntervalUnit.DAY);
        if (Types.isAnsiInterval(type)
                && (Types.isTimestamp(key) || key.kind() == type.kind() || (key.kind() == Kind.DATE && wholeDays))) {
            return value;
        }
        throw mismatch(
                "RANGE_FRAME_INVALID_TYPE",
                "A window ordered by \"" + key + "\" cannot have a range of \"" + type + "\".");
    }

    private static double signed(Bound bound, Expr.Literal offset) {
        Object value = Objects.requireNonNull(offset.value());
        double size = value instanceof Number number
                ? number.doubleValue()
                : value instanceof Period period
                        ? (double) period.toTotalMonths()
                        : (double) Intervals.micros((Duration) value);
        return bound.kind() == BoundKind.PRECEDING ? -size : size;
    }

    private Frame.Bound bound(Bound bound, Expr.@Nullable Literal offset) {
        if (offset != null && signed(bound, offset) == 0) {
            // DuckDB takes no frame from 0 FOLLOWING to the current row.
            return new Frame.Bound(Frame.Side.CURRENT, null);
        } else if (offset != null) {
            boolean before = signed(bound, offset) < 0;
            return new Frame.Bound(before ? Frame.Side.PRECEDING : Frame.Side.FOLLOWING, distance(bound, offset));
        }
        Frame.Side side = switch (bound.kind()) {
            case UNBOUNDED_PRECEDING -> Frame.Side.PRECEDING;
            case UNBOUNDED_FOLLOWING -> Frame.Side.FOLLOWING;
            default -> Frame.Side.CURRENT;
        };
        return new Frame.Bound(side, null);
    }

    /** Outside UTC a day or a month has another length from row to row. */
    private Expr distance(Bound bound, Expr.Literal offset) {
        if (!Types.isAnsiInterval(offset.type())
                || order.get(0).expr().type().kind() != Kind.TIMESTAMP
                || context.environment().zone().normalized().equals(ZoneOffset.UTC)) {
            return offset;
        }
        SortKey key = order.get(0);
        Expr edge = context.invoke(
                (bound.kind() == BoundKind.PRECEDING) == key.ascending() ? "-" : "+", key.expr(), offset);
        return Exprs.sql(Intervals.DAY_TO_SECOND, "coalesce(epoch_us($1) - epoch_us($2), 0)", edge, key.expr());
    }

    private static SqlError mismatch(String subclass, String message) {
        return SqlError.of("DATATYPE_MISMATCH." + subclass, "%s", message);
    }
}
