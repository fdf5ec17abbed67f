package dev.minilake.internal.sql.analyzer;

import static dev.minilake.sql.DataType.INT;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.SortKey;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.internal.sql.types.Collations;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Plans queries: WITH, set operations, ORDER BY and LIMIT. */
final class Queries {
    private final Surroundings context;

    Queries(Surroundings context) {
        this.context = context;
    }

    AnalyzedQuery query(Query query) {
        return context.analysis().nested(query.position(), () -> {
            Query.With with = query.with();
            if (with == null) {
                return limited(query);
            }
            CommonTables tables = new CommonTables(context, with, false);
            AnalyzedQuery body = new Queries(tables.context()).limited(query);
            return body.on(new Plan.With(tables.definitions(), body.plan()));
        });
    }

    AnalyzedQuery body(QueryBody body) {
        return query(Query.of(body));
    }

    private AnalyzedQuery limited(Query query) {
        QueryBody body = unwrapped(query.body());
        AnalyzedQuery result = body instanceof QueryBody.Select select
                ? new Selects(context, select).plan(query.distributeBy(), query.orderBy())
                : sorted(compound(query.body()), query.distributeBy(), query.orderBy());
        if (!query.distributeBy().isEmpty() || (body instanceof QueryBody.Select select && select.repartitioned())) {
            context.analysis().local.distribute(result.plan());
        }
        if (body instanceof QueryBody.Select select && query.orderBy().isEmpty()) {
            context.analysis().spread |= select.hints().stream()
                    .anyMatch(hint -> hint.shuffles() && new Hints(context).asksForSeveral(hint));
        }
        Expression limit = query.limit();
        Expression offset = query.offset();
        if (limit == null && offset == null) {
            return result;
        }
        Plan plan = new Plan.Limit(
                result.plan(),
                limit == null ? null : count(limit, "limit"),
                offset == null ? 0 : count(offset, "offset"));
        return result.on(plan);
    }

    /** Parentheses alone do not hide a SELECT's input from ORDER BY. */
    private static QueryBody unwrapped(QueryBody body) {
        return body instanceof Query inner && inner.isBare() ? unwrapped(inner.body()) : body;
    }

    private AnalyzedQuery compound(QueryBody body) {
        if (body instanceof QueryBody.SetOperation operation) {
            return combine(
                    operation, operation.inputs().stream().map(this::body).toList());
        }
        if (body instanceof QueryBody.Frame frame) {
            return new FrameSteps(context).frame(frame.rows()).query();
        }
        if (body instanceof QueryBody.Metrics metrics) {
            From view = new MetricViews(context).read(metrics);
            return new AnalyzedQuery(
                    Plan.select(view.plan(), view.scope().output()),
                    view.scope().names());
        }
        return body instanceof QueryBody.Values values ? new InlineTables(context).table(values) : query((Query) body);
    }

    /** A number of rows, as LIMIT takes it. */
    long count(Expression node, String clause) {
        Argument value = context.expressions(Scope.EMPTY).resolve(node);
        Expr.Literal constant = context.constant(value.expr());
        if (constant != null && constant.value() instanceof Integer rows && rows >= 0) {
            return rows;
        }
        String fault = constant == null
                ? "IS_UNFOLDABLE"
                : !constant.type().equals(INT) ? "DATA_TYPE" : constant.value() == null ? "IS_NULL" : "IS_NEGATIVE";
        throw SqlError.of(
                        "INVALID_LIMIT_LIKE_EXPRESSION." + fault,
                        "The %s expression \"%s\" is invalid: it must be a constant INT that is not negative.",
                        clause,
                        value.text())
                .at(node.position());
    }

    static boolean isOrderByAll(List<SortItem> orderBy) {
        return orderBy.size() == 1
                && orderBy.get(0).expression() instanceof Expression.Column column
                && String.join(".", column.name().parts()).equalsIgnoreCase("all");
    }

    /** Sorts by nothing but the output, as after DISTINCT or UNION. */
    AnalyzedQuery sorted(AnalyzedQuery input, List<Expression> distributeBy, List<SortItem> orderBy) {
        if (distributeBy.isEmpty() && orderBy.isEmpty()) {
            return input;
        }
        Scope scope = input.scope();
        List<Argument> columns = scope.columns().stream()
                .map(entry -> new Argument(entry.column(), entry.name()))
                .toList();
        Expressions expressions = context.expressions(scope).withoutStars("ORDER BY or DISTRIBUTE BY");
        SelectPlan steps = new SelectPlan(context, input.plan());
        steps.shuffle(distributeBy.stream()
                .map(key -> expressions.scalar(key, "DISTRIBUTE BY").expr())
                .toList());
        List<SortKey> keys = new ArrayList<>();
        for (SortItem item : orderBy) {
            Expression node = item.expression();
            if (node instanceof Expression.Literal literal && literal.value() instanceof Integer position) {
                keys.add(Windows.sortKey(
                        columns.get(SelectList.index(position, columns.size(), "ORDER BY", node.position())), item));
            } else if (isOrderByAll(orderBy) && scope.find(List.of("all")) == null) {
                columns.forEach(column -> keys.add(Windows.sortKey(column, item)));
            } else {
                Argument key = expressions.scalar(node, "this ORDER BY");
                Correlations.checkIndependent(key.expr(), "ORDER BY");
                SortKey ordered = Windows.sortKey(key, item);
                keys.add(LocalChain.mayFail(ordered.expr()) ? ordered.on(steps.defineKey(ordered.expr())) : ordered);
            }
        }
        steps.computeInputsOf(keys.stream().map(SortKey::expr).toList());
        return input.on(Plan.select(
                keys.isEmpty() ? steps.plan() : new Plan.Sort(steps.plan(), keys),
                input.plan().output()));
    }

    /** The inputs, cast to common types, under one operator. */
    AnalyzedQuery combine(QueryBody.SetOperation operation, List<AnalyzedQuery> written) {
        List<AnalyzedQuery> inputs = operation.byName()
                ? written.stream()
                        .map(input -> inOrderOf(written.get(0).names(), input))
                        .toList()
                : written;
        String operator = operation.operator() + (operation.all() ? " ALL" : "");
        List<DataType> types = new ArrayList<>(
                inputs.get(0).columns().stream().map(Field::type).toList());
        for (AnalyzedQuery input : inputs) {
            List<Expr.Column> columns = input.plan().output();
            if (columns.size() != types.size()) {
                throw SqlError.of(
                        "NUM_COLUMNS_MISMATCH",
                        "%s can only be performed on inputs with the same number of columns,"
                                + " but the first input has %d columns and another has %d.",
                        operator,
                        types.size(),
                        columns.size());
            }
            for (int i = 0; i < columns.size(); i++) {
                DataType common =
                        Coercion.comparison(types.get(i), columns.get(i).type());
                if (common == null
                        || !Collations.agree(types.get(i), columns.get(i).type())) {
                    throw SqlError.of(
                            "INCOMPATIBLE_COLUMN_TYPE",
                            "%s can only be performed on tables with compatible column types."
                                    + " Column %d has the types \"%s\" and \"%s\".",
                            operator,
                            i + 1,
                            types.get(i),
                            columns.get(i).type());
                }
                types.set(i, common);
            }
        }
        boolean compares = operation.operator() != QueryBody.SetOperator.UNION || !operation.all();
        if (compares) {
            types.forEach(Queries::checkSetOperand);
        }
        List<Plan> plans = inputs.stream()
                .map(input -> context.castAll(
                        operation.operator() == QueryBody.SetOperator.UNION
                                ? UnionInputs.merged(context, input.plan())
                                : input.plan(),
                        types))
                .toList();
        List<List<Expr.Column>> outputs = plans.stream().map(Plan::output).toList();
        Plan.SetOperation plan = new Plan.SetOperation(
                Plan.SetOperator.valueOf(operation.operator().name()),
                operation.all(),
                plans,
                context.newColumns(IntStream.range(0, types.size())
                        .mapToObj(i -> typing(operation.operator(), outputs, i))
                        .toList()));
        Plan result = compares && CollatedRows.areNeeded(plan) ? new CollatedRows(context).combine(plan) : plan;
        List<Expr.Column> first = inputs.get(0).plan().output();
        for (int i = 0; i < types.size(); i++) {
            if (first.get(i).type().equals(types.get(i))) {
                context.analysis()
                        .lineage
                        .describeLike(first.get(i), result.output().get(i));
            }
        }
        return inputs.get(0).on(result);
    }

    /**
     * The input with its columns in the order of these names. One with another number of them is left for the caller to
     * refuse.
     */
    private static AnalyzedQuery inOrderOf(List<String> names, AnalyzedQuery input) {
        if (names.size() != input.names().size()) {
            return input;
        }
        Scope scope = input.named(List.of()).scope();
        List<Expr.Column> columns = new ArrayList<>();
        for (String name : names) {
            Scope.Match match = scope.find(List.of(name));
            if (match == null) {
                throw SqlError.of(
                        "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
                        "Cannot resolve the column %s among %s.",
                        SqlError.quote(name),
                        input.names());
            }
            columns.add(match.entry().column());
        }
        return new AnalyzedQuery(Plan.select(input.plan(), columns), names);
    }

    private static Typing typing(QueryBody.SetOperator operator, List<List<Expr.Column>> inputs, int index) {
        List<Expr.Column> columns =
                inputs.stream().map(input -> input.get(index)).toList();
        return switch (operator) {
            case UNION -> {
                Typing any = Exprs.anyOf(columns);
                yield new Typing(FieldMetadata.like(columns.get(0).type(), any.type()), any.nullable());
            }
            case EXCEPT -> columns.get(0).typing();
            case INTERSECT -> new Typing(columns.get(0).type(), columns.stream().allMatch(Expr::nullable));
        };
    }

    static void checkSetOperand(DataType type) {
        for (Kind kind : List.of(Kind.MAP, Kind.VARIANT)) {
            if (Types.contains(type, part -> part.kind() == kind)) {
                throw SqlError.of(
                        "UNSUPPORTED_FEATURE.SET_OPERATION_ON_" + kind + "_TYPE",
                        "DISTINCT and set operations cannot be used on a column of the type \"%s\".",
                        type);
            }
        }
    }
}
