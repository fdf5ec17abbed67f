package dev.minilake.internal.sql.analyzer;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.ast.Expression;
import dev.minilake.internal.sql.ast.FrameExpression;
import dev.minilake.internal.sql.ast.Hint;
import dev.minilake.internal.sql.ast.Name;
import dev.minilake.internal.sql.ast.SortItem;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.sql.plan.Expr;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of hints as Spark does. No hint moves a row or chooses a join here. */
final class Hints {
    private static final String JOINS = "BROADCAST(JOIN)?|MAPJOIN|MERGE(JOIN)?|SHUFFLE_(MERGE|HASH|REPLICATE_NL)";

    private final Surroundings context;

    Hints(Surroundings context) {
        this.context = context;
    }

    /** Checks a hint about joins, whose tables need not exist. */
    void checkTables(Hint hint) {
        if (hint.name().matches(JOINS) && hint.arguments().stream().anyMatch(table -> named(table) == null)) {
            throw invalid(hint, "names of tables");
        }
    }

    /** Checks a hint about partitions, and gives its columns. */
    List<Expr> keys(Hint hint, Function<Expression, Argument> resolve) {
        if (!hint.isAboutPartitions()) {
            return List.of();
        }
        List<Expression> arguments = hint.arguments();
        Object first = arguments.isEmpty() ? null : constant(arguments.get(0));
        boolean counted = first instanceof Integer || first instanceof Short || first instanceof Byte;
        if (!hint.shuffles() && (!counted || arguments.size() > 1)) {
            throw invalid(hint, "a number of partitions");
        } else if (counted && first instanceof Number count && count.intValue() <= 0) {
            throw SqlError.of("ILLEGAL_ARGUMENT", "Number of partitions (%s) must be positive.", count);
        }
        return arguments.stream()
                .skip(counted ? 1 : 0)
                .map(argument -> key(hint, argument, resolve))
                .toList();
    }

    /** Whether a checked hint about partitions asks for more than one. */
    boolean asksForSeveral(Hint hint) {
        return !hint.arguments().isEmpty()
                && constant(hint.arguments().get(0)) instanceof Number count
                && count.intValue() > 1;
    }

    private Expr key(Hint hint, Expression argument, Function<Expression, Argument> resolve) {
        Expression column = named(argument);
        if (column == null) {
            throw invalid(hint, "an optional INT and then names of columns");
        }
        Argument key = resolve.apply(column);
        return hint.name().equals("REPARTITION_BY_RANGE")
                ? Windows.sortKey(key, new SortItem(column, true, true)).expr()
                : key.expr();
    }

    /** The argument as a name, which a string may spell. */
    private @Nullable Expression named(Expression argument) {
        if (constant(argument) instanceof String text) {
            return new Expression.Column(Name.of(SqlParser.name(text), argument.position()));
        }
        return argument instanceof Expression.Column || argument instanceof FrameExpression.ColumnOf ? argument : null;
    }

    private @Nullable Object constant(Expression argument) {
        return (argument instanceof Expression.Literal || argument instanceof Expression.Parameter)
                        && context.expressions(Scope.EMPTY).resolve(argument).expr() instanceof Expr.Literal literal
                ? literal.value()
                : null;
    }

    private static SqlError invalid(Hint hint, String expected) {
        return SqlError.of("INVALID_HINT_PARAMETER", "The hint %s takes %s.", hint.name(), expected);
    }
}
