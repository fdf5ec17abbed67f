package dev.minilake.internal.sql.function.aggregate;

import static dev.minilake.internal.sql.function.Builtin.MANY;
import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.exact;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.BINARY;
import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.DOUBLE;
import static dev.minilake.sql.DataType.STRING;
import static dev.minilake.sql.DataType.TINYINT;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Decimals;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.internal.sql.plan.SortKey;
import dev.minilake.internal.sql.types.Keys;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Kind;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** The everyday aggregates, and the parts that the others are built from. */
public final class Aggregates {
    private Aggregates() {}

    public static List<Builtin> rows() {
        return List.of(
                aggregate("any_value")
                        .arity(1, 2)
                        .takes(Builtin.Clause.IGNORE_NULLS)
                        .rule(call -> pick(call, "first")),
                aggregate("avg").alias("mean", "try_avg").arity(1).rule(Aggregates::average),
                aggregate("bit_and")
                        .alias("bit_or", "bit_xor")
                        .arity(1)
                        .rule(call -> same(call, call.name(), call.integral(0))),
                aggregate("bool_and", BOOLEAN).alias("every").rule(call -> same(call, "bool_and", call.arg(0))),
                aggregate("bool_or", BOOLEAN).alias("any", "some").rule(call -> same(call, "bool_or", call.arg(0))),
                aggregate("collect_list")
                        .neverNull()
                        .alias("array_agg")
                        .shownAs("collect_list")
                        .arity(1)
                        .rule(call -> collect(call, false)),
                aggregate("collect_set").neverNull().arity(1).rule(call -> collect(call, true)),
                aggregate("count").neverNull().arity(1, MANY).rule(Aggregates::count),
                aggregate("count_if", BOOLEAN)
                        .neverNull()
                        .rule(call -> of(call, "count", BIGINT, call.arg(0)).where(call.arg(0))),
                aggregate("first")
                        .alias("first_value")
                        .arity(1, 2)
                        .takes(Builtin.Clause.IGNORE_NULLS)
                        .rule(call -> pick(call, "first")),
                aggregate("grouping")
                        .neverNull()
                        .arity(1)
                        .rule(call -> sql(TINYINT, "$1", of(call, "grouping", BIGINT, call.arg(0)))),
                aggregate("grouping_id")
                        .neverNull()
                        .arity(0, MANY)
                        .rule(call ->
                                of(call, "grouping_id", BIGINT, call.args().toArray(Expr[]::new))),
                aggregate("last")
                        .alias("last_value")
                        .arity(1, 2)
                        .takes(Builtin.Clause.IGNORE_NULLS)
                        .rule(call -> pick(call, "last")),
                aggregate("listagg")
                        .alias("string_agg")
                        .arity(2)
                        .defaults(Exprs.nullOf(DataType.VOID))
                        .takes(Builtin.Clause.WITHIN_GROUP)
                        .rule(Aggregates::listagg),
                aggregate("max").alias("min").arity(1).rule(Aggregates::extreme),
                aggregate("max_by").alias("min_by").arity(2).rule(Aggregates::extremeBy),
                aggregate("sum").alias("try_sum").arity(1).rule(Aggregates::sum));
    }

    static Builtin aggregate(String name, DataType... parameterTypes) {
        return function(name, parameterTypes).kind(Builtin.Kind.AGGREGATE);
    }

    /** One of DuckDB's aggregates, DISTINCT if the call is. */
    static Expr.Aggregate of(CallSite call, String function, DataType type, Expr... args) {
        return new Expr.Aggregate(
                function, List.of(args), type, call.modifiers().distinct(), false, null, List.of());
    }

    /** The group's values that are not NULL, for Java to go through; NULL if there are none. */
    static Expr values(CallSite call, Expr value) {
        return of(call, "list", DataType.array(value.type()), value).where(Exprs.isNotNull(value));
    }

    private static Expr same(CallSite call, String function, Expr value) {
        return Exprs.narrowed(of(call, function, value.type(), value));
    }

    private static Expr count(CallSite call) {
        if (call.size() == 1) {
            return of(call, "count", BIGINT, call.modifiers().distinct() ? Keys.grouping(call.arg(0)) : call.arg(0));
        }
        return of(call, "count", BIGINT, Keys.grouping(Exprs.tuple(call.args())))
                .where(Exprs.and(call.args().stream().map(Exprs::isNotNull).toList()));
    }

    private static Expr pick(CallSite call, String function) {
        boolean skipNulls = Boolean.TRUE.equals(call.modifiers().ignoreNulls());
        call.showAs(
                (skipNulls && !call.name().equals("any_value") ? function : call.name()) + "(" + call.text(0) + ")");
        skipNulls |= call.size() > 1 && (Boolean) call.requiredConstant(1, BOOLEAN);
        return new Expr.Aggregate(
                function, List.of(call.arg(0)), call.type(0), call.modifiers().distinct(), skipNulls, null, List.of());
    }

    private static Expr collect(CallSite call, boolean set) {
        Expr value = call.arg(0);
        if (set && Types.contains(value.type(), type -> type.kind() == Kind.MAP)) {
            throw call.typeError("UNSUPPORTED_INPUT_TYPE", "The input of `collect_set` can't be \"MAP\" type data.");
        }
        DataType type = DataType.array(value.type(), false);
        Expr list = new Expr.Aggregate(
                "list",
                List.of(value),
                type,
                set || call.modifiers().distinct(),
                false,
                Exprs.isNotNull(value),
                List.of());
        return Exprs.alsoInJavaOnNulls(
                sql(type, "coalesce($1, [])", list), row -> row.isNull(0) ? List.of() : row.get(0));
    }

    private static Expr extreme(CallSite call) {
        Expr value = call.arg(0);
        call.checkOrderable(value.type());
        return Types.isNested(value.type()) || Types.isCollated(value.type())
                ? of(call, "arg_" + call.name(), value.type(), value, Keys.ordering(value))
                : of(call, call.name(), value.type(), value);
    }

    private static Expr extremeBy(CallSite call) {
        call.checkOrderable(call.type(1));
        String function = call.name().equals("max_by") ? "arg_max_null" : "arg_min_null";
        return Exprs.narrowed(of(call, function, call.type(0), call.arg(0), Keys.ordering(call.arg(1))));
    }

    /** A number or an interval; as in Spark, a timestamp counts as its seconds. */
    static Expr summable(CallSite call, int index) {
        if (call.type(index).kind() == Kind.TIMESTAMP) {
            return call.cast(call.arg(index), DOUBLE);
        }
        return Types.isAnsiInterval(call.type(index)) ? call.arg(index) : call.numeric(index);
    }

    private static Expr sum(CallSite call) {
        return total(call, summable(call, 0));
    }

    private static Expr total(CallSite call, Expr value) {
        DataType from = value.type();
        DataType type = Types.isDecimal(from)
                ? Decimals.bounded(from.precision() + 10, from.scale())
                : Types.isIntegral(from) ? BIGINT : Types.isFloating(from) ? DOUBLE : from;
        Expr sum = of(call, "sum", type, value);
        boolean lenient = call.name().startsWith("try_");
        if (Types.isDecimal(from) && from.precision() + 10 > DataType.MAX_PRECISION) {
            // DuckDB lets a sum of decimals grow past 38 digits, and then fails in a way that TRY cannot catch.
            JavaBody added = row -> Decimals.fit(
                    row.list(0).stream().map(BigDecimal.class::cast).reduce(BigDecimal.ZERO, BigDecimal::add), type);
            return lenient
                    ? call.java(type, Exprs.orNull(added), values(call, value))
                    : sql(type, "CAST($1 AS VARCHAR)", sum);
        }
        return lenient ? exact(type, "TRY_CAST($1 AS $T)", sum) : Exprs.narrowed(sum);
    }

    private static Expr average(CallSite call) {
        Expr value = summable(call, 0);
        DataType from = value.type();
        if (!Types.isDecimal(from) && !Types.isAnsiInterval(from)) {
            return of(call, "avg", DOUBLE, call.cast(value, DOUBLE));
        }
        Expr sum = total(call, value);
        Expr count = of(call, "count", BIGINT, value);
        if (Types.isAnsiInterval(from)) {
            return call.invoke("/", sum, count);
        }
        DataType type = Decimals.bounded(from.precision() + 4, from.scale() + 4);
        JavaBody mean = row -> Decimals.fit(
                row.decimal(0).divide(BigDecimal.valueOf(row.longAt(1)), type.scale(), RoundingMode.HALF_UP), type);
        return call.java(type, call.name().startsWith("try_") ? Exprs.orNull(mean) : mean, sum, count);
    }

    private static Expr listagg(CallSite call) {
        Expr value = call.as(0, STRING, BINARY);
        DataType type = value.type();
        if (!Types.isVoid(call.type(1)) && !call.as(1, STRING, BINARY).type().equals(type)) {
            throw call.typeError("DATA_DIFF_TYPES", "The value and the delimiter should be of the same type.");
        }
        Object delimiter = call.constant(1, type);
        List<SortKey> order = call.modifiers().withinGroup();
        boolean distinct = call.modifiers().distinct();
        if (distinct && order.stream().anyMatch(key -> !key.expr().equals(call.arg(0)))) {
            throw SqlError.of(
                    "INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT",
                    "With DISTINCT, %s can only be ordered by the value that it joins.",
                    SqlError.quote(call.name()));
        }
        order.forEach(key -> call.checkOrderable(key.expr().type()));
        // DuckDB's order of distinct values changes from run to run.
        List<SortKey> keys = (distinct && order.isEmpty() ? List.of(new SortKey(call.arg(0), true, true)) : order)
                .stream().map(key -> key.on(Keys.ordering(key.expr()))).toList();
        Expr listed = distinct ? call.arg(0) : value;
        Expr list = call.cast(
                new Expr.Aggregate(
                        "list",
                        List.of(listed),
                        DataType.array(listed.type()),
                        distinct,
                        false,
                        Exprs.isNotNull(listed),
                        keys),
                DataType.array(type));
        if (type.equals(STRING)) {
            return sql(STRING, "array_to_string($1, $2)", list, literal(delimiter == null ? "" : (String) delimiter));
        }
        return call.java(
                BINARY, row -> joinBytes(row.list(0), delimiter == null ? new byte[0] : (byte[]) delimiter), list);
    }

    private static byte[] joinBytes(List<?> parts, byte[] delimiter) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (int i = 0; i < parts.size(); i++) {
            joined.writeBytes(i == 0 ? new byte[0] : delimiter);
            joined.writeBytes((byte[]) parts.get(i));
        }
        return joined.toByteArray();
    }
}
