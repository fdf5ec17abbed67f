package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.QueryBody;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.internal.sql.types.Collations;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** VALUES. */
final class InlineTables {
    private final Surroundings context;
    private final Expressions expressions;

    InlineTables(Surroundings context) {
        this.context = context;
        this.expressions = context.expressions(Scope.EMPTY);
    }

    AnalyzedQuery table(QueryBody.Values values) {
        List<List<Argument>> rows = rows(values, (index, cell) -> cell(cell));
        List<String> names = names(rows.get(0));
        List<DataType> types = IntStream.range(0, names.size())
                .mapToObj(i -> commonType(rows, i, names.get(i)))
                .toList();
        AnalyzedQuery table = result(rows, (index, cell) -> context.cast(cell, types.get(index)));
        context.analysis().local.add(table.plan());
        return table;
    }

    /** The rows of an INSERT, each cell of which is converted on its own. */
    AnalyzedQuery assigned(
            QueryBody.Values values, IntFunction<Expr> defaultOf, BiFunction<Integer, Expr, Expr> assign) {
        return result(
                rows(values, (index, cell) -> isDefault(cell) ? Argument.of(defaultOf.apply(index)) : cell(cell)),
                assign);
    }

    private static boolean isDefault(Expression cell) {
        return cell instanceof Expression.Column column
                && String.join(".", column.name().parts()).equalsIgnoreCase("default");
    }

    private Argument cell(Expression node) {
        Argument cell = expressions.resolve(node);
        if (cell.expr() instanceof Expr.Literal) {
            return cell;
        } else if (cell.expr().contains(Expr.Subquery.class)) {
            throw SqlError.of(
                            "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.SCALAR_SUBQUERY_IN_VALUES",
                            "VALUES cannot have a subquery. Use SELECT instead.")
                    .at(node.position());
        } else if (!Exprs.isDeterministic(cell.expr())
                || Correlations.readsOuter(context, cell.expr())
                || cell.expr()
                        .contains(part -> part instanceof Expr.Aggregate
                                || part instanceof Expr.Window
                                || part instanceof Expr.Generator
                                || isRaisedByUser(part))
                || hasLambda(node)) {
            throw SqlError.of(
                            "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
                            "Cannot evaluate the expression \"%s\" in inline table definition. Use SELECT instead.",
                            cell.text())
                    .at(node.position());
        }
        return cell;
    }

    /** Spark does not count {@code raise_error} as a constant, even in a branch that is not taken. */
    private static boolean isRaisedByUser(Expr part) {
        return part.is(Operator.RAISE)
                && part.children().get(0) instanceof Expr.Literal errorClass
                && SqlError.USER_RAISED.equals(errorClass.value());
    }

    private static boolean hasLambda(Expression cell) {
        return cell instanceof Expression.Lambda
                || (cell instanceof Expression.Call call
                        && call.arguments().stream().anyMatch(InlineTables::hasLambda));
    }

    private static List<List<Argument>> rows(
            QueryBody.Values values, BiFunction<Integer, Expression, Argument> resolve) {
        int width = values.rows().get(0).size();
        List<List<Argument>> rows = new ArrayList<>();
        for (List<Expression> row : values.rows()) {
            if (row.size() != width) {
                throw SqlError.of(
                                "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH",
                                "Inline table expected %d columns but found %d columns in row %d.",
                                width,
                                row.size(),
                                rows.size())
                        .at(row.get(0).position());
            }
            rows.add(IntStream.range(0, width)
                    .mapToObj(i -> resolve.apply(i, row.get(i)))
                    .toList());
        }
        return rows;
    }

    private static List<String> names(List<Argument> firstRow) {
        return IntStream.range(0, firstRow.size())
                .mapToObj(i -> Objects.requireNonNullElse(firstRow.get(i).name(), "col" + (i + 1)))
                .toList();
    }

    private static DataType commonType(List<List<Argument>> rows, int index, String name) {
        List<DataType> types = rows.stream().map(row -> row.get(index).type()).toList();
        DataType common = Coercion.commonWithoutParsing(types);
        if (common == null || !types.stream().allMatch(type -> Collations.agree(common, type))) {
            throw SqlError.of(
                    "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
                    "Found incompatible types in the column %s for inline table: %s.",
                    SqlError.quote(name),
                    types.stream().map(DataType::toString).distinct().toList());
        }
        return common;
    }

    private AnalyzedQuery result(List<List<Argument>> rows, BiFunction<Integer, Expr, Expr> convert) {
        List<List<Expr>> cells = rows.stream()
                .map(row -> IntStream.range(0, row.size())
                        .mapToObj(i -> convert.apply(i, row.get(i).expr()))
                        .toList())
                .toList();
        return new AnalyzedQuery(
                new Plan.Values(
                        cells,
                        context.newColumns(IntStream.range(0, cells.get(0).size())
                                .mapToObj(i -> Exprs.anyOf(
                                        cells.stream().map(row -> row.get(i)).toList()))
                                .toList())),
                names(rows.get(0)));
    }
}
