package dev.minilake.internal.sql.function.aggregate;

import static dev.minilake.internal.sql.function.Builtin.MANY;
import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.sql.DataType.DOUBLE;
import static dev.minilake.sql.DataType.INT;

import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.sql.DataType;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The functions that exist only over a window. */
public final class WindowFunctions {
    private WindowFunctions() {}

    public static List<Builtin> rows() {
        return List.of(
                window("cume_dist").neverNull().rule(call -> over("cume_dist", DOUBLE)),
                window("dense_rank")
                        .neverNull()
                        .alias("rank", "percent_rank")
                        .arity(0, MANY)
                        .rule(WindowFunctions::rank),
                window("lag")
                        .nullableAsBuilt()
                        .alias("lead")
                        .arity(4)
                        .defaults(literal(1), Exprs.nullOf(DataType.VOID), Exprs.FALSE)
                        .takes(Builtin.Clause.IGNORE_NULLS)
                        .rule(WindowFunctions::offset),
                window("nth_value")
                        .arity(3)
                        .defaults(Exprs.FALSE)
                        .takes(Builtin.Clause.IGNORE_NULLS)
                        .rule(call -> picking(call, call.arg(0), positive(call, 1))),
                window("ntile")
                        .neverNull()
                        .arity(1)
                        .defaults(literal(1))
                        .rule(call -> over("ntile", INT, positive(call, 0))),
                window("row_number").neverNull().rule(call -> over("row_number", INT)));
    }

    private static Builtin window(String name) {
        return function(name).kind(Builtin.Kind.WINDOW);
    }

    private static Expr over(String function, DataType type, Expr... args) {
        return Exprs.narrowed(new Expr.Aggregate(function, List.of(args), type, false, false, null, List.of()));
    }

    /** One row's value. The call's last argument is another way to say IGNORE NULLS. */
    private static Expr picking(CallSite call, Expr... args) {
        int flag = call.size() - 1;
        boolean skipNulls = Boolean.TRUE.equals(call.modifiers().ignoreNulls())
                || (Boolean) call.requiredConstant(flag, DataType.BOOLEAN);
        String end = skipNulls && call.name().equals("nth_value") ? ") ignore nulls" : ")";
        call.showAs(IntStream.range(0, flag)
                .mapToObj(call::text)
                .collect(Collectors.joining(", ", call.name() + "(", end)));
        DataType type = call.type(0);
        return Exprs.narrowed(new Expr.Aggregate(call.name(), List.of(args), type, false, skipNulls, null, List.of()));
    }

    /** Spark accepts arguments here, and ignores them. */
    private static Expr rank(CallSite call) {
        call.showAs(call.name().toUpperCase(Locale.ROOT) + "()");
        return over(call.name(), call.name().equals("percent_rank") ? DOUBLE : INT);
    }

    private static Expr offset(CallSite call) {
        Expr rows = Exprs.literal(call.requiredConstant(1, INT), INT);
        Expr absent = call.as(2, call.type(0));
        return picking(call, call.arg(0), rows, absent).withNullable(call.arg(0).nullable() || absent.nullable());
    }

    private static Expr positive(CallSite call, int index) {
        int value = (Integer) call.requiredConstant(index, INT);
        if (value <= 0) {
            throw call.typeError("VALUE_OUT_OF_RANGE", "The value must be positive, and is " + value + ".");
        }
        return literal(value);
    }
}
