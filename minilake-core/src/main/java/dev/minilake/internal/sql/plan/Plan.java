package dev.minilake.internal.sql.plan;

import dev.minilake.internal.sql.plan.Expr.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A typed relational operator. An operator that passes a column through keeps its id. */
public sealed interface Plan {
    List<Column> output();

    /** An operator that passes on the columns of its one input. */
    sealed interface SameColumns extends Plan {
        Plan input();

        @Override
        default List<Column> output() {
            return input().output();
        }
    }

    /** Where the rows of a {@link Scan} come from. */
    @FunctionalInterface
    interface Source {
        /**
         * DuckDB text that can follow FROM, whose columns are those of the scan, in order.
         *
         * @param filter a condition on {@code columns} that the query applies anyway; it may be used to skip files
         */
        String sql(List<Column> columns, @Nullable Expr filter);
    }

    /** An output column and how it is computed. */
    record Computed(Column column, Expr expr) {}

    record Scan(Source source, List<Column> output) implements Plan {}

    /** A DuckDB table function, such as {@code range}. */
    record TableFunction(String name, List<Expr> args, List<Column> output) implements Plan {}

    /** The input of a SELECT without FROM. */
    record OneRow() implements Plan {
        @Override
        public List<Column> output() {
            return List.of();
        }
    }

    /** Rows, possibly none, whose cells have the types of {@code output}. */
    record Values(List<List<Expr>> rows, List<Column> output) implements Plan {}

    record Project(Plan input, List<Computed> columns) implements Plan {
        @Override
        public List<Column> output() {
            return columns.stream().map(Computed::column).toList();
        }
    }

    record Filter(Plan input, Expr condition) implements SameColumns {}

    record Sort(Plan input, List<SortKey> keys) implements SameColumns {}

    record Limit(Plan input, @Nullable Long limit, long offset) implements SameColumns {}

    record Distinct(Plan input) implements SameColumns {}

    enum JoinKind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI
    }

    /** The right side of a lateral join reads columns of the left. */
    record Join(
            JoinKind kind, Plan left, Plan right, @Nullable Expr condition, boolean lateral) implements Plan {
        @Override
        public List<Column> output() {
            List<Column> all = new ArrayList<>(left.output());
            if (kind != JoinKind.SEMI && kind != JoinKind.ANTI) {
                all.addAll(right.output());
            }
            return all;
        }
    }

    /** Groups by {@code keys}, or by each of {@code sets} of them where there are any. */
    record Grouping(Plan input, List<Column> keys, List<List<Column>> sets, List<Computed> aggregates) implements Plan {
        @Override
        public List<Column> output() {
            List<Column> all = new ArrayList<>(keys);
            aggregates.forEach(aggregate -> all.add(aggregate.column()));
            return all;
        }
    }

    /** {@code operator} is UNION, INTERSECT or EXCEPT, with or without ALL. Inputs have the types of the output. */
    record SetOperation(String operator, List<Plan> inputs, List<Column> output) implements Plan {}

    /** A named query, read by scans of {@code name}. A recursive one is a {@link SetOperation}. */
    record Definition(String name, Plan plan, boolean recursive) {}

    record With(List<Definition> definitions, Plan input) implements SameColumns {}

    /** {@code input} with more columns. */
    static Plan extend(Plan input, List<Computed> added) {
        if (added.isEmpty()) {
            return input;
        }
        List<Computed> all = new ArrayList<>();
        input.output().forEach(column -> all.add(new Computed(column, column)));
        all.addAll(added);
        return new Project(input, all);
    }

    /** {@code input} with only these of its columns, which are all different. */
    static Plan select(Plan input, List<Column> columns) {
        return input.output().equals(columns)
                ? input
                : new Project(
                        input,
                        columns.stream()
                                .map(column -> new Computed(column, column))
                                .toList());
    }
}
