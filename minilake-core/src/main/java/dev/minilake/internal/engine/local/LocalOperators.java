package dev.minilake.internal.engine.local;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.sql.DataType;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@link Operator}s in Java. Where one would fail it need not say why, since DuckDB then runs the query. */
final class LocalOperators {
    private LocalOperators() {}

    static Formula of(Operator operator, Expr.Call call, Formula[] args) {
        DataType type = call.type();
        return switch (operator) {
            case AND, OR, AND_THEN, OR_ELSE -> connective(operator, args);
            case NOT -> row -> args[0].of(row) instanceof Boolean flag ? (Object) !flag : null;
            case IS_NULL -> row -> args[0].of(row) == null;
            case IS_NOT_NULL -> row -> args[0].of(row) != null;
            case IS_TRUE -> args[0]::holdsFor;
            case EQUAL, SAME, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL, IN -> {
                Declined.unless(!Types.isNested(call.args().get(0).type()), "a comparison of nested values");
                yield comparison(operator, args);
            }
            case COALESCE -> coalesce(args);
            case ADD, SUBTRACT, MULTIPLY ->
                row -> {
                    Number left = (Number) args[0].of(row);
                    Number right = (Number) args[1].of(row);
                    return left == null || right == null ? null : arithmetic(operator, left, right, type);
                };
            case WIDEN -> row -> Values.fit(args[0].of(row), type);
            case COLLATE, TRY -> args[0];
            case ARRAY, STRUCT -> row -> Collections.unmodifiableList(Arrays.asList(Formula.all(args, row)));
            case FIELD ->
                row -> args[0].of(row) instanceof List<?> fields
                        ? fields.get((Integer) Objects.requireNonNull(args[1].of(row)))
                        : null;
            case RAISE, UNNEST ->
                row -> {
                    throw new Declined("a failure");
                };
        };
    }

    private static Formula connective(Operator operator, Formula[] terms) {
        Boolean deciding = operator == Operator.OR || operator == Operator.OR_ELSE;
        boolean inTurn = operator == Operator.AND_THEN || operator == Operator.OR_ELSE;
        return row -> {
            boolean decided = false;
            boolean unknown = false;
            for (int i = 0; i < terms.length && !(decided && inTurn); i++) {
                Object value = terms[i].of(row);
                decided |= deciding.equals(value);
                unknown |= value == null;
            }
            return unknown && !decided ? null : (Object) (decided == deciding);
        };
    }

    private static Formula comparison(Operator operator, Formula[] args) {
        if (operator == Operator.IN) {
            return row -> {
                List<@Nullable Object> values = Arrays.asList(Formula.all(args, row));
                return in(values.get(0), values.subList(1, values.size()));
            };
        }
        return row -> {
            Object left = args[0].of(row);
            Object right = args[1].of(row);
            if (left == null || right == null) {
                return operator == Operator.SAME ? (Object) (left == null && right == null) : null;
            }
            int order = LocalValues.compare(left, right);
            return switch (operator) {
                case LESS -> order < 0;
                case LESS_OR_EQUAL -> order <= 0;
                case GREATER -> order > 0;
                case GREATER_OR_EQUAL -> order >= 0;
                default -> order == 0;
            };
        };
    }

    static @Nullable Boolean in(@Nullable Object sought, List<@Nullable Object> items) {
        boolean unknown = false;
        for (Object item : items) {
            if (sought == null || item == null) {
                unknown = true;
            } else if (LocalValues.compare(sought, item) == 0) {
                return true;
            }
        }
        return unknown ? null : Boolean.FALSE;
    }

    private static Formula coalesce(Formula[] args) {
        return row -> {
            Object value = null;
            for (int i = 0; i < args.length && value == null; i++) {
                value = args[i].of(row);
            }
            return value;
        };
    }

    static Object arithmetic(Operator operator, Number left, Number right, DataType type) {
        boolean product = operator == Operator.MULTIPLY;
        boolean sum = operator == Operator.ADD;
        if (Types.isIntegral(type)) {
            long a = left.longValue();
            long b = right.longValue();
            return LocalValues.whole(
                    product ? Math.multiplyExact(a, b) : sum ? Math.addExact(a, b) : Math.subtractExact(a, b), type);
        } else if (Types.isDecimal(type)) {
            BigDecimal a = (BigDecimal) left;
            BigDecimal b = (BigDecimal) right;
            return Objects.requireNonNull(Values.fit(product ? a.multiply(b) : sum ? a.add(b) : a.subtract(b), type));
        }
        Declined.unless(Types.isFloating(type), "arithmetic on its type");
        // A double has room for the exact result on two floats to be rounded right.
        double a = left.doubleValue();
        double b = right.doubleValue();
        return Objects.requireNonNull(Values.fit(product ? a * b : sum ? a + b : a - b, type));
    }
}
