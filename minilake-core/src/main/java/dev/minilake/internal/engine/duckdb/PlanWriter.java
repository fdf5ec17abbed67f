package dev.minilake.internal.engine.duckdb;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.plan.BatchBody;
import dev.minilake.internal.sql.plan.Callee;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.UsedColumns;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes plans as DuckDB queries, putting operators into one SELECT where SQL's order of clauses allows. */
final class PlanWriter {
    /** DuckDB reads a longer list of constants far faster from JSON than from VALUES. */
    private static final int LONGEST_PLAIN_VALUES = 20;

    private final ExprWriter exprs;
    private final InputOrder order = new InputOrder();
    private List<Plan.Definition> defined = List.of();
    private int lastAlias;
    private @Nullable Plan outermost;
    private @Nullable UsedColumns used;

    PlanWriter(Function<Expr.Call, String> javaCalls) {
        this.exprs = new ExprWriter(this::query, javaCalls);
    }

    ExprWriter exprs() {
        return exprs;
    }

    /** The last clause that a SELECT has so far. */
    private enum Stage {
        FROM,
        WHERE,
        SELECT,
        DISTINCT,
        ORDER,
        LIMIT
    }

    private static final class Select {
        private final String from;
        private Stage stage = Stage.FROM;
        private boolean joined;
        private boolean distinct;
        private @Nullable String items;
        private String tail = "";

        Select(String from) {
            this.from = from;
        }

        Select then(Stage next, String clause) {
            stage = next;
            tail += clause;
            return this;
        }
    }

    /** A query whose columns are the plan's output, in order. */
    String query(Plan plan) {
        Plan outer = outermost;
        outermost = outer == null ? plan : outer;
        try {
            return text(select(plan), plan);
        } finally {
            outermost = outer;
            used = outer == null ? null : used;
        }
    }

    /** As {@link #query}, also while another plan is being written, as one of its sources may need. */
    String whole(Plan plan) {
        Plan outer = outermost;
        UsedColumns outerUsed = used;
        List<Plan.Definition> outerDefined = defined;
        outermost = null;
        used = null;
        defined = List.of();
        try {
            return query(plan);
        } finally {
            outermost = outer;
            used = outerUsed;
            defined = outerDefined;
        }
    }

    private Select scan(Plan.Scan scan, @Nullable Expr filter) {
        if (scan.source() instanceof Plan.FedSource source && !defined.isEmpty()) {
            return named(source.sql(new Plan.With(defined, source.input())), scan.output());
        } else if (scan.source() instanceof Plan.PrunedSource source) {
            UsedColumns all = used == null ? new UsedColumns(Objects.requireNonNull(outermost)) : used;
            used = all;
            return named(
                    source.sql(
                            scan.output(),
                            filter,
                            position -> all.contains(scan.output().get(position))),
                    scan.output());
        }
        return named(scan.source().sql(scan.output(), filter), scan.output());
    }

    private String text(Select select, Plan plan) {
        String items = select.items == null ? exprs.list(plan.output()) : select.items;
        return "SELECT " + (select.distinct ? "DISTINCT " : "") + (items.isEmpty() ? "NULL" : items)
                + (select.from.isEmpty() ? "" : " FROM " + select.from) + select.tail;
    }

    /** The plan as a SELECT to which a clause after {@code last} can still be added. */
    private Select upTo(Stage last, Plan plan) {
        Select select = select(plan);
        return select.stage.compareTo(last) <= 0 ? select : derived(text(select, plan), plan);
    }

    private Select derived(String query, Plan plan) {
        return named("(" + query + ")", plan.output());
    }

    private Select named(String source, List<Expr.Column> columns) {
        return new Select(source + " AS t" + ++lastAlias + (columns.isEmpty() ? "" : "(" + exprs.list(columns) + ")"));
    }

    private Select select(Plan plan) {
        if (plan instanceof Plan.OneRow) {
            return new Select("");
        } else if (plan instanceof Plan.Scan scan) {
            return scan(scan, null);
        } else if (plan instanceof Plan.Reference reference) {
            return named(reference.name(), reference.output());
        } else if (plan instanceof Plan.TableFunction call) {
            return named(call.name() + "(" + exprs.list(call.args()) + ")", call.output());
        } else if (plan instanceof Plan.Values values) {
            return derived(values(values), plan);
        } else if (plan instanceof Plan.Project project) {
            return project(project);
        } else if (plan instanceof Plan.Filter filter) {
            return filter(filter);
        } else if (plan instanceof Plan.Sort sort) {
            return upTo(Stage.DISTINCT, sort.input()).then(Stage.ORDER, exprs.orderBy(sort.keys()));
        } else if (plan instanceof Plan.Limit limit) {
            String rows = limit.limit() == null ? "" : " LIMIT " + limit.limit();
            return upTo(Stage.ORDER, limit.input())
                    .then(Stage.LIMIT, rows + (limit.offset() == 0 ? "" : " OFFSET " + limit.offset()));
        } else if (plan instanceof Plan.Distinct distinct) {
            Select select = upTo(Stage.SELECT, distinct.input()).then(Stage.DISTINCT, "");
            select.distinct = true;
            return select;
        } else if (plan instanceof Plan.Join join) {
            return join(join);
        } else if (plan instanceof Plan.Grouping grouping) {
            return grouping(RangeSplits.under(order.keptBy(grouping)));
        } else if (plan instanceof Plan.SetOperation operation) {
            return derived(setOperation(operation), plan);
        }
        return derived(with((Plan.With) plan), plan);
    }

    private Select filter(Plan.Filter filter) {
        if (filter.input() instanceof Plan.Filter inner
                && inner.condition().contains(BatchBody::isCalledBy)
                && Exprs.isDeterministic(filter.condition())
                && !Exprs.isRandom(inner.condition())) {
            return filter(new Plan.Filter(new Plan.Filter(inner.input(), filter.condition()), inner.condition()));
        } else if (filter.condition().contains(BatchBody::isCalledBy)) {
            return filterInTurn(filter);
        }
        Select input = filter.input() instanceof Plan.Scan scan
                ? scan(scan, filter.condition())
                : upTo(Stage.FROM, filter.input());
        return input.then(Stage.WHERE, " WHERE " + exprs.write(filter.condition()));
    }

    /** Users' code sees only the rows that pass the other terms. */
    private Select filterInTurn(Plan.Filter filter) {
        Map<Boolean, List<Expr>> terms = EagerCalls.terms(filter.condition());
        List<Expr> plain = terms.getOrDefault(false, List.of());
        Plan input = plain.isEmpty() ? filter.input() : new Plan.Filter(filter.input(), Exprs.and(plain));
        return derived(text(upTo(Stage.ORDER, input).then(Stage.LIMIT, " OFFSET 0"), input), input)
                .then(
                        Stage.WHERE,
                        " WHERE " + exprs.write(Exprs.isTrue(Exprs.and(terms.getOrDefault(true, List.of())))));
    }

    private Select project(Plan.Project project) {
        Select select = upTo(Stage.WHERE, project.input()).then(Stage.SELECT, "");
        select.items = String.join(", ", computed(project.columns()));
        // DuckDB would move a later filter below a function that numbers the rows or draws from a seed.
        return project.expressions().stream().anyMatch(expr -> expr.contains(PlanWriter::keepsState))
                ? select.then(Stage.LIMIT, " OFFSET 0")
                : select;
    }

    private static boolean keepsState(Expr part) {
        return part instanceof Expr.Call call
                && call.callee() instanceof Callee.Java
                && !call.callee().deterministic()
                && (!BatchBody.isCalledBy(call) || Exprs.isRandom(call));
    }

    private List<String> computed(List<Plan.Computed> columns) {
        List<String> items = new ArrayList<>();
        for (Plan.Computed item : columns) {
            String name = exprs.write(item.column());
            items.add(item.expr().equals(item.column()) ? name : exprs.write(item.expr()) + " AS " + name);
        }
        return items;
    }

    private Select grouping(Plan.Grouping grouping) {
        String sets = grouping.sets().stream()
                .map(set -> "(" + exprs.list(set) + ")")
                .collect(Collectors.joining(", ", "GROUPING SETS (", ")"));
        String keys = grouping.sets().isEmpty() ? exprs.list(grouping.keys()) : sets;
        Select select =
                upTo(Stage.WHERE, grouping.input()).then(Stage.SELECT, " GROUP BY " + (keys.isEmpty() ? "()" : keys));
        List<String> items = new ArrayList<>();
        grouping.keys().forEach(key -> items.add(exprs.write(key)));
        items.addAll(computed(grouping.aggregates()));
        select.items = items.isEmpty() ? "count(*)" : String.join(", ", items);
        return select;
    }

    private Select join(Plan.Join join) {
        Select left = side(join.left());
        Select right = join.lateral() ? derived(query(join.right()), join.right()) : side(join.right());
        Expr condition = join.condition();
        boolean cross = condition == null && join.kind() == Plan.JoinKind.INNER;
        Select joined = new Select(left.from + " " + (cross ? "CROSS" : join.kind()) + " JOIN "
                + (join.lateral() ? "LATERAL " : "")
                + (right.joined ? "(" + right.from + ")" : right.from)
                + (cross ? "" : " ON " + (condition == null ? "true" : joinCondition(condition))));
        joined.joined = true;
        return joined;
    }

    private String joinCondition(Expr condition) {
        Map<Boolean, List<Expr>> terms = EagerCalls.terms(condition);
        return Stream.of(false, true)
                .flatMap(late -> terms.getOrDefault(late, List.of()).stream())
                .map(exprs::write)
                .collect(Collectors.joining(" AND "));
    }

    private Select side(Plan plan) {
        Select select = upTo(Stage.FROM, plan);
        return select.from.isEmpty() ? derived("SELECT NULL", plan) : select;
    }

    private String setOperation(Plan.SetOperation operation) {
        List<String> inputs = operation.inputs().stream()
                .map(input -> "(" + query(input) + ")")
                .toList();
        String operator = " " + operation.operator() + (operation.all() ? " ALL " : " ");
        return operation.operator() == Plan.SetOperator.EXCEPT
                ? inputs.get(0) + operator + "(" + balanced(inputs.subList(1, inputs.size()), " UNION ALL ") + ")"
                : balanced(inputs, operator);
    }

    /** A thousand inputs in a row would nest a thousand deep in DuckDB. */
    private static String balanced(List<String> inputs, String operator) {
        if (inputs.size() <= 16) {
            return String.join(operator, inputs);
        }
        int half = inputs.size() / 2;
        return "(" + balanced(inputs.subList(0, half), operator) + ")" + operator + "("
                + balanced(inputs.subList(half, inputs.size()), operator) + ")";
    }

    private String with(Plan.With with) {
        List<Plan.Definition> outer = defined;
        List<String> definitions = new ArrayList<>();
        for (Plan.Definition definition : with.definitions()) {
            order.note(definition);
            Plan plan = definition.plan();
            String body = definition.recursive() ? setOperation((Plan.SetOperation) plan) : query(plan);
            definitions.add(definition.name() + " AS (" + body + ")");
            defined = Stream.concat(defined.stream(), Stream.of(definition)).toList();
        }
        String input = query(with.input());
        defined = outer;
        boolean recursive = with.definitions().stream().anyMatch(Plan.Definition::recursive);
        return "WITH " + (recursive ? "RECURSIVE " : "") + String.join(", ", definitions) + " " + input;
    }

    private String values(Plan.Values values) {
        List<List<Expr>> rows = values.rows();
        if (rows.isEmpty()) {
            return "SELECT "
                    + exprs.list(values.output().stream()
                            .map(c -> Exprs.nullOf(c.type()))
                            .toList()) + " LIMIT 0";
        }
        // Each nested constant costs DuckDB as much as a whole column of them.
        long nested = values.output().stream()
                .filter(column -> Types.isNested(column.type()))
                .count();
        if (rows.size() > 1
                && rows.size() * Math.max(1, nested) > LONGEST_PLAIN_VALUES
                && rows.stream().flatMap(List::stream).allMatch(Expr.Literal.class::isInstance)) {
            List<String> columns = new ArrayList<>();
            for (Expr.Column column : values.output()) {
                int index = columns.size();
                DataType type = column.type();
                columns.add("unnest("
                        + exprs.write(Exprs.array(
                                type, rows.stream().map(row -> row.get(index)).toList())) + ")");
            }
            return "SELECT " + String.join(", ", columns);
        }
        return rows.stream().map(row -> "(" + exprs.list(row) + ")").collect(Collectors.joining(", ", "VALUES ", ""));
    }
}
