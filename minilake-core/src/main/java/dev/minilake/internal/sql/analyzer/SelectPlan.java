package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The plan of one SELECT while it is built. Columns are defined first and computed when something needs them, so that
 * an alias is computed once however often it is read, and a window only after HAVING.
 */
final class SelectPlan {
    private static final int MOST_INLINED = 10_000;

    private final Surroundings context;
    private final Map<Expr.Column, Expr> pending = new LinkedHashMap<>();
    // For each defined column, the longest chain of aliases that it is built on.
    private final Map<Expr.Column, Integer> depths = new HashMap<>();
    private final Map<Expression, Argument> subqueries = new HashMap<>();
    private final TimeWindowColumns timeWindows;
    private Plan plan;

    SelectPlan(Surroundings context, Plan input) {
        this.context = context;
        this.plan = input;
        this.timeWindows = new TimeWindowColumns(context, this);
    }

    /** The columns that an expression reads, those of its subqueries included. */
    static Set<Expr.Column> columnsIn(Expr expr) {
        Set<Expr.Column> columns = new LinkedHashSet<>();
        expr.contains(part -> {
            if (part instanceof Expr.Column column) {
                columns.add(column);
            } else if (part instanceof Expr.Subquery subquery) {
                columns.addAll(subquery.outer());
            }
            return false;
        });
        return columns;
    }

    Plan plan() {
        return plan;
    }

    TimeWindowColumns timeWindows() {
        return timeWindows;
    }

    /** A subquery that is written twice is analyzed once, so that GROUP BY can match the select list. */
    Argument subquery(Expression syntax, Supplier<Argument> analyze) {
        Argument known = subqueries.get(syntax);
        if (known == null) {
            known = analyze.get();
            subqueries.put(syntax, known);
        }
        return known;
    }

    void then(UnaryOperator<Plan> operator) {
        plan = operator.apply(plan);
    }

    Expr.Column define(Expr expr) {
        Expr.Column column = context.computed(expr).column();
        int depth = 1;
        for (Expr.Column read : columnsIn(expr)) {
            depth = Math.max(depth, 1 + depths.getOrDefault(read, 0));
        }
        if (depth > Analysis.MAX_DEPTH) {
            throw Analysis.tooDeep();
        }
        depths.put(column, depth);
        pending.put(column, expr);
        return column;
    }

    /** As {@link #define}, for what Spark computes only in the sort or generator that reads it. */
    Expr.Column defineForOperator(Expr expr) {
        return context.analysis().local.defer(define(expr));
    }

    /** As {@link #defineForOperator}, for the key of a sort. */
    Expr.Column defineKey(Expr key) {
        return LocalChain.mayFail(key)
                ? context.analysis().local.addFallibleKey(defineForOperator(key.withNullable(true)))
                : defineForOperator(key);
    }

    /** No row moves in a shuffle, but its keys may fail. Gives a column for each that may, for {@link #shuffled}. */
    List<Expr.Column> defineShuffle(List<Expr> keys) {
        // With random() in it, DuckDB neither folds the column nor computes it before an earlier filter or join.
        return keys.stream()
                .filter(LocalChain::mayFail)
                .map(key -> defineKey(Exprs.exact(DataType.BOOLEAN, "hash($1, random()) IS NOT NULL", key)))
                .toList();
    }

    /** The same rows, for each of which the columns of {@link #defineShuffle} are computed. */
    static Plan shuffled(Plan rows, List<Expr.Column> keys) {
        return keys.isEmpty()
                ? rows
                : new Plan.Filter(
                        rows,
                        Exprs.and(keys.stream()
                                .map(key -> Exprs.coalesce(List.of(key, Exprs.TRUE)))
                                .toList()));
    }

    /** Computes the keys of a shuffle that may fail. */
    void shuffle(List<Expr> keys) {
        List<Expr.Column> fallible = defineShuffle(keys);
        separateWindows();
        computeInputsOf(fallible);
        plan = shuffled(plan, fallible);
    }

    Collection<Expr> definitions() {
        return pending.values();
    }

    void redefineAll(UnaryOperator<Expr> change) {
        pending.replaceAll((column, expr) -> change.apply(expr));
    }

    /** The expression with each defined column replaced by its definition. */
    Expr inline(Expr expr) {
        return inline(expr, pending);
    }

    /** As {@link #inline}, with the definitions as they are now. */
    UnaryOperator<Expr> inliner() {
        Map<Expr.Column, Expr> definitions = new HashMap<>(pending);
        return expr -> inline(expr, definitions);
    }

    private static Expr inline(Expr expr, Map<Expr.Column, Expr> definitions) {
        return inline(expr, definitions, new AtomicInteger());
    }

    private static Expr inline(Expr expr, Map<Expr.Column, Expr> definitions, AtomicInteger inlined) {
        return expr.rewrite(part -> {
            Expr definition = part instanceof Expr.Column column ? definitions.get(column) : null;
            if (definition != null && inlined.incrementAndGet() > MOST_INLINED) {
                throw SqlError.of(
                        "FAILED_TO_PARSE_TOO_COMPLEX",
                        "A grouping key or a HAVING condition uses aliases too often; the limit is %d times.",
                        MOST_INLINED);
            }
            return definition == null ? null : inline(definition, definitions, inlined);
        });
    }

    void computeWindows() {
        computeInputsOf(pending.keySet().stream()
                .filter(column -> pending.get(column) instanceof Expr.Window)
                .toList());
    }

    /** Gives each window a column of its own, since DuckDB takes none inside a lambda or another window. */
    void separateWindows() {
        Map<Expr, Expr> separated = new HashMap<>();
        for (Map.Entry<Expr.Column, Expr> entry : new LinkedHashMap<>(pending).entrySet()) {
            pending.put(entry.getKey(), separate(entry.getValue(), separated));
        }
    }

    private Expr separate(Expr expr, Map<Expr, Expr> separated) {
        return expr.rewrite(part -> {
            if (!(part instanceof Expr.Window window)) {
                return null;
            }
            Expr own = window.mapChildren(child -> {
                Expr inner = separate(child, separated);
                // DuckDB does not partition by what may fail or differ between calls.
                boolean first =
                        window.partition().contains(child) && (Exprs.mayFail(inner) || !Exprs.isDeterministic(inner));
                return first ? separated.computeIfAbsent(inner, this::define) : inner;
            });
            return separated.computeIfAbsent(own, this::define);
        });
    }

    /** Makes the plan produce the defined columns that the expressions read. */
    void computeInputsOf(Collection<? extends Expr> exprs) {
        Set<Expr.Column> needed = new LinkedHashSet<>();
        exprs.forEach(expr -> needed.addAll(columnsIn(expr)));
        needed.removeIf(column -> !pending.containsKey(column));
        if (!needed.isEmpty()) {
            List<Plan.Computed> computed = take(List.copyOf(needed));
            plan = Plan.extend(
                    plan,
                    computed.stream()
                            .filter(item -> !item.expr().equals(item.column()))
                            .toList());
        }
    }

    void filter(Expr condition) {
        computeInputsOf(List.of(condition));
        plan = new Plan.Filter(plan, condition);
    }

    /** The plan with just these columns. */
    Plan finish(List<Expr.Column> columns) {
        List<Plan.Computed> computed = take(columns);
        return new Plan.Project(plan, computed);
    }

    private List<Plan.Computed> take(List<Expr.Column> columns) {
        computeInputsOf(
                columns.stream().map(pending::get).filter(Objects::nonNull).toList());
        return columns.stream()
                .map(column -> {
                    Expr definition = Objects.requireNonNullElse(pending.remove(column), column);
                    // A grouping set may have made it nullable since it was defined.
                    return new Plan.Computed(definition.nullable() ? column.orNull() : column, definition);
                })
                .toList();
    }
}
