package dev.minilake.connect.internal.frame;

import dev.minilake.internal.base.error.Position;
import dev.minilake.internal.sql.analyzer.Applied;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameExpression;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.sql.DataType;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions that clients send for what SQL writes as syntax, or under another name. */
final class ColumnFunctions {
    private static final Position HERE = Position.NONE;

    private ColumnFunctions() {}

    /** Null for a function that SQL calls in the same way. */
    static @Nullable Expression find(String name, List<Expression> arguments) {
        int count = arguments.size();
        return switch (name) {
            case "and" ->
                new Expression.And(
                        flat(arguments, term -> term instanceof Expression.And and ? and.terms() : List.of(term)),
                        HERE);
            case "or" ->
                new Expression.Or(
                        flat(arguments, term -> term instanceof Expression.Or or ? or.terms() : List.of(term)), HERE);
            case "not", "!" -> count == 1 ? new Expression.Not(arguments.get(0), HERE) : null;
            case "=", "==" -> count == 2 ? Trees.binary("=", arguments.get(0), arguments.get(1)) : null;
            case "in" ->
                count == 1
                        ? new Applied(
                                arguments,
                                value -> new Argument(
                                        Exprs.FALSE.withNullable(
                                                value.get(0).expr().nullable()),
                                        "(" + value.get(0).text() + " IN ())"))
                        : null;
            case "count" ->
                count == 1 && arguments.get(0) instanceof FrameExpression.ColumnsOf
                        ? Trees.call(name, Trees.literal(1, DataType.INT))
                        : null;
            case "product" -> Trees.ownCall(name, arguments.toArray(Expression[]::new));
            default -> null;
        };
    }

    private static List<Expression> flat(List<Expression> terms, Function<Expression, List<Expression>> parts) {
        return terms.stream().map(parts).flatMap(List::stream).toList();
    }
}
