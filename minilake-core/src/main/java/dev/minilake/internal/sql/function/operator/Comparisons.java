package dev.minilake.internal.sql.function.operator;

import static dev.minilake.internal.sql.function.Builtin.MANY;
import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.sql.DataType.BOOLEAN;

import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.internal.sql.types.Keys;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Comparison and logic. */
public final class Comparisons {
    private static final int MANY_CONSTANTS = 500;

    private Comparisons() {}

    public static List<Builtin> rows() {
        return List.of(
                function("=")
                        .nullableAsBuilt()
                        .alias("==", "<=>", "<", "<=", ">", ">=")
                        .arity(2)
                        .rule(Comparisons::compare),
                function("and").alias("or").arity(2, MANY).rule(Comparisons::connective),
                function("between").arity(3).rule(Comparisons::between),
                function("equal_null")
                        .neverNull()
                        .arity(2)
                        .rule(call -> call.forward("<=>").expr()),
                function("greatest")
                        .nullableAsBuilt()
                        .alias("least")
                        .arity(2, MANY)
                        .rule(Comparisons::extreme),
                function("in").arity(2, MANY).rule(Comparisons::in),
                function("isnotnull")
                        .neverNull()
                        .arity(1)
                        .rule(call -> shown(call, "(%s IS NOT NULL)", Exprs.isNotNull(call.arg(0)))),
                function("isnull")
                        .neverNull()
                        .arity(1)
                        .rule(call -> shown(call, "(%s IS NULL)", Exprs.isNull(call.arg(0)))),
                function("not", BOOLEAN).alias("!").rule(call -> shown(call, "(NOT %s)", Exprs.not(call.arg(0)))));
    }

    private static Expr shown(CallSite call, String format, Expr result) {
        call.showAs(format.replace("%s", call.text(0)));
        return result;
    }

    private static Expr compare(CallSite call) {
        String operator = call.name().equals("==") ? "=" : call.name();
        call.showAs("(" + call.text(0) + " " + operator + " " + call.text(1) + ")");
        DataType type = Coercion.comparison(call.type(0), call.type(1));
        if (type == null || parsesParts(call.type(0), call.type(1))) {
            throw Arithmetic.differentTypes(call);
        }
        if (!operator.endsWith("=>") && !operator.equals("=") || type.kind() != DataType.Kind.CALENDAR_INTERVAL) {
            call.checkOrderable(type);
        }
        Expr left = call.cast(call.arg(0), type);
        Expr right = call.cast(call.arg(1), type);
        return switch (operator) {
            case "=" -> Exprs.compare(Operator.EQUAL, left, right);
            case "<=>" -> Exprs.compare(Operator.SAME, left, right);
            case "<" -> ordered(Operator.LESS, left, right);
            case "<=" -> ordered(Operator.LESS_OR_EQUAL, left, right);
            case ">" -> ordered(Operator.GREATER, left, right);
            default -> ordered(Operator.GREATER_OR_EQUAL, left, right);
        };
    }

    /** Spark compares a string with a number, but not an array of strings with one of numbers. */
    private static boolean parsesParts(DataType left, DataType right) {
        List<DataType> lefts = Types.children(left);
        List<DataType> rights = Types.children(right);
        return lefts.size() == rights.size()
                && IntStream.range(0, lefts.size())
                        .anyMatch(i -> Coercion.commonWithoutParsing(List.of(lefts.get(i), rights.get(i))) == null
                                        && !Types.isNested(lefts.get(i))
                                || parsesParts(lefts.get(i), rights.get(i)));
    }

    private static Expr ordered(Operator comparison, Expr left, Expr right) {
        return Exprs.compare(comparison, Keys.ordering(left), Keys.ordering(right));
    }

    private static Expr between(CallSite call) {
        return Exprs.and(
                List.of(call.invoke(">=", call.arg(0), call.arg(1)), call.invoke("<=", call.arg(0), call.arg(2))));
    }

    private static Expr in(CallSite call) {
        call.showAs(IntStream.range(1, call.size())
                .mapToObj(call::text)
                .collect(Collectors.joining(", ", "(" + call.text(0) + " IN (", "))")));
        DataType first = call.type(0);
        List<Expr> operands = call.unify(call.args().stream()
                .map(item -> Coercion.sameShape(first, item.type()) ? call.cast(item, first) : item)
                .toList());
        call.checkOrderable(operands.get(0).type());
        Expr value = operands.get(0);
        List<Expr> items = operands.subList(1, operands.size());
        if (items.stream().skip(1).anyMatch(Exprs::mayFail)) {
            // Spark stops at the first item that matches.
            return Exprs.joined(Operator.OR_ELSE, matches(value, items));
        }
        long constants = items.stream().filter(Expr.Literal.class::isInstance).count();
        return constants > MANY_CONSTANTS && constants < items.size()
                ? Exprs.or(matches(value, items))
                : Exprs.call(Operator.IN, BOOLEAN, operands);
    }

    /** A test for each item, in order. Neighbouring constants share one, since only a list of constants is a set. */
    private static List<Expr> matches(Expr value, List<Expr> items) {
        List<Expr> tests = new ArrayList<>();
        int start = 0;
        while (start < items.size()) {
            int end = start;
            while (end < items.size() && items.get(end) instanceof Expr.Literal) {
                end++;
            }
            if (end - start > 1) {
                List<Expr> operands = new ArrayList<>(items.subList(start, end));
                operands.add(0, value);
                tests.add(Exprs.call(Operator.IN, BOOLEAN, operands));
                start = end;
            } else {
                tests.add(Exprs.compare(Operator.EQUAL, value, items.get(start++)));
            }
        }
        return tests;
    }

    private static Expr connective(CallSite call) {
        boolean and = call.name().equals("and");
        StringBuilder text = new StringBuilder("(".repeat(call.size() - 1)).append(call.text(0));
        List<Expr> terms = new ArrayList<>();
        for (int i = 0; i < call.size(); i++) {
            text.append(i == 0 ? "" : (and ? " AND " : " OR ") + call.text(i) + ")");
            DataType type = call.type(i);
            boolean parsed = Types.isString(type) && (i > 1 || call.type(1 - i).equals(BOOLEAN));
            if (!type.equals(BOOLEAN) && !Types.isVoid(type) && !parsed) {
                boolean alike = type.equals(call.type(i == 0 ? 1 : 0));
                throw call.typeError(
                        alike ? "BINARY_OP_WRONG_TYPE" : "BINARY_OP_DIFF_TYPES",
                        "the binary operator requires the input type \"BOOLEAN\", not \"" + type + "\".");
            }
            terms.add(call.cast(call.arg(i), BOOLEAN));
        }
        call.showAs(text.toString());
        Expr plain = and ? Exprs.and(terms) : Exprs.or(terms);
        if (terms.stream().skip(1).noneMatch(Exprs::mayFail) || !Exprs.isDeterministic(plain)) {
            return plain;
        }
        // Spark stops at the first term that decides, as in: n = 0 OR total / n > 1.
        return Exprs.joined(and ? Operator.AND_THEN : Operator.OR_ELSE, terms);
    }

    private static Expr extreme(CallSite call) {
        if (Coercion.commonWithoutParsing(call.args().stream().map(Expr::type).toList()) == null) {
            throw call.typeError("DATA_DIFF_TYPES", "Input to `" + call.name() + "` should all be the same type.");
        }
        List<Expr> values = call.unify(call.args());
        DataType type = Exprs.anyOf(values).type();
        call.checkOrderable(type);
        boolean nullable = values.stream().allMatch(Expr::nullable);
        int sign = call.name().equals("least") ? -1 : 1;
        JavaBody chosen = row -> row.all().stream()
                .filter(Objects::nonNull)
                .max((a, b) -> sign * Values.compare(a, b))
                .orElse(null);
        Expr result = Types.isNested(type)
                ? call.javaOnNulls(type, chosen, values)
                : Exprs.alsoInJavaOnNulls(Exprs.sql(type, call.name() + "($*)", values), chosen);
        return result.withNullable(nullable);
    }
}
