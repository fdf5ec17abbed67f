package dev.minilake.internal.sql.ast;

import dev.minilake.internal.base.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A step of a DataFrame. Unlike a subquery, it leaves its input's columns their identity and their qualifiers. */
public sealed interface FrameStep extends Relation {
    @Override
    default Position position() {
        return Position.NONE;
    }

    /** The frame that a client knows by this id, through which it can name the frame's columns later on. */
    record Tagged(Relation input, long frame) implements FrameStep {}

    /** {@code spark.sql}. */
    record Queried(Query query) implements FrameStep {}

    /** {@code select}, or with {@code groupBy} an aggregation, whose keys are among the items. */
    record Selected(Relation input, List<Expression> items, QueryBody.@Nullable GroupBy groupBy) implements FrameStep {}

    /** {@code withColumns}: each replaces the columns of its name, or else is appended. */
    record Extended(Relation input, List<Expression.Alias> columns) implements FrameStep {}

    /** {@code drop}. What names no column is passed over. */
    record Dropped(Relation input, List<Expression> columns, List<String> names) implements FrameStep {}

    /** The condition may read columns that earlier steps have left out, and so may the keys of {@link Sorted}. */
    record Filtered(Relation input, Expression condition) implements FrameStep {}

    /** A sort that is not global leaves the rows in their partitions. */
    record Sorted(Relation input, List<SortItem> keys, boolean global) implements FrameStep {
        public Sorted(Relation input, List<SortItem> keys) {
            this(input, keys, true);
        }
    }

    record Sliced(
            Relation input,
            @Nullable Expression limit,
            @Nullable Expression offset) implements FrameStep {}

    /** Says which of Spark's partitions each row is in from here on. With null, there is one. */
    record Repartitioned(Relation input, @Nullable Expression partition) implements FrameStep {}

    /** The same rows, for which the keys of a shuffle are computed. */
    record Shuffled(Relation input, List<Expression> keys) implements FrameStep {}

    /** The same rows, for which a hint is checked. */
    record Hinted(Relation input, Hint hint) implements FrameStep {}

    /** The first row for each value of the named columns, or with none of all columns. */
    record Deduplicated(Relation input, List<String> keys) implements FrameStep {}

    /** A pivot that names its keys, where SQL's groups by all the columns that it does not read. */
    record Pivoted(Relation.Pivot pivot, List<Expression> keys) implements FrameStep {}

    /** The right side of a join, which may read the columns of the left. */
    record Lateral(Relation input) implements FrameStep {}

    /** A set operation by position. The result's columns count as those of the first input. */
    record Combined(QueryBody.SetOperator operator, boolean all, List<Relation> inputs) implements FrameStep {}

    /** A step that holds more than syntax. The analyzer declares them. */
    non-sealed interface Supplied extends FrameStep {}
}
