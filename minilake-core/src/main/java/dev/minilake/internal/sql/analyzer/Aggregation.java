package dev.minilake.internal.sql.analyzer;

import static dev.minilake.internal.sql.plan.Exprs.exact;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.sql.DataType.BIGINT;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.internal.sql.types.Keys;
import dev.minilake.sql.DataType.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Splits expressions into what is computed for each group and what is computed from that. */
final class Aggregation {
    private final Surroundings context;
    private final From input;
    private final Set<Expr.Column> inputColumns;
    private final Map<Expr, Expr.Column> keys = new LinkedHashMap<>();
    private final List<Plan.Computed> computedFirst = new ArrayList<>();
    private final Map<Expr, Expr.Column> subqueries = new HashMap<>();
    private final List<List<Expr.Column>> sets = new ArrayList<>();
    private final Map<Expr, Expr.Column> aggregates = new LinkedHashMap<>();

    /** {@code sets}, where there are any, are indexes into the keys. */
    Aggregation(Surroundings context, From input, List<Argument> written, @Nullable List<List<Integer>> sets) {
        this.context = context;
        this.input = input;
        this.inputColumns = new HashSet<>(input.plan().output());
        List<Expr.Column> columns = written.stream().map(this::addKey).toList();
        if (sets != null) {
            sets.forEach(set ->
                    this.sets.add(set.stream().map(columns::get).distinct().toList()));
        }
    }

    /** The input as the select list sees it: a column that a grouping set leaves out is NULL in that set's rows. */
    static From beforeSets(Surroundings context, From input, QueryBody.GroupBy groupBy) {
        List<List<Integer>> sets = groupBy.sets();
        if (sets == null) {
            return input;
        }
        List<Set<Expr.Column>> read = groupBy.keys().stream()
                .map(key -> columnsOf(context, input, key))
                .toList();
        return new From(
                input.plan(),
                input.scope()
                        .orNull(column -> sets.stream()
                                .anyMatch(set -> set.stream()
                                        .noneMatch(key -> read.get(key).contains(column)))));
    }

    private static Set<Expr.Column> columnsOf(Surroundings context, From input, Expression key) {
        try {
            return SelectPlan.columnsIn(
                    context.expressions(input.scope()).resolve(key).expr());
        } catch (SqlError anAlias) {
            return Set.of();
        }
    }

    /** The key in the form that DuckDB groups as Spark does. */
    static Expr groupable(Argument key) {
        if (Types.contains(key.type(), type -> type.kind() == Kind.VARIANT)) {
            throw SqlError.of(
                    "GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE",
                    "Cannot group by \"%s\", of the type \"%s\".",
                    key.text(),
                    key.type());
        }
        return Keys.grouping(key.expr());
    }

    private Expr.Column addKey(Argument key) {
        return keys.computeIfAbsent(key.expr(), unused -> {
            Expr value = groupable(key);
            if (value instanceof Expr.Column column && inputColumns.contains(column)) {
                return column;
            }
            return computeFirst(
                    Types.isCollated(key.type()) ? value : value.with(key.expr().typing()));
        });
    }

    /** The expression in terms of keys and aggregates; {@code inline} replaces aliases by what they stand for. */
    Expr rewrite(Expr expr, UnaryOperator<Expr> inline) {
        return expr.rewrite(part -> {
            // A constant is a key only as a whole column, where a grouping set may make it NULL.
            if (keys.containsKey(part) && (!(part instanceof Expr.Literal) || part.equals(expr))) {
                Expr.Column key = keys.get(part);
                Expr shown = Types.isCollated(part.type()) ? Exprs.unlessNull(key, anyOf(part)) : key;
                return sets.stream().allMatch(set -> set.contains(key)) ? shown : shown.withNullable(true);
            } else if (part instanceof Expr.Aggregate aggregate) {
                return aggregates
                        .computeIfAbsent(
                                grouped((Expr.Aggregate) aggregate.mapChildren(inline)),
                                unused -> context.newColumn(part.typing()))
                        .with(part.typing());
            } else if (part instanceof Expr.Column column) {
                if (column.equals(input.scope().partition())) {
                    // Spark gathers a small result in one partition.
                    return Exprs.literal(0);
                }
                checkGrouped(column, "MISSING_AGGREGATION");
            } else if (part instanceof Expr.Subquery subquery) {
                subquery.outer()
                        .forEach(
                                column -> checkGrouped(column, "SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION"));
            }
            return null;
        });
    }

    /** Strings that their collation takes as equal are shown by one of them. */
    private Expr anyOf(Expr key) {
        return aggregates.computeIfAbsent(
                new Expr.Aggregate("first", List.of(key), key.type(), false, false, null, List.of()),
                unused -> context.newColumn(key.typing()));
    }

    private void checkGrouped(Expr.Column column, String errorClass) {
        if (!inputColumns.contains(column) || keys.containsValue(column)) {
            return;
        }
        String name = input.scope().columns().stream()
                .filter(entry -> entry.column().equals(column))
                .map(Scope.Entry::name)
                .findFirst()
                .orElse("?");
        if (keys.isEmpty() && sets.isEmpty()) {
            throw SqlError.of(
                    "MISSING_GROUP_BY",
                    "The query does not include a GROUP BY clause, and \"%s\" is not aggregated.",
                    name);
        }
        throw SqlError.of(
                errorClass,
                "The non-aggregating expression \"%s\" is based on columns that are not in GROUP BY."
                        + " Add it to GROUP BY, aggregate it, or use any_value.",
                name);
    }

    private Expr grouped(Expr.Aggregate call) {
        if (call.children().stream().anyMatch(child -> child.contains(Expr.Aggregate.class))) {
            throw SqlError.of(
                    "NESTED_AGGREGATE_FUNCTION", "An aggregate function is not allowed in the argument of another.");
        }
        if (call.function().startsWith("grouping")) {
            return groupingBits(call);
        }
        if (!call.ignoreNulls()) {
            return call;
        }
        // DuckDB has IGNORE NULLS only over windows.
        return new Expr.Aggregate(
                        call.function(), call.args(), call.type(), call.distinct(), false, call.filter(), call.order())
                .where(Exprs.isNotNull(call.args().get(0)));
    }

    private Expr groupingBits(Expr.Aggregate call) {
        if (sets.isEmpty()) {
            throw SqlError.of(
                    "UNSUPPORTED_GROUPING_EXPRESSION",
                    "grouping()/grouping_id() can only be used with GroupingSets/Cube/Rollup.");
        }
        List<Expr> all = List.copyOf(keys.keySet());
        boolean single = call.function().equals("grouping");
        List<Expr> asked = call.args().isEmpty() ? all : call.args();
        if (single ? !all.containsAll(asked) : !all.equals(asked)) {
            throw SqlError.of(
                    single ? "GROUPING_COLUMN_MISMATCH" : "GROUPING_ID_COLUMN_MISMATCH",
                    "The columns of %s do not match the grouping columns.",
                    call.function());
        }
        List<Expr> bits = new ArrayList<>();
        StringJoiner sum = new StringJoiner(" + ").setEmptyValue("0");
        for (Expr key : asked) {
            Expr.Column column = Objects.requireNonNull(keys.get(key));
            bits.add(isInSomeSet(column) ? exact(BIGINT, "grouping($1)", column) : literal(1L));
            sum.add("($" + bits.size() + " << " + (asked.size() - bits.size()) + ")");
        }
        return exact(BIGINT, sum.toString(), bits);
    }

    /** An aggregate may read its argument several times, which for nested subqueries would multiply. */
    private Expr withoutSubqueries(Expr call) {
        return call.rewrite(
                part -> part instanceof Expr.Subquery ? subqueries.computeIfAbsent(part, this::computeFirst) : null);
    }

    private Expr.Column computeFirst(Expr value) {
        Plan.Computed computed = context.computed(value);
        computedFirst.add(computed);
        return computed.column();
    }

    private boolean isInSomeSet(Expr.Column key) {
        return sets.isEmpty() || sets.stream().anyMatch(set -> set.contains(key));
    }

    Plan plan() {
        context.analysis().spread = false;
        List<Plan.Computed> computed = new ArrayList<>();
        aggregates.forEach((call, column) -> computed.add(new Plan.Computed(column, withoutSubqueries(call))));
        List<Expr.Column> grouped =
                keys.values().stream().filter(this::isInSomeSet).toList();
        Plan plan = new Plan.Grouping(Plan.extend(input.plan(), computedFirst), grouped, sets, computed);
        if ((UserCalls.areOwn(aggregates.keySet()) && grouped.isEmpty()) || sets.contains(List.<Expr.Column>of())) {
            // Spark's grouping sets and Python's aggregates give no row for an empty input, not even the grand total.
            Expr.Column rows = context.newColumn(new Typing(BIGINT, false));
            computed.add(new Plan.Computed(rows, exact(BIGINT, "count(*)")));
            plan = new Plan.Filter(plan, Exprs.compare(Operator.GREATER, rows, literal(0L)));
        }
        return Plan.extend(
                plan,
                keys.values().stream()
                        .filter(key -> !isInSomeSet(key))
                        .map(key -> new Plan.Computed(key, Exprs.nullOf(key.type())))
                        .toList());
    }
}
