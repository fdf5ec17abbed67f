package dev.minilake.internal.sql.analyzer;

import static dev.minilake.sql.DataType.BOOLEAN;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.Query;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Expr.Subquery.Use;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.internal.sql.types.Collations;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.List;

/** Queries inside expressions. */
final class Subqueries {
    private final Expressions expressions;
    private final Surroundings context;
    private final Outer outer;

    Subqueries(Expressions expressions) {
        this.expressions = expressions;
        this.context = expressions.context();
        this.outer = new Outer(expressions.names(), context.outer());
    }

    /** Spark drops the last sort of a subquery, unless EXISTS has put a limit on it. */
    private Plan plan(Query query, Use use) {
        return FallibleKeys.spared(
                context, new Queries(context.inside(outer)).query(query).plan(), use == Use.EXISTS);
    }

    private Expr subquery(Use use, Plan plan, List<Expr> args, Typing typing) {
        return new Expr.Subquery(use, plan, args, outer.columns(), typing);
    }

    Argument scalar(Query query) {
        Plan plan = plan(query, Use.SCALAR);
        if (plan.output().size() != 1) {
            throw SqlError.of(
                    "INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
                    "Scalar subquery must return only one column, but got %d.",
                    plan.output().size());
        }
        return new Argument(
                subquery(
                        Use.SCALAR,
                        plan,
                        List.of(),
                        plan.output().get(0).orNull().typing()),
                "scalarsubquery(" + outer.text() + ")");
    }

    Argument exists(Query query) {
        return new Argument(
                subquery(Use.EXISTS, plan(query, Use.EXISTS), List.of(), new Typing(BOOLEAN, false)),
                "exists(" + outer.text() + ")");
    }

    /** Spark runs these as joins, and so gives false where the standard says NULL. */
    Argument in(Expression.InQuery node, boolean negated) {
        Argument value = expressions.resolve(node.value());
        Plan plan = plan(node.query(), Use.IN);
        List<Expr.Column> output = plan.output();
        List<Expr> operands = !(node.value() instanceof Expression.Row)
                ? List.of(value.expr())
                : value.expr().is(Operator.STRUCT) ? value.expr().children() : Exprs.fields(value.expr());
        if (operands.size() != output.size()) {
            throw SqlError.of(
                    "DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH",
                    "The left side of an IN subquery has %d columns, and the subquery has %d.",
                    operands.size(),
                    output.size());
        }
        List<Expr> cast = new ArrayList<>();
        List<Expr> rows = new ArrayList<>();
        for (Expr operand : operands) {
            Expr column = output.get(cast.size());
            DataType type = Collations.prevailing(comparable(operand.type(), column.type()), List.of(operand, column));
            cast.add(Collations.key(context.cast(operand, type), type));
            rows.add(Collations.key(context.cast(column, type), type));
        }
        Plan matching = rows.equals(output) ? plan : context.project(plan, rows);
        Expr member = subquery(Use.IN, matching, cast, new Typing(BOOLEAN, true));
        String text = "(" + value.text() + " IN (listquery(" + outer.text() + ")))";
        Expr test = Exprs.isTrue(negated ? Exprs.not(member) : member)
                .withNullable(Exprs.anyNullable(cast) || Exprs.anyNullable(matching.output()));
        return new Argument(test, negated ? "(NOT " + text + ")" : text);
    }

    /** A filter takes NULL as false anyway, and DuckDB plans a bare IN as a semi join. */
    static Expr asFilter(Expr condition) {
        return condition.is(Operator.IS_TRUE) ? condition.children().get(0) : condition;
    }

    private static DataType comparable(DataType left, DataType right) {
        DataType type = Coercion.comparison(left, right);
        if (type == null || !Types.isOrderable(type)) {
            throw SqlError.of(
                    type == null
                            ? "DATATYPE_MISMATCH.IN_SUBQUERY_DATA_TYPE_MISMATCH"
                            : "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE",
                    "An IN subquery cannot compare \"%s\" with \"%s\".",
                    left,
                    right);
        }
        return type;
    }
}
