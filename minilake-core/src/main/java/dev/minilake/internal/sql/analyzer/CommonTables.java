package dev.minilake.internal.sql.analyzer;

import static dev.minilake.internal.sql.plan.Exprs.exact;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.sql.DataType.INT;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The named queries of a WITH clause. */
final class CommonTables {
    private static final int DEFAULT_RECURSION_LEVELS = 100;

    private final List<Plan.Definition> definitions = new ArrayList<>();
    private final boolean standalone;
    private Surroundings context;
    private boolean referencedItself;

    /**
     * A {@code standalone} reference brings the definitions with it, for a statement that has no one plan to put them
     * on.
     */
    CommonTables(Surroundings enclosing, Query.With with, boolean standalone) {
        this.context = enclosing;
        this.standalone = standalone;
        Set<String> seen = new HashSet<>();
        for (Query.CommonTable table : with.tables()) {
            if (!seen.add(table.name().toLowerCase(Locale.ROOT))) {
                throw SqlError.of(
                                "DUPLICATED_CTE_NAMES",
                                "CTE definition can't have duplicate names: %s.",
                                SqlError.quote(table.name()))
                        .at(table.position());
            }
            context = enclosing.analysis().nested(table.position(), () -> define(table, with.recursive()));
        }
    }

    /** The context in which the names are visible. */
    Surroundings context() {
        return context;
    }

    List<Plan.Definition> definitions() {
        return definitions;
    }

    private Surroundings define(Query.CommonTable table, boolean mayRecurse) {
        String name = "w" + context.analysis().newId();
        Query query = table.query();
        referencedItself = false;
        AnalyzedQuery result = mayRecurse
                        && query.body() instanceof QueryBody.SetOperation union
                        && union.operator() == QueryBody.SetOperator.UNION
                ? recursive(table, name, union)
                : null;
        if (result == null) {
            result = new Queries(
                            mayRecurse ? context.withTable(table.name(), CommonTables::misplacedReference) : context)
                    .query(query);
        }
        List<String> names = Relations.rename(result.names(), table.columns());
        List<Typing> types = result.plan().output().stream()
                .map(context.analysis().chars::declared)
                .toList();
        definitions.add(new Plan.Definition(name, result.plan(), referencedItself));
        int defined = definitions.size();
        List<Expr.Column> sources = result.plan().output();
        Lineage lineage = context.analysis().lineage;
        return context.withTable(table.name(), () -> {
            context.analysis().local.refer(definitions.get(defined - 1));
            Plan scan = scan(name, types, names.size());
            for (int i = 0; i < names.size(); i++) {
                lineage.describeLike(sources.get(i), scan.output().get(i));
            }
            return new AnalyzedQuery(
                    standalone ? new Plan.With(List.copyOf(definitions.subList(0, defined)), scan) : scan, names);
        });
    }

    private Plan scan(String name, List<Typing> types, int shown) {
        List<Expr.Column> columns = context.newColumns(types);
        return Plan.select(new Plan.Reference(name, columns), columns.subList(0, shown));
    }

    private static AnalyzedQuery misplacedReference() {
        throw SqlError.of(
                "INVALID_RECURSIVE_REFERENCE.PLACE",
                "A recursive query must be a UNION ALL that refers to itself only in its last part.");
    }

    /** Null if the query does not refer to itself. The plan has one more column, which counts the steps. */
    private @Nullable AnalyzedQuery recursive(Query.CommonTable table, String name, QueryBody.SetOperation union) {
        Query query = table.query();
        Query.With with = query.with();
        Surroundings inside = with == null ? context : new CommonTables(context, with, true).context();
        List<QueryBody> inputs = union.inputs();
        Queries anchors = new Queries(inside.withTable(table.name(), CommonTables::misplacedReference));
        List<AnalyzedQuery> starts =
                inputs.subList(0, inputs.size() - 1).stream().map(anchors::body).toList();
        AnalyzedQuery anchor = starts.size() == 1 ? starts.get(0) : anchors.combine(union, starts);
        List<String> names = Relations.rename(anchor.names(), table.columns());
        List<DataType> types = anchor.columns().stream().map(Field::type).toList();
        List<Typing> counted = Stream.concat(types.stream(), Stream.of(INT))
                .map(type -> new Typing(Types.plain(type), true))
                .toList();
        AnalyzedQuery step = new Queries(inside.withTable(table.name(), () -> {
                    referencedItself = true;
                    return new AnalyzedQuery(scan(name, counted, names.size()), names);
                }))
                .body(inputs.get(inputs.size() - 1));
        if (!referencedItself) {
            return null;
        } else if (!union.all()) {
            throw SqlError.of("UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "A recursive query needs UNION ALL.");
        } else if (!query.orderBy().isEmpty() || query.limit() != null || query.offset() != null) {
            throw SqlError.unsupported("ORDER BY or LIMIT on the UNION ALL of a recursive query");
        }
        List<Field> both = anchors.combine(union, List.of(anchor, step)).columns();
        List<DataType> merged = both.stream().map(Field::type).toList();
        if (!merged.equals(types)) {
            throw SqlError.of(
                    "CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE",
                    "The recursive part gives the types %s, but the first part %s.",
                    merged,
                    types);
        }
        List<Typing> output = Stream.concat(both.stream().map(Typing::of), Stream.of(new Typing(INT, false)))
                .toList();
        Plan first = Plan.extend(anchor.plan(), List.of(context.computed(literal(1))));
        int levels = Objects.requireNonNullElse(table.maxRecursion(), DEFAULT_RECURSION_LEVELS);
        Plan next = withLevel(context.castAll(step.plan(), types), scan(name, counted, counted.size()), levels);
        return new AnalyzedQuery(
                new Plan.SetOperation(Plan.SetOperator.UNION, true, List.of(first, next), context.newColumns(output)),
                names);
    }

    private Plan withLevel(Plan step, Plan previous, int levels) {
        Expr.Column last = previous.output().get(previous.output().size() - 1);
        Plan.Computed level = context.computed(exact(INT, "max($1)", last));
        Plan joined = new Plan.Join(
                Plan.JoinKind.INNER,
                step,
                new Plan.Grouping(previous, List.of(), List.of(), List.of(level)),
                null,
                false);
        Expr failure = Exprs.raise(
                INT,
                "RECURSION_LEVEL_LIMIT_EXCEEDED",
                "Recursion level limit " + levels
                        + " reached but query has not exhausted. Try a higher MAX RECURSION LEVEL.");
        List<Expr> columns = new ArrayList<>(step.output());
        columns.add(Exprs.when(
                context.invoke(">=", level.column(), literal(levels)),
                failure,
                context.invoke("+", level.column(), literal(1))));
        return context.project(joined, columns);
    }
}
