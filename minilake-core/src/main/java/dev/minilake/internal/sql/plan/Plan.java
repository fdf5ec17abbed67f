package dev.minilake.internal.sql.plan;

import dev.minilake.internal.sql.plan.Expr.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A typed relational operator. An operator that passes a column through keeps its id. */
public sealed interface Plan {
    List<Column> output();

    /** The plans that this one reads, without those of its subqueries. */
    default List<Plan> inputs() {
        return List.of();
    }

    /** A copy with each of {@link #inputs} replaced. */
    default Plan mapInputs(UnaryOperator<Plan> change) {
        return this;
    }

    /** What this operator itself computes. */
    default List<Expr> expressions() {
        return List.of();
    }

    /** Whether running the plan again would give the same rows, and call no function that would notice. */
    default boolean isDeterministic() {
        return inputs().stream().allMatch(Plan::isDeterministic)
                && expressions().stream()
                        .noneMatch(expr -> expr.contains(part -> part instanceof Expr.Subquery subquery
                                ? !subquery.plan().isDeterministic()
                                : part instanceof Expr.Call call
                                        && !call.callee().deterministic()
                                        && !call.is(Operator.UNNEST)));
    }

    /** An operator with one input. */
    sealed interface Unary extends Plan {
        Plan input();

        @Override
        default List<Plan> inputs() {
            return List.of(input());
        }
    }

    /** An operator that passes on the columns of its one input. */
    sealed interface SameColumns extends Unary {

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

        /** Whether there are at least so many rows, as far as that can be told without reading any. */
        default boolean isKnownToHave(long rows) {
            return false;
        }

        /** The same rows, if Java has them at hand. Columns that are not used may be NULL. */
        default Optional<List<@Nullable Object[]>> localRows(List<Column> columns, IntPredicate isUsed) {
            return Optional.empty();
        }
    }

    /** A source whose rows depend on which of its columns the query uses, as those of CSV files do. */
    @FunctionalInterface
    interface PrunedSource extends Source {
        String sql(List<Column> columns, @Nullable Expr filter, IntPredicate isUsed);

        @Override
        default String sql(List<Column> columns, @Nullable Expr filter) {
            return sql(columns, filter, position -> true);
        }
    }

    /** A source that makes its rows from those of another plan, which it runs to the end first. */
    interface FedSource extends Source {
        Plan input();

        /** {@code whole} is the input, within the definitions that it may refer to. */
        String sql(Plan whole);

        @Override
        default String sql(List<Column> columns, @Nullable Expr filter) {
            return sql(input());
        }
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
    record Values(List<List<Expr>> rows, List<Column> output) implements Plan {
        @Override
        public List<Expr> expressions() {
            return rows.stream().flatMap(List::stream).toList();
        }
    }

    record Project(Plan input, List<Computed> columns) implements Unary {
        @Override
        public Plan mapInputs(UnaryOperator<Plan> change) {
            return new Project(change.apply(input), columns);
        }

        @Override
        public List<Expr> expressions() {
            return columns.stream().map(Computed::expr).toList();
        }

        @Override
        public List<Column> output() {
            List<Column> all = new ArrayList<>(columns.size());
            columns.forEach(item -> all.add(item.column()));
            return all;
        }
    }

    record Filter(Plan input, Expr condition) implements SameColumns {
        @Override
        public Plan mapInputs(UnaryOperator<Plan> change) {
            return new Filter(change.apply(input), condition);
        }

        @Override
        public List<Expr> expressions() {
            return List.of(condition);
        }
    }

    record Sort(Plan input, List<SortKey> keys) implements SameColumns {
        @Override
        public Plan mapInputs(UnaryOperator<Plan> change) {
            return new Sort(change.apply(input), keys);
        }

        @Override
        public List<Expr> expressions() {
            return keys.stream().map(SortKey::expr).toList();
        }
    }

    record Limit(Plan input, @Nullable Long limit, long offset) implements SameColumns {
        @Override
        public Plan mapInputs(UnaryOperator<Plan> change) {
            return new Limit(change.apply(input), limit, offset);
        }
    }

    record Distinct(Plan input) implements SameColumns {
        @Override
        public Plan mapInputs(UnaryOperator<Plan> change) {
            return new Distinct(change.apply(input));
        }
    }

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
        public List<Plan> inputs() {
            return List.of(left, right);
        }

        @Override
        public Plan mapInputs(UnaryOperator<Plan> change) {
            return new Join(kind, change.apply(left), change.apply(right), condition, lateral);
        }

        @Override
        public List<Expr> expressions() {
            return condition == null ? List.of() : List.of(condition);
        }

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
    record Grouping(Plan input, List<Column> keys, List<List<Column>> sets, List<Computed> aggregates)
            implements Unary {
        @Override
        public Plan mapInputs(UnaryOperator<Plan> change) {
            return new Grouping(change.apply(input), keys, sets, aggregates);
        }

        @Override
        public List<Expr> expressions() {
            return aggregates.stream().map(Computed::expr).toList();
        }

        @Override
        public List<Column> output() {
            List<Column> all = new ArrayList<>(keys);
            aggregates.forEach(aggregate -> all.add(aggregate.column()));
            return all;
        }
    }

    enum SetOperator {
        UNION,
        INTERSECT,
        EXCEPT
    }

    /** Inputs have the types of the output. Unless {@code all}, equal rows count as one. */
    record SetOperation(SetOperator operator, boolean all, List<Plan> inputs, List<Column> output) implements Plan {
        @Override
        public Plan mapInputs(UnaryOperator<Plan> change) {
            return new SetOperation(operator, all, inputs.stream().map(change).toList(), output);
        }
    }

    /** A named query. A recursive one is a {@link SetOperation}. */
    record Definition(String name, Plan plan, boolean recursive) {}

    /** The rows of a {@link Definition}. */
    record Reference(String name, List<Column> output) implements Plan {}

    record With(List<Definition> definitions, Plan input) implements SameColumns {
        @Override
        public List<Plan> inputs() {
            return Stream.concat(definitions.stream().map(Definition::plan), Stream.of(input))
                    .toList();
        }

        @Override
        public Plan mapInputs(UnaryOperator<Plan> change) {
            return new With(
                    definitions.stream()
                            .map(each -> new Definition(each.name(), change.apply(each.plan()), each.recursive()))
                            .toList(),
                    change.apply(input));
        }
    }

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

    /** Whether there is plainly no row and nothing to compute, as in the DataFrame of a command. */
    static boolean isEmpty(Plan plan) {
        return plan instanceof Project project
                ? project.expressions().stream().allMatch(Column.class::isInstance) && isEmpty(project.input())
                : plan instanceof Values values && values.rows().isEmpty();
    }
}
