package dev.minilake.internal.sql.ast;

import dev.minilake.internal.base.error.Position;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What gives a query its rows. A {@link Query} here was written in parentheses. {@code TABLE t} is a SELECT. */
public sealed interface QueryBody
        permits Query, QueryBody.Select, QueryBody.SetOperation, QueryBody.Values, QueryBody.Metrics, QueryBody.Frame {
    Position position();

    /** One SELECT. Tables separated by commas are cross joins; {@code windows} is keyed by lower-case name. */
    record Select(
            boolean distinct,
            List<Expression> items,
            @Nullable Relation from,
            @Nullable Expression where,
            @Nullable GroupBy groupBy,
            @Nullable Expression having,
            Map<String, Window> windows,
            @Nullable Expression qualify,
            List<Hint> hints,
            Position position)
            implements QueryBody {
        public static Select of(List<Expression> items, @Nullable Relation from, Position position) {
            return new Select(false, items, from, null, null, null, Map.of(), null, List.of(), position);
        }

        public boolean repartitioned() {
            return hints.stream().anyMatch(Hint::isAboutPartitions);
        }
    }

    /**
     * A GROUP BY. {@code keys} holds every expression written, in order, and may repeat one. With ROLLUP, CUBE or
     * GROUPING SETS, {@code sets} holds all the sets, expanded, as indexes into the keys; otherwise it is null.
     */
    record GroupBy(
            boolean all, List<Expression> keys, @Nullable List<List<Integer>> sets, Position position) {}

    /** Two or more inputs combined from left to right with one operator. */
    record SetOperation(SetOperator operator, boolean all, boolean byName, List<QueryBody> inputs, Position position)
            implements QueryBody {}

    /** The ways to combine queries; MINUS is EXCEPT. */
    enum SetOperator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    /** What the YAML of a metric view says. */
    record Metrics(
            Relation source,
            List<Lookup> joins,
            @Nullable Expression filter,
            List<Metric> dimensions,
            List<Metric> measures,
            @Nullable String comment,
            Position position)
            implements QueryBody {}

    /** A table that is joined to a metric view's source, or to another such table. */
    record Lookup(String name, Relation source, @Nullable Expression on, List<String> using, List<Lookup> joins) {}

    /** A dimension or a measure. */
    record Metric(
            String name, Expression expression, @Nullable String comment) {}

    /** The rows of a DataFrame. */
    record Frame(Relation rows) implements QueryBody {
        @Override
        public Position position() {
            return Position.NONE;
        }
    }

    /** An inline table. */
    record Values(List<List<Expression>> rows, Position position) implements QueryBody {}
}
