package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.sql.plan.BatchBody;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the projections, filters and limits over local rows that Spark's rule ConvertToLocalRelation computes, one
 * after the other, before any column is pruned or condition pushed down.
 */
final class LocalChains {
    private static final int MOST_READS = 10;

    private final LocalData data;
    private final List<LocalChain> found = new ArrayList<>();

    private final Map<String, Integer> reads = new HashMap<>();
    private boolean readsAggregates = true;

    /**
     * What the readers of an operator do with it.
     *
     * @param computed the columns that they compute for each of its rows; null if they may not need every row
     * @param merged the same, within the projections right under a union, which Spark first makes into one; else null
     */
    private record Demand(
            @Nullable Set<Expr> computed, @Nullable Set<Expr> merged) {
        static final Demand UNKNOWN = new Demand(null, null);
    }

    private LocalChains(LocalData data) {
        this.data = data;
    }

    /** The chains in which something may fail. */
    static List<LocalChain> of(LocalData data, Plan query) {
        if (data.isEmpty()) {
            return List.of();
        }
        LocalChains chains = new LocalChains(data);
        chains.visit(query, new Demand(new HashSet<>(query.output()), null));
        return chains.found.stream().filter(LocalChain::mayFail).toList();
    }

    /** The chain that ends with the plan, if its rows are still local. */
    private @Nullable LocalChain visit(Plan plan, Demand demand) {
        Plan written = data.asWritten(plan);
        LocalChain chain = written == plan ? operator(plan, demand) : visit(written, demand);
        return data.isDistributed(plan) ? null : chain;
    }

    private @Nullable LocalChain operator(Plan plan, Demand demand) {
        if (data.isSource(plan)) {
            LocalChain chain = new LocalChain(
                    plan, demand.computed() != null && demand.computed().containsAll(plan.output()));
            found.add(chain);
            return chain;
        } else if (plan instanceof Plan.Project project) {
            return project(project, demand);
        } else if (plan instanceof Plan.With with) {
            return visit(with.input(), demand);
        } else if (plan instanceof Plan.Reference reference) {
            return reference(reference, demand);
        } else if (plan instanceof Plan.Scan scan && scan.source() instanceof Plan.FedSource fed) {
            visit(fed.input(), Demand.UNKNOWN);
            return null;
        }
        boolean evaluable = visitSubqueries(plan.expressions());
        LocalChain chain = null;
        for (Plan input : plan.inputs()) {
            chain = visit(input, demandOn(input, plan, demand));
        }
        if (chain != null && plan instanceof Plan.Filter filter) {
            return evaluable && chain.filter(filter, demand.computed() != null) ? chain : null;
        } else if (chain != null && readsAggregates && plan instanceof Plan.Grouping grouping) {
            chain.aggregate(grouping);
        }
        return chain != null && plan instanceof Plan.Limit limit && chain.limit(limit) ? chain : null;
    }

    private static Demand demandOn(Plan input, Plan reader, Demand demand) {
        if (reader instanceof Plan.SetOperation set && set.operator() == Plan.SetOperator.UNION) {
            return new Demand(null, new HashSet<>(input.output()));
        }
        Set<Expr> computed = demand.computed();
        if (computed != null && reader instanceof Plan.Grouping grouping) {
            computed.addAll(grouping.keys());
            grouping.aggregates().stream()
                    .filter(item -> computed.contains(item.column()))
                    .forEach(item -> addAlwaysRead(item.expr(), computed));
        }
        return reader instanceof Plan.Sort || reader instanceof Plan.Grouping
                ? new Demand(computed, null)
                : Demand.UNKNOWN;
    }

    private @Nullable LocalChain project(Plan.Project project, Demand demand) {
        List<Plan.Computed> items = new ArrayList<>();
        List<Expr> exprs = new ArrayList<>();
        boolean computedAnyway = true;
        for (Plan.Computed item : project.columns()) {
            if (item.expr() instanceof Expr.Column same
                    && same.id() == item.column().id()) {
                continue;
            }
            exprs.add(item.expr());
            boolean computed = passOn(item, demand.computed());
            if ((demand.merged() == null || passOn(item, demand.merged())) && !data.isDeferred(item.column())) {
                items.add(item);
                computedAnyway &= computed || !LocalChain.mayFail(item.expr());
            }
        }
        boolean evaluable = visitSubqueries(exprs);
        LocalChain chain = visit(project.input(), evaluable ? demand : new Demand(null, demand.merged()));
        return chain != null && evaluable && chain.project(project.input(), items, computedAnyway) ? chain : null;
    }

    /** Spark writes a definition out in each place that reads it. Those of nested ones would multiply. */
    private @Nullable LocalChain reference(Plan.Reference reference, Demand demand) {
        Plan definition = data.definition(reference.name());
        if (definition == null || reads.merge(reference.name(), 1, Integer::sum) > MOST_READS) {
            return null;
        }
        return project(writtenOut(reference, definition), demand);
    }

    static Plan.Project writtenOut(Plan.Reference reference, Plan definition) {
        List<Expr.Column> sources = definition.output();
        List<Plan.Computed> columns = new ArrayList<>();
        reference.output().forEach(column -> columns.add(new Plan.Computed(column, sources.get(columns.size()))));
        return new Plan.Project(definition, columns);
    }

    /** Gives whether Spark's driver can compute all of the expressions. */
    private boolean visitSubqueries(List<Expr> exprs) {
        boolean evaluable = true;
        for (Expr expr : exprs) {
            if (expr.contains(
                    part -> part instanceof Expr.Subquery || part.is(Operator.UNNEST) || BatchBody.isCalledBy(part))) {
                evaluable = false;
                expr.contains(part -> {
                    if (part instanceof Expr.Subquery subquery) {
                        visitSubquery(subquery);
                    }
                    return false;
                });
            }
        }
        return evaluable;
    }

    private void visitSubquery(Expr.Subquery subquery) {
        boolean before = readsAggregates;
        readsAggregates = subquery.use() != Expr.Subquery.Use.EXISTS;
        visit(subquery.plan(), Demand.UNKNOWN);
        readsAggregates = before;
    }

    /** If the item is among the wanted, so is what it reads. */
    static boolean passOn(Plan.Computed item, @Nullable Set<Expr> wanted) {
        if (wanted == null || !wanted.contains(item.column())) {
            return false;
        }
        addAlwaysRead(item.expr(), wanted);
        return true;
    }

    static void addAlwaysRead(Expr expr, Set<Expr> read) {
        if (expr instanceof Expr.Column || expr instanceof Expr.Variable) {
            read.add(expr);
        } else if (expr instanceof Expr.Let let) {
            addAlwaysRead(let.body(), read);
            for (int i = let.values().size() - 1; i >= 0; i--) {
                if (read.remove(let.variables().get(i)) || let.strict()) {
                    addAlwaysRead(let.values().get(i), read);
                }
            }
        } else if (expr instanceof Expr.Case choice) {
            addAlwaysRead(choice.conditions().get(0), read);
        } else if (expr instanceof Expr.Call call && call.callee() instanceof Operator operator) {
            switch (operator) {
                case AND, OR, TRY, FIELD -> {}
                case AND_THEN, OR_ELSE, COALESCE, IN ->
                    addAlwaysRead(call.args().get(0), read);
                default -> call.args().forEach(arg -> addAlwaysRead(arg, read));
            }
        } else if (expr instanceof Expr.Aggregate call) {
            if (call.filter() == null) {
                call.args().forEach(arg -> addAlwaysRead(arg, read));
            }
        } else if (!(expr instanceof Expr.Lambda)) {
            expr.children().forEach(child -> addAlwaysRead(child, read));
        }
    }
}
