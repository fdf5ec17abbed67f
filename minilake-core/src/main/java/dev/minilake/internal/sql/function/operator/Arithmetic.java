package dev.minilake.internal.sql.function.operator;

import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.alsoInJava;
import static dev.minilake.internal.sql.plan.Exprs.exact;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.DOUBLE;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.sql.DataType;
import java.util.List;
import java.util.Set;

/**
 * The arithmetic operators on numbers. Where an operand is a date, a timestamp or an interval, the call goes on to the
 * row named {@code temporal +} (or {@code -}, {@code *}, {@code /}, {@code div}, {@code negative}).
 */
public final class Arithmetic {
    private Arithmetic() {}

    public static List<Builtin> rows() {
        return List.of(
                function("+")
                        .nullableAsBuilt()
                        .alias("-", "*", "/", "%", "div")
                        .arity(2)
                        .rule(Arithmetic::infix),
                function("mod")
                        .nullable()
                        .arity(2)
                        .rule(call -> call.forward("%").expr()),
                function("negative").arity(1).rule(Arithmetic::negative),
                function("pmod").nullable().arity(2).rule(call -> binary(call, "pmod")),
                function("positive").arity(1).rule(Arithmetic::positive),
                function("try_add").arity(2).rule(call -> call.attempt("+")),
                function("try_divide").arity(2).rule(call -> call.attempt("/")),
                function("try_mod").alias("try_remainder").arity(2).rule(call -> call.attempt("%")),
                function("try_multiply").arity(2).rule(call -> call.attempt("*")),
                function("try_subtract").arity(2).rule(call -> call.attempt("-")));
    }

    private static boolean isTemporal(DataType type) {
        return Types.isDateTime(type) || Types.isInterval(type);
    }

    private static Expr infix(CallSite call) {
        String operator = call.name();
        call.showAs("(" + call.text(0) + " " + operator + " " + call.text(1) + ")");
        if (!operator.equals("%") && (isTemporal(call.type(0)) || isTemporal(call.type(1)))) {
            var result = call.forward("temporal " + operator);
            if (!result.text().startsWith("temporal ")) {
                call.showAs(result.text());
            }
            return result.expr();
        }
        Expr result = binary(call, operator);
        return Set.of("/", "%", "div").contains(operator) ? result.withNullable(true) : result;
    }

    private static Expr binary(CallSite call, String operator) {
        DataType type = Coercion.common(call.type(0), call.type(1));
        if (type == null) {
            throw differentTypes(call);
        }
        type = Types.isVoid(type) ? operator.equals("div") ? BIGINT : DOUBLE : type;
        if (!Types.isNumeric(type) || (operator.equals("div") && Types.isFloating(type))) {
            throw call.typeError(
                    "BINARY_OP_WRONG_TYPE", "the binary operator requires a numeric input type, not \"" + type + "\".");
        }
        if (Types.isDecimal(type)) {
            return DecimalArithmetic.apply(call, operator, type);
        }
        type = operator.equals("/") ? DOUBLE : operator.equals("div") ? BIGINT : type;
        Expr left = call.cast(call.arg(0), type);
        Expr right = call.cast(call.arg(1), type);
        return switch (operator) {
            case "/" -> nonZero(left, right, "DIVIDE_BY_ZERO", "$1 / $2", row -> row.doubleAt(0) / row.doubleAt(1));
            case "div" ->
                nonZero(
                        left,
                        right,
                        "DIVIDE_BY_ZERO",
                        "$1 // $2",
                        row -> row.longAt(1) == -1 ? Math.negateExact(row.longAt(0)) : row.longAt(0) / row.longAt(1));
            case "%" -> remainder(left, right);
            case "pmod" -> positiveRemainder(call, left, right);
            case "-" -> Exprs.call(Operator.SUBTRACT, type, List.of(left, right));
            default -> commutative(operator.equals("+") ? Operator.ADD : Operator.MULTIPLY, left, right);
        };
    }

    /** In one order of operands, so that {@code b + a} matches {@code GROUP BY a + b}. */
    private static Expr commutative(Operator operator, Expr left, Expr right) {
        boolean swap = left instanceof Expr.Column a && right instanceof Expr.Column b
                ? a.id() > b.id()
                : left instanceof Expr.Literal && !(right instanceof Expr.Literal);
        return Exprs.call(operator, left.type(), swap ? List.of(right, left) : List.of(left, right));
    }

    static SqlError differentTypes(CallSite call) {
        return call.typeError(
                "BINARY_OP_DIFF_TYPES",
                "the left and right operands of the binary operator have incompatible types (\"" + call.type(0)
                        + "\" and \"" + call.type(1) + "\").");
    }

    private static Expr remainder(Expr left, Expr right) {
        // DuckDB finds an overflow in the least integer modulo -1.
        boolean safe = Types.isFloating(left.type())
                || (right instanceof Expr.Literal l && !"-1".equals(String.valueOf(l.value())));
        String template = safe ? "$1 % $2" : "$1 % CASE WHEN $2 = -1 THEN CAST(1 AS $T) ELSE $2 END";
        return nonZero(
                left,
                right,
                "REMAINDER_BY_ZERO",
                template,
                Types.isFloating(left.type())
                        ? row -> row.doubleAt(0) % row.doubleAt(1)
                        : row -> row.longAt(0) % row.longAt(1));
    }

    private static Expr positiveRemainder(CallSite call, Expr left, Expr right) {
        DataType type = left.type();
        return call.java(
                type,
                row -> {
                    if (row.doubleAt(1) == 0) {
                        throw byZero("REMAINDER_BY_ZERO");
                    }
                    if (Types.isFloating(type)) {
                        double rest = row.doubleAt(0) % row.doubleAt(1);
                        double shifted =
                                type.equals(DOUBLE) ? rest + row.doubleAt(1) : (float) (rest + row.doubleAt(1));
                        return rest < 0 ? shifted % row.doubleAt(1) : rest;
                    }
                    long rest = row.longAt(0) % row.longAt(1);
                    long shifted = type.equals(BIGINT) ? rest + row.longAt(1) : (int) (rest + row.longAt(1));
                    return rest < 0 ? shifted % row.longAt(1) : rest;
                },
                left,
                right);
    }

    private static Expr nonZero(Expr left, Expr right, String errorClass, String template, JavaBody same) {
        DataType type = left.type();
        if (right instanceof Expr.Literal literal
                && literal.value() instanceof Number number
                && number.doubleValue() != 0) {
            return alsoInJava(sql(type, template, left, right), same);
        }
        Expr failure = Exprs.raise(type, byZero(errorClass));
        String guarded = "CASE WHEN $2 = 0 THEN CASE WHEN $1 IS NOT NULL THEN $3 END ELSE " + template + " END";
        return Exprs.alsoInJavaOnNulls(sql(type, guarded, left, right, failure), row -> {
            if (row.isNull(0) || row.isNull(1)) {
                return null;
            } else if (row.doubleAt(1) == 0) {
                throw byZero(errorClass);
            }
            return same.apply(row);
        });
    }

    static SqlError byZero(String errorClass) {
        return errorClass.equals("DIVIDE_BY_ZERO")
                ? SqlError.of(errorClass, "Division by zero. Use `try_divide` to get NULL instead.")
                : SqlError.of(errorClass, "Remainder by zero. Use `try_mod` to get NULL instead.");
    }

    private static Expr negative(CallSite call) {
        if (Types.isInterval(call.type(0))) {
            return call.forward("temporal negative").expr();
        }
        Expr value = call.numeric(0);
        return alsoInJava(
                value instanceof Expr.Literal || Types.isIntegral(value.type())
                        ? sql(value.type(), "-CAST($1 AS $T)", value)
                        : exact(value.type(), "- $1", value),
                row -> Values.negate((Number) row.get(0)));
    }

    private static Expr positive(CallSite call) {
        call.showAs("(+ " + call.text(0) + ")");
        return Types.isInterval(call.type(0)) ? call.arg(0) : call.numeric(0);
    }
}
