package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.SortKey;
import dev.minilake.internal.sql.plan.UsedColumns;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/**
 * Keeps the keys of sorts and shuffles from failing on rows for which Spark never computes them: it drops a sort whose
 * order is lost or that has one row, and it filters first. No operator moves here; such a key is just NULL.
 */
final class FallibleKeys {
    private static final int LARGEST_CONDITION = 1000;
    private static final Set<String> ORDERLESS =
            Set.of("count", "count_star", "min", "max", "bool_and", "bool_or", "bit_and", "bit_or", "bit_xor");

    private final LocalData data;
    private final Plan query;
    // By the id of a key, whether Spark runs its sort.
    private final Map<Integer, Expr> sorts = new HashMap<>();
    private final Map<String, List<Read>> reads = new HashMap<>();

    /** What the reader of a common table does with its rows; see {@link #visit}. */
    private record Read(Plan.Reference rows, List<Expr> conditions, boolean ordered) {}

    private FallibleKeys(LocalData data, Plan query) {
        this.data = data;
        this.query = query;
    }

    static Plan spared(Surroundings context, Plan query, boolean ordered) {
        LocalData data = context.analysis().local;
        return data.hasFallibleKeys()
                ? data.replace(query, new FallibleKeys(data, query).visit(query, List.of(), ordered))
                : query;
    }

    /** Notes that these rows are shuffled, which may make the shuffle that they came from needless. */
    static void overtake(Surroundings context, From rows) {
        LocalData data = context.analysis().local;
        Plan plan = rows.plan();
        while (plan instanceof Plan.Filter
                || (plan instanceof Plan.Project project
                        && project.columns().stream()
                                .allMatch(item -> item.column().equals(item.expr())
                                        || item.column().equals(rows.scope().partition())))) {
            if (plan instanceof Plan.Filter filter) {
                SelectPlan.columnsIn(filter.condition()).stream()
                        .filter(data::isFallibleKey)
                        .forEach(data::overtake);
            }
            plan = plan.inputs().get(0);
        }
    }

    /**
     * @param later conditions of later steps, the earliest first; those that read only these rows will drop them
     * @param ordered whether the order of the rows matters
     */
    private Plan visit(Plan plan, List<Expr> later, boolean ordered) {
        List<Expr> conditions = later.stream()
                .filter(term -> plan.output().containsAll(SelectPlan.columnsIn(term)))
                .toList();
        if (plan instanceof Plan.Project project) {
            return project(project, conditions, ordered);
        } else if (plan instanceof Plan.Filter filter && Exprs.isDeterministic(filter.condition())) {
            return plan.mapInputs(input -> visit(input, before(filter.condition(), conditions), ordered));
        } else if (plan instanceof Plan.Sort sort) {
            for (SortKey key : sort.keys()) {
                if (key.expr() instanceof Expr.Column column && data.isFallibleKey(column)) {
                    sorts.put(column.id(), ordered ? hasSeveralRows(sort.input()) : Exprs.FALSE);
                }
            }
            return plan.mapInputs(input -> visit(input, conditions, false));
        } else if (plan instanceof Plan.Limit limit && keepsAll(limit)) {
            return plan.mapInputs(input -> visit(input, conditions, ordered));
        } else if (plan instanceof Plan.Distinct) {
            return plan.mapInputs(input -> visit(input, conditions, false));
        } else if (plan instanceof Plan.Grouping grouping) {
            boolean byKeys = !grouping.keys().isEmpty() && grouping.sets().isEmpty();
            boolean heedsOrder =
                    grouping.expressions().stream().anyMatch(expr -> expr.contains(FallibleKeys::heedsOrder));
            return plan.mapInputs(input -> visit(input, byKeys ? conditions : List.of(), heedsOrder));
        } else if (plan instanceof Plan.Join join) {
            return join(join, conditions);
        } else if (plan instanceof Plan.SetOperation set && set.operator() == Plan.SetOperator.UNION) {
            return plan.mapInputs(input -> visit(input, inTermsOf(set.output(), input.output(), conditions), true));
        } else if (plan instanceof Plan.With with) {
            Plan input = visit(with.input(), conditions, ordered);
            List<Plan.Definition> tables = new ArrayList<>(with.definitions());
            for (int i = tables.size() - 1; i >= 0; i--) {
                tables.set(i, definition(tables.get(i)));
            }
            return new Plan.With(tables, input);
        } else if (plan instanceof Plan.Reference reference) {
            reads.computeIfAbsent(reference.name(), name -> new ArrayList<>())
                    .add(new Read(reference, conditions, ordered));
        }
        return plan.mapInputs(input -> visit(input, List.of(), true));
    }

    /** One definition serves all its readers, and those in subqueries have not been seen. */
    private Plan.Definition definition(Plan.Definition table) {
        List<Read> seen = reads.getOrDefault(table.name(), List.of());
        boolean all = !table.recursive() && seen.size() == data.references(table.name());
        List<Expr> conditions = all && seen.size() == 1
                ? inTermsOf(
                        seen.get(0).rows().output(),
                        table.plan().output(),
                        seen.get(0).conditions())
                : List.of();
        return new Plan.Definition(
                table.name(),
                visit(table.plan(), conditions, !all || seen.stream().anyMatch(Read::ordered)),
                table.recursive());
    }

    private Plan join(Plan.Join join, List<Expr> later) {
        Plan.JoinKind kind = join.kind();
        Expr on = join.condition();
        List<Expr> conditions = kind == Plan.JoinKind.INNER && on != null ? before(on, later) : later;
        boolean left = kind != Plan.JoinKind.RIGHT && kind != Plan.JoinKind.FULL;
        boolean right = !join.lateral() && (kind == Plan.JoinKind.INNER || kind == Plan.JoinKind.RIGHT);
        return new Plan.Join(
                kind,
                visit(join.left(), left ? conditions : List.of(), false),
                visit(join.right(), right ? conditions : List.of(), join.lateral()),
                on,
                join.lateral());
    }

    private Plan project(Plan.Project project, List<Expr> later, boolean ordered) {
        List<Expr> conditions = inTermsOf(project.output(), project.expressions(), later);
        List<Plan.Computed> columns = new ArrayList<>();
        for (Plan.Computed item : project.columns()) {
            columns.add(
                    data.isFallibleKey(item.column())
                                    && !data.isFallibleKey(item.expr())
                                    && !isFolded(item.expr(), project.input())
                            ? guarded(item, conditions)
                            : item);
        }
        return new Plan.Project(
                isRowByRow(project)
                        ? visit(project.input(), conditions, ordered)
                        : visit(project.input(), List.of(), true),
                columns);
    }

    private Plan.Computed guarded(Plan.Computed key, List<Expr> conditions) {

        Expr sorted = sorts.getOrDefault(key.column().id(), Exprs.TRUE);
        Expr none = Exprs.nullOf(key.column().type());
        if (sorted.equals(Exprs.FALSE) || isCollapsed(key)) {
            return new Plan.Computed(key.column(), none);
        }
        Expr value = conditions.isEmpty()
                ? key.expr()
                : Exprs.when(
                        Exprs.joined(
                                Operator.AND_THEN,
                                conditions.stream().map(Exprs::isTrue).toList()),
                        key.expr(),
                        none);
        return new Plan.Computed(key.column(), sorted.equals(Exprs.TRUE) ? value : Exprs.when(sorted, value, none));
    }

    /** Spark makes two shuffles into the later one, unless it has pruned a column of the key between them. */
    private boolean isCollapsed(Plan.Computed key) {
        return data.isOvertaken(key.column())
                && SelectPlan.columnsIn(key.expr()).stream().allMatch(new UsedColumns(unfiltered(query))::contains);
    }

    private static Plan unfiltered(Plan plan) {
        return plan instanceof Plan.Filter filter
                ? unfiltered(filter.input())
                : plan.mapInputs(FallibleKeys::unfiltered);
    }

    /** Spark folds a constant key before it drops a sort, and sees constant columns unless their rows are local. */
    private boolean isFolded(Expr key, Plan rows) {
        Set<Expr> read = new HashSet<>(SelectPlan.columnsIn(key));
        Plan plan = rows;
        for (; isStep(plan) || plan instanceof Plan.Sort; plan = plan.inputs().get(0)) {
            if (plan instanceof Plan.Project project) {
                List<Expr> values = project.columns().stream()
                        .filter(item -> read.contains(item.column()))
                        .map(Plan.Computed::expr)
                        .toList();
                read.clear();
                values.forEach(value -> read.addAll(SelectPlan.columnsIn(value)));
            }
        }
        return Exprs.isConstant(key) || (read.isEmpty() && !data.isSource(plan));
    }

    /** Spark drops a limit that local rows cannot reach. */
    private boolean keepsAll(Plan.Limit limit) {
        Plan plan = limit.input();
        while (isStep(plan) || plan instanceof Plan.Sort) {
            plan = plan.inputs().get(0);
        }
        Long most = limit.limit();
        return most != null
                && limit.offset() == 0
                && plan instanceof Plan.Values values
                && values.rows().size() <= most;
    }

    /** Whether the operator makes at most one row of each, on its own. */
    private static boolean isStep(Plan plan) {
        return plan instanceof Plan.Filter
                || plan instanceof Plan.Limit
                || (plan instanceof Plan.Project project && isRowByRow(project));
    }

    private List<Expr> before(Expr condition, List<Expr> later) {
        return Stream.concat(
                        Exprs.terms(condition).stream()
                                .filter(term -> isMovable(term) && !term.contains(data::isFallibleKey)),
                        later.stream())
                .toList();
    }

    private static List<Expr> inTermsOf(List<Expr.Column> columns, List<? extends Expr> values, List<Expr> conditions) {
        return conditions.stream()
                .map(term ->
                        term.rewrite(part -> part instanceof Expr.Column ? values.get(columns.indexOf(part)) : null))
                .filter(FallibleKeys::isMovable)
                .toList();
    }

    /** Written out, the columns of a long chain of steps could multiply. */
    private static boolean isMovable(Expr term) {
        AtomicInteger size = new AtomicInteger();
        return !term.contains(part -> size.incrementAndGet() > LARGEST_CONDITION) && Projections.isPlain(term);
    }

    private static boolean isRowByRow(Plan.Project project) {
        return project.expressions().stream()
                .allMatch(expr -> Exprs.isDeterministic(expr) && !expr.contains(Expr.Window.class));
    }

    private static boolean heedsOrder(Expr part) {
        return part instanceof Expr.Aggregate call
                && !ORDERLESS.contains(call.function())
                && !(call.function().matches("sum|avg")
                        && !isFloating(call.args().get(0)));
    }

    /** An average casts whole numbers to DOUBLE itself. */
    private static boolean isFloating(Expr value) {
        return Types.isFloating((value instanceof Expr.Cast cast ? cast.value() : value).type());
    }

    /** False where Spark can tell, while it plans, that there is at most one row. */
    private Expr hasSeveralRows(Plan rows) {
        boolean dropsSome = false;
        Plan plan = rows;
        while (isStep(plan)) {
            if (plan instanceof Plan.Limit limit && Long.valueOf(1).equals(limit.limit())) {
                return Exprs.FALSE;
            }
            dropsSome |= !(plan instanceof Plan.Project);
            plan = plan.inputs().get(0);
        }
        if (plan instanceof Plan.OneRow
                || (plan instanceof Plan.Values values && values.rows().size() <= 1)
                || (plan instanceof Plan.Grouping grouping && grouping.keys().isEmpty())) {
            return Exprs.FALSE;
        }
        Expr count = new Expr.Window(
                new Expr.Aggregate("count_star", List.of(), DataType.BIGINT, false, false, null, List.of()),
                List.of(),
                List.of(),
                null);
        return dropsSome && data.isSource(plan)
                ? Exprs.compare(Operator.GREATER, count, Exprs.literal(1L))
                : Exprs.TRUE;
    }
}
