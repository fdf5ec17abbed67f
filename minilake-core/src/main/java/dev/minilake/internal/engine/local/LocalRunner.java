package dev.minilake.internal.engine.local;

import dev.minilake.internal.base.value.StoppableText;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.plan.Args;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.UsedColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs a plan over a few rows in Java, in a fraction of the time that DuckDB takes to plan it. It gives DuckDB's answer
 * or none: whatever is large, unknown or failing is declined, and so every error is DuckDB's.
 */
public final class LocalRunner {
    private static final int DEEPEST = 100;

    private final Plan query;
    private final Budget budget;
    private final Map<String, List<@Nullable Object[]>> definitions = new HashMap<>();
    private @Nullable UsedColumns used;
    private @Nullable List<@Nullable Object[]> answer;
    private int depth;
    private int joins;

    private LocalRunner(Plan query, Budget budget) {
        this.query = query;
        this.budget = budget;
    }

    /** All rows of the query; empty if it is for DuckDB to run. */
    public static Optional<List<@Nullable Object[]>> rows(Plan query, BooleanSupplier cancelled) {
        LocalRunner runner = new LocalRunner(query, new Budget(cancelled));
        try {
            StoppableText.watching(cancelled, () -> runner.answer = runner.copied(runner.run(query)));
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            LoggerFactory.getLogger(LocalRunner.class).debug("DuckDB runs the query, because of {}", e.toString());
            return Optional.empty();
        }
        return Optional.ofNullable(runner.answer);
    }

    /** The rows may be a table's own. */
    private List<@Nullable Object[]> copied(List<@Nullable Object[]> rows) {
        List<Expr.Column> columns = query.output();
        List<@Nullable Object[]> copies = new ArrayList<>(rows.size());
        for (@Nullable Object[] row : rows) {
            @Nullable Object[] copy = new Object[row.length];
            for (int i = 0; i < copy.length; i++) {
                budget.spend(Values.size(row[i]));
                copy[i] = LocalValues.stored(row[i], columns.get(i).type());
            }
            copies.add(copy);
        }
        return copies;
    }

    private List<@Nullable Object[]> run(Plan plan) {
        Declined.unless(++depth <= DEEPEST, "depth");
        List<@Nullable Object[]> rows = plan instanceof Plan.Unary unary ? unary(unary) : other(plan);
        depth--;
        return rows;
    }

    // Each operator makes its formulas before it runs its input, so that little is done before a plan is declined.
    private List<@Nullable Object[]> unary(Plan.Unary plan) {
        if (plan instanceof Plan.Project project) {
            return project(project);
        } else if (plan instanceof Plan.Filter filter) {
            return filter(filter);
        } else if (plan instanceof Plan.Grouping grouping) {
            return group(grouping);
        } else if (plan instanceof Plan.Sort sort) {
            Formulas input = over(sort.input().output());
            Ordering ordering = new Ordering(sort.keys(), input);
            return ordering.sort(read(sort.input(), input));
        } else if (plan instanceof Plan.Limit limit) {
            List<@Nullable Object[]> rows = run(limit.input());
            int from = (int) Math.min(limit.offset(), rows.size());
            return rows.subList(
                    from,
                    from
                            + (int) Math.min(
                                    Objects.requireNonNullElse(limit.limit(), Long.MAX_VALUE), rows.size() - from));
        } else if (plan instanceof Plan.With with) {
            for (Plan.Definition definition : with.definitions()) {
                Declined.unless(!definition.recursive(), "recursion");
                definitions.put(definition.name(), run(definition.plan()));
            }
            return run(with.input());
        }
        plan.output().forEach(column -> LocalValues.requireOrdered(column.type()));
        return LocalSets.distinct(run(((Plan.Distinct) plan).input()));
    }

    private List<@Nullable Object[]> other(Plan plan) {
        List<@Nullable Object[]> rows;
        if (plan instanceof Plan.Scan scan) {
            rows = scan.source()
                    .localRows(scan.output(), position -> isUsed(scan.output().get(position)))
                    .orElseThrow(() -> new Declined("rows that only DuckDB has"));
        } else if (plan instanceof Plan.Values values) {
            rows = values(values);
        } else if (plan instanceof Plan.Join join) {
            rows = join(join);
        } else if (plan instanceof Plan.SetOperation operation) {
            // Spark makes a join of INTERSECT and of EXCEPT.
            joins += operation.operator() == Plan.SetOperator.UNION ? 0 : 1;
            rows = LocalSets.of(operation, this::run);
        } else if (plan instanceof Plan.Reference reference) {
            rows = Objects.requireNonNull(definitions.get(reference.name()));
        } else if (plan instanceof Plan.TableFunction call) {
            rows = range(call);
        } else {
            Declined.unless(plan instanceof Plan.OneRow, "an operator of its kind");
            rows = List.<@Nullable Object[]>of(new Object[0]);
        }
        budget.spend((long) rows.size() * (1 + plan.output().size()));
        return rows;
    }

    private Formulas over(List<Expr.Column> input) {
        return new Formulas(input, this::run, budget);
    }

    private List<@Nullable Object[]> read(Plan input, Formulas formulas) {
        List<@Nullable Object[]> rows = run(input);
        formulas.spendOn(rows.size());
        return rows;
    }

    private boolean isUsed(Expr.Column column) {
        used = used == null ? new UsedColumns(query) : used;
        return used.contains(column);
    }

    private List<@Nullable Object[]> values(Plan.Values values) {
        budget.spend((long) values.rows().size() * values.output().size());
        Formulas constants = over(List.of());
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (List<Expr> cells : values.rows()) {
            rows.add(Formula.all(constants.of(cells), new Object[0]));
        }
        return rows;
    }

    private List<@Nullable Object[]> range(Plan.TableFunction call) {
        Declined.unless(call.name().equals("range"), call.name());
        Args args = new Args(Formula.all(over(List.of()).of(call.args()), new Object[0]));
        long start = args.size() > 1 ? args.longAt(0) : 0;
        long span = Math.subtractExact(args.longAt(args.size() > 1 ? 1 : 0), start);
        long step = args.size() > 2 ? args.longAt(2) : 1;
        long count = Math.max(0, Math.negateExact(Math.floorDiv(Math.negateExact(span), step)));
        budget.spend(count);
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (long i = 0; i < count; i++) {
            rows.add(new Object[] {start + i * step});
        }
        return rows;
    }

    private List<@Nullable Object[]> project(Plan.Project project) {
        Formulas input = over(project.input().output());
        LocalProjection projection = new LocalProjection(project.columns(), input);
        return projection.of(read(project.input(), input));
    }

    private List<@Nullable Object[]> filter(Plan.Filter filter) {
        Formulas input = over(filter.input().output());
        Formula condition = input.of(filter.condition());
        int joinsBefore = joins;
        List<@Nullable Object[]> rows = new ArrayList<>(read(filter.input(), input));
        // Spark tests it before the join, where rows without a partner may fail it.
        Declined.unless(joins == joinsBefore || !Exprs.mayFail(filter.condition()), "a test that may fail");
        rows.removeIf(row -> !condition.holdsFor(row));
        return rows;
    }

    private List<@Nullable Object[]> group(Plan.Grouping grouping) {
        Declined.unless(grouping.sets().isEmpty(), "grouping sets");
        Formulas input = over(grouping.input().output());
        Formula[] keys = input.keys(grouping.keys());
        List<LocalAggregate> aggregates = new ArrayList<>();
        grouping.aggregates().forEach(item -> aggregates.add(new LocalAggregate((Expr.Aggregate) item.expr(), input)));
        Map<List<@Nullable Object>, List<@Nullable Object[]>> groups = new LinkedHashMap<>();
        if (keys.length == 0) {
            groups.put(List.of(), new ArrayList<>());
        }
        for (@Nullable Object[] row : read(grouping.input(), input)) {
            groups.computeIfAbsent(LocalValues.key(Formula.all(keys, row)), key -> new ArrayList<>())
                    .add(row);
        }
        List<@Nullable Object[]> rows = new ArrayList<>();
        for (List<@Nullable Object[]> group : groups.values()) {
            @Nullable Object[] row = new Object[keys.length + aggregates.size()];
            for (int i = 0; i < row.length; i++) {
                row[i] = i < keys.length
                        ? keys[i].of(group.get(0))
                        : aggregates.get(i - keys.length).of(group);
            }
            rows.add(row);
        }
        return rows;
    }

    private List<@Nullable Object[]> join(Plan.Join join) {
        Declined.unless(!join.lateral(), "a lateral join");
        joins++;
        List<Expr.Column> both = new ArrayList<>(join.left().output());
        both.addAll(join.right().output());
        Formulas input = over(both);
        Formula condition = input.of(Objects.requireNonNullElse(join.condition(), Exprs.TRUE));
        List<@Nullable Object[]> left = run(join.left());
        List<@Nullable Object[]> right = run(join.right());
        input.spendOn((1L + left.size()) * (1L + right.size()));
        return new LocalJoin(join, condition, budget).of(left, right);
    }
}
