package dev.minilake.internal.statement.context;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.engine.Operation;
import dev.minilake.internal.engine.duckdb.DuckRows;
import dev.minilake.internal.sql.analyzer.Analyzer;
import dev.minilake.internal.sql.analyzer.LocalChain;
import dev.minilake.internal.sql.analyzer.LocalChain.Compute;
import dev.minilake.internal.sql.analyzer.LocalChain.Keep;
import dev.minilake.internal.sql.analyzer.LocalChain.Step;
import dev.minilake.internal.sql.analyzer.LocalChain.Take;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Computes a {@link LocalChain} only to fail where Spark does. The query then runs as it would have. */
public final class LocalChecks {
    private static final String FAILED_CELL = "INVALID_INLINE_TABLE.FAILED_SQL_EXPRESSION_EVALUATION";
    private static final int MOST_STEPS_EXPLAINED = 100;
    private static final int MOST_ROWS_SEARCHED = 1 << 24;

    private final Operation operation;

    LocalChecks(Operation operation) {
        this.operation = operation;
    }

    /** Fails on a cell of VALUES, for a query that is only analyzed. */
    public static void computeValues(StatementContext context, Analyzer analyzer) {
        analyzer.fallibleValues().forEach(new LocalChecks(context.operation())::compute);
    }

    void check(LocalChain chain) {
        if (!chain.isComputedAnyway()) {
            compute(chain);
        } else if (chain.steps().size() <= MOST_STEPS_EXPLAINED) {
            // The query fails by itself, though perhaps at another expression than the one that Spark comes to first.
            operation.explainFailures(error -> isOfData(error) && !operation.hasJoined() && !operation.isCancelled()
                    ? failure(chain)
                            .filter(first ->
                                    isOfData(first) && !first.errorClass().equals(error.errorClass()))
                    : Optional.empty());
        }
    }

    void compute(LocalChain chain) {
        failure(chain).ifPresent(error -> {
            throw error;
        });
    }

    private static boolean isOfData(SqlError error) {
        return error.is(FAILED_CELL)
                || SqlError.stateOf(error.errorClass().orElse("")).matches("(22|23|P0).*");
    }

    /** What is beyond MiniLake is no reason to fail a query that does not need it. */
    private Optional<SqlError> failure(LocalChain chain) {
        try {
            run(chain);
            return Optional.empty();
        } catch (SqlError e) {
            return e.is("FAILED_TO_PARSE_TOO_COMPLEX") || e.is("UNSUPPORTED_FEATURE.MINILAKE")
                    ? Optional.empty()
                    : Optional.of(e);
        }
    }

    /** Rows are set down before each step that drops some, so that no optimizer can move it. */
    private void run(LocalChain chain) {
        List<Step> steps = chain.steps();
        Map<Expr, Integer> lastRead = lastReads(steps);
        Plan rows = chain.cellsMayFail() ? cells(chain.source()) : chain.source();
        for (int from = 0, to = 0; from < steps.size(); from = to) {
            boolean mayFail = false;
            while (to < steps.size() && (!mayFail || steps.get(to) instanceof Compute)) {
                mayFail |= !fallible(steps.get(to++)).isEmpty();
            }
            int end = to;
            try {
                Plan stage = LocalChain.plan(
                        rows, steps.subList(from, to), column -> lastRead.getOrDefault(column, -1) >= end);
                if (to == steps.size()) {
                    discard(stage);
                } else {
                    rows = computed(stage);
                }
            } catch (SqlError e) {
                throw isOfData(e) && !operation.hasJoined()
                        ? first(rows, steps.subList(from, to)).orElse(e)
                        : e;
            }
        }
    }

    private static Map<Expr, Integer> lastReads(List<Step> steps) {
        Map<Expr, Integer> last = new HashMap<>();
        for (int i = 0; i < steps.size(); i++) {
            int position = i;
            if (steps.get(i) instanceof Keep keep) {
                last.put(keep.test(), i);
            } else if (steps.get(i) instanceof Compute compute) {
                compute.columns()
                        .forEach(item -> item.expr().contains(part -> {
                            if (part instanceof Expr.Column) {
                                last.put(part, position);
                            }
                            return false;
                        }));
            }
        }
        return last;
    }

    private Plan cells(Plan values) {
        try {
            return computed(values);
        } catch (SqlError e) {
            throw isOfData(e)
                    ? SqlError.of(
                            FAILED_CELL, "Failed to evaluate an expression of the inline table: %s", e.getMessage())
                    : e;
        }
    }

    /** Spark goes step by step, within a step row by row, and within a row from left to right. */
    private Optional<SqlError> first(Plan input, List<Step> steps) {
        if (steps.stream().mapToInt(step -> fallible(step).size()).sum() == 1) {
            return Optional.empty();
        }
        int failing = least(
                        steps.size(),
                        count -> error(input, steps.subList(0, count)).isPresent())
                - 1;
        List<Plan.Computed> items = fallible(steps.get(failing));
        Plan before = computed(LocalChain.plan(input, steps.subList(0, failing), column -> true));
        int rows = items.size() == 1
                ? MOST_ROWS_SEARCHED
                : least(
                        MOST_ROWS_SEARCHED,
                        count -> error(before, List.of(new Take(count), new Compute(items)))
                                .isPresent());
        return items.stream()
                .flatMap(item -> error(before, List.of(new Take(rows), new Compute(List.of(item)))).stream())
                .findFirst();
    }

    /** The least count from 1 that fails, given that {@code most} does and that it is likely to be small. */
    private static int least(int most, IntPredicate fails) {
        int low = 0;
        int high = most;
        while (high - low > 1) {
            int tried = Math.min(2 * low + 1, (low + high) / 2);
            if (fails.test(tried)) {
                high = tried;
            } else {
                low = tried;
            }
        }
        return high;
    }

    private Optional<SqlError> error(Plan input, List<Step> steps) {
        try {
            if (steps.stream().anyMatch(step -> !fallible(step).isEmpty())) {
                discard(LocalChain.plan(input, steps, column -> false));
            }
            return Optional.empty();
        } catch (SqlError e) {
            return Optional.of(e);
        }
    }

    private static List<Plan.Computed> fallible(Step step) {
        return step instanceof Compute compute
                ? compute.columns().stream()
                        .filter(item -> LocalChain.mayFail(item.expr()))
                        .toList()
                : List.of();
    }

    private void discard(Plan plan) {
        if (!plan.isDeterministic()) {
            // A query that streams is run again to learn why it failed, and rand() would then give other values.
            operation.runner().hold(plan);
        } else if (operation.runLocally(plan).isEmpty()) {
            String query = "SELECT max(hash(*COLUMNS(*))) = 0 FROM ("
                    + operation.runner().sql(plan) + ")";
            try (DuckRows rows = operation.runner().query(query, List.of(DataType.BOOLEAN))) {
                rows.next();
            }
        }
    }

    /** Runs a plan now, and gives one that reads its rows. */
    private Plan computed(Plan plan) {
        List<Expr.Column> columns = plan.output();
        Optional<List<@Nullable Object[]>> local = operation.runLocally(plan);
        if (local.isEmpty()) {
            String held = operation.runner().hold(plan);
            return new Plan.Scan((unused, filter) -> held, columns);
        }
        List<List<Expr>> cells = new ArrayList<>();
        for (@Nullable Object[] row : local.get()) {
            cells.add(IntStream.range(0, row.length)
                    .<Expr>mapToObj(i -> Exprs.literal(row[i], columns.get(i).type()))
                    .toList());
        }
        return new Plan.Values(cells, columns);
    }
}
