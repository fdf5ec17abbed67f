package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.plan.Callee;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Lets;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Local rows, and the steps on them that Spark computes while it plans. Each plan of them draws its random values
 * anew from the same seeds, and so leaves those of the query alone.
 */
public final class LocalChain {
    /** One step. */
    public sealed interface Step {}

    /** Adds columns. */
    public record Compute(List<Plan.Computed> columns) implements Step {}

    /** Keeps the rows for which a column is true. */
    public record Keep(Expr.Column test) implements Step {}

    /** Keeps the first rows. */
    public record Take(long rows) implements Step {}

    private static final Set<Operator> STOP_AT_NULL = EnumSet.of(
            Operator.ADD,
            Operator.SUBTRACT,
            Operator.MULTIPLY,
            Operator.EQUAL,
            Operator.LESS,
            Operator.LESS_OR_EQUAL,
            Operator.GREATER,
            Operator.GREATER_OR_EQUAL);

    private final Plan source;
    private final List<Step> steps = new ArrayList<>();
    private final Set<Expr.Column> known;
    private final boolean cellsMayFail;
    private int failing;
    private boolean computedAnyway;
    private boolean windowed;
    private boolean correlated;
    private boolean joinedByKeys = true;

    private int lastId;

    LocalChain(Plan source, boolean computedAnyway) {
        this.source = source;
        this.known = new HashSet<>(source.output());
        this.cellsMayFail = source instanceof Plan.Values values
                && values.rows().stream().anyMatch(row -> row.stream().anyMatch(LocalChain::mayFail));
        this.computedAnyway = computedAnyway || !cellsMayFail;
    }

    public Plan source() {
        return source;
    }

    /** Whether the source is a VALUES with a cell that may fail. */
    public boolean cellsMayFail() {
        return cellsMayFail;
    }

    /** The steps up to the last that may fail. */
    public List<Step> steps() {
        return steps.subList(0, failing);
    }

    /** Whether the query itself computes, for every row, all that may fail. */
    public boolean isComputedAnyway() {
        return computedAnyway;
    }

    boolean mayFail() {
        return failing > 0 || cellsMayFail;
    }

    /** As the methods below, it gives whether the rows are still local afterwards. */
    boolean project(Plan input, List<Plan.Computed> items, boolean byTheQuery) {
        // A select list comes as its windows and then the rest. Spark computes that rest, and their operands, first.
        boolean last = windowed && items.stream().noneMatch(item -> item.expr() instanceof Expr.Window);
        List<Plan.Computed> columns = new ArrayList<>();
        for (Plan.Computed item : items) {
            if (item.expr() instanceof Expr.Window window) {
                windowed = true;
                columns.addAll(fallibleOperands(window));
            } else if (isKnown(item.expr())) {
                columns.add(item);
            } else if (readsOuter(item.expr(), input)) {
                return false;
            }
        }
        compute(columns, byTheQuery);
        return !last;
    }

    /** Spark moves the terms that read an outer query into a join, and computes the rest as if they were not there. */
    boolean filter(Plan.Filter filter, boolean byTheQuery) {
        if (isKnown(filter.condition())) {
            return keep(filter.condition(), byTheQuery);
        }

        List<Expr> rest = new ArrayList<>();
        for (Expr term : Exprs.terms(filter.condition())) {
            if (!readsOuter(term, filter.input())) {
                rest.add(term);
            } else {
                correlated = true;
                joinedByKeys &= term.is(Operator.EQUAL) || term.is(Operator.SAME);
            }
        }
        return rest.isEmpty() || keep(Exprs.and(rest), false);
    }

    /** For a join by equal keys it aggregates every group, also those that no outer row asks for. */
    void aggregate(Plan.Grouping grouping) {
        if (correlated && joinedByKeys) {
            compute(
                    grouping.expressions().stream()
                            .filter(expr -> expr instanceof Expr.Aggregate call && call.filter() == null)
                            .flatMap(call -> fallibleOperands(call).stream())
                            .toList(),
                    false);
        }
    }

    private List<Plan.Computed> fallibleOperands(Expr call) {
        return operands(call).stream()
                .filter(part -> mayFail(part) && isKnown(part))
                .map(this::named)
                .toList();
    }

    private boolean keep(Expr condition, boolean byTheQuery) {
        if (windowed || !isKnown(condition)) {
            return false;
        }
        Plan.Computed test = named(condition);
        // In a filter, DuckDB is free to test the terms in another order.
        compute(
                List.of(test),
                byTheQuery
                        && !condition.contains(
                                part -> (part.is(Operator.AND) || part.is(Operator.OR)) && mayFail(part)));
        steps.add(new Keep(test.column()));
        return true;
    }

    boolean limit(Plan.Limit limit) {
        Long rows = limit.limit();
        if (windowed || correlated || rows == null || limit.offset() > 0) {
            return false;
        }
        steps.add(new Take(rows));
        return true;
    }

    private void compute(List<Plan.Computed> columns, boolean byTheQuery) {
        if (!columns.isEmpty()) {
            columns.forEach(item -> known.add(item.column()));
            steps.add(new Compute(columns));
        }
        if (columns.stream().anyMatch(item -> mayFail(item.expr()))) {
            failing = steps.size();
            computedAnyway &= byTheQuery;
        }
    }

    /** Whether an expression over these rows also reads those of an outer query. */
    private static boolean readsOuter(Expr expr, Plan rows) {
        return expr.contains(part ->
                part instanceof Expr.Column column && rows.output().stream().noneMatch(own -> own.id() == column.id()));
    }

    private static List<Expr> operands(Expr expr) {
        return expr instanceof Expr.Window || expr instanceof Expr.Aggregate
                ? expr.children().stream()
                        .flatMap(child -> operands(child).stream())
                        .toList()
                : List.of(expr);
    }

    private boolean isKnown(Expr expr) {
        return !expr.contains(part -> part instanceof Expr.Column
                ? !known.contains(part)
                : part instanceof Expr.Window
                        || (part instanceof Expr.Call call
                                && call.callee() instanceof Callee.Java java
                                && !java.deterministic()
                                && !isDrawn(part)));
    }

    /** The analyzer's ids count up from 1, and these down from far above them. */
    private Plan.Computed named(Expr expr) {
        return new Plan.Computed(new Expr.Column(Integer.MAX_VALUE / 2 - ++lastId, expr.typing()), expr);
    }

    /** Wider than {@link Exprs#mayFail}: DuckDB's own arithmetic may overflow. */
    public static boolean mayFail(Expr expr) {
        return !(expr instanceof Expr.Literal) && expr.contains(LocalChain::mayItselfFail);
    }

    private static boolean mayItselfFail(Expr part) {
        return part instanceof Expr.Call call
                        && call.callee() instanceof Callee.Java java
                        && java.identity() instanceof Callee.Drawn values
                ? values.mayFail()
                : Exprs.mayItselfFail(part) || mayOverflow(part);
    }

    private static boolean isDrawn(Expr part) {
        return part instanceof Expr.Call call
                && call.callee() instanceof Callee.Java java
                && java.identity() instanceof Callee.Drawn;
    }

    private static boolean mayOverflow(Expr part) {
        DataType type = part.type();
        return part instanceof Expr.Call call
                && (call.callee() instanceof Callee.Native
                        || call.is(Operator.ADD)
                        || call.is(Operator.SUBTRACT)
                        || call.is(Operator.MULTIPLY))
                && ((Types.isNumeric(type) && !Types.isFloating(type)) || Types.isInterval(type))
                && call.args().stream().anyMatch(arg -> Types.isNumeric(arg.type()) || Types.isInterval(arg.type()));
    }

    /**
     * The plan of some steps, none of which drops rows after one that may fail. It computes all that may fail, and
     * gives at least the columns that are wanted later.
     */
    public static Plan plan(Plan input, List<Step> steps, Predicate<Expr.Column> wantedLater) {
        Plan plan = input;
        List<Plan.Computed> items = new ArrayList<>();
        for (Step step : steps) {
            if (step instanceof Compute compute) {
                List<Plan.Computed> columns = compute.columns().stream()
                        .map(item -> new Plan.Computed(item.column(), inSparksOrder(item.expr())))
                        .toList();
                items.addAll(columns);
                plan = Plan.extend(plan, columns);
            } else {
                plan = step instanceof Keep keep
                        ? new Plan.Filter(plan, keep.test())
                        : new Plan.Limit(plan, ((Take) step).rows(), 0);
            }
        }
        List<Expr.Column> output =
                new ArrayList<>(plan.output().stream().filter(wantedLater).toList());
        Set<Expr> computed = new HashSet<>(output);
        for (int i = items.size() - 1; i >= 0; i--) {
            Plan.Computed item = items.get(i);
            if (mayFail(item.expr()) && computed.add(item.column())) {
                output.add(item.column());
            }
            LocalChains.passOn(item, computed);
        }
        return Projections.tidy(Plan.select(plan, output));
    }

    /** Spark stops at the term that decides, and at an operand that is NULL. A division starts with its divisor. */
    static Expr inSparksOrder(Expr written) {
        Expr expr = Exprs.restarted(written.mapChildren(LocalChain::inSparksOrder));
        if (!(expr instanceof Expr.Call call)) {
            return expr;
        }
        List<Expr> args = call.args();
        if (call.is(Operator.AND) || call.is(Operator.OR)) {
            return mayFail(call)
                    ? Exprs.joined(call.is(Operator.AND) ? Operator.AND_THEN : Operator.OR_ELSE, args)
                    : call;
        }
        boolean divides = args.size() == 3
                && args.get(2).is(Operator.RAISE)
                && args.get(2).children().get(0) instanceof Expr.Literal errorClass
                && String.valueOf(errorClass.value()).endsWith("_BY_ZERO");
        if (!divides && !(call.callee() instanceof Operator operator && STOP_AT_NULL.contains(operator))) {
            return call;
        }
        Expr first = args.get(divides ? 1 : 0);
        return mayFail(args.get(divides ? 0 : 1)) ? Lets.of(List.of(first), Exprs.unlessNull(first, call)) : call;
    }
}
