package dev.minilake.internal.sql.function.collection;

import static dev.minilake.internal.sql.function.Builtin.MANY;
import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.INT;
import static dev.minilake.sql.DataType.STRING;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Values;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.function.MersenneTwister;
import dev.minilake.internal.sql.plan.Args;
import dev.minilake.internal.sql.plan.Callee;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.internal.sql.types.Coercion;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Functions of arrays. */
public final class ArrayFunctions {
    /** The most elements that a function may make up, as {@code sequence} and {@code array_repeat} do. */
    static final int MAX_ELEMENTS = 10_000_000;

    private ArrayFunctions() {}

    public static List<Builtin> rows() {
        return List.of(
                function("array concat").arity(1, MANY).rule(ArrayFunctions::concat),
                function("array reverse")
                        .arity(1)
                        .rule(call ->
                                Exprs.unlessNull(call.arg(0), sql(call.type(0), "list_reverse($1)", call.arg(0)))),
                function("array_append")
                        .typed(0)
                        .nullableAsBuilt()
                        .rule(call -> added(call, "list_append($1, $2)"))
                        .arity(2),
                function("array_compact")
                        .arity(1)
                        .rule(call -> sql(
                                DataType.array(call.array(0).type().elementType(), false),
                                "list_filter($1, lambda x: x IS NOT NULL)",
                                call.array(0))),
                function("array_contains").nullableAsBuilt().arity(2).rule(ArrayFunctions::contains),
                function("array_distinct")
                        .arity(1)
                        .rule(call -> call.java(
                                comparable(call, call.array(0)).type(),
                                row -> distinct(row.list(0).stream()),
                                call.array(0))),
                function("array_except")
                        .alias("array_intersect", "array_union")
                        .arity(2)
                        .rule(ArrayFunctions::setOperation),
                function("array_insert").typed(0, 1).nullableAsBuilt().arity(3).rule(ArrayFunctions::insert),
                function("array_join", DataType.array(STRING), STRING)
                        .withoutCast(STRING, 1)
                        .arity(2, 3)
                        .java(STRING, ArrayFunctions::join),
                function("array_max").nullable().alias("array_min").arity(1).rule(ArrayFunctions::extreme),
                function("array_position").arity(2).rule(ArrayFunctions::position),
                function("array_prepend")
                        .typed(0)
                        .nullableAsBuilt()
                        .arity(2)
                        .rule(call -> added(call, "list_prepend($2, $1)")),
                function("array_remove").typed(0).arity(2).rule(ArrayFunctions::remove),
                function("array_repeat")
                        .withoutCast(INT, 1)
                        .nullableAsBuilt()
                        .arity(2)
                        .rule(ArrayFunctions::repeat),
                function("arrays_overlap").arity(2).nullableAsBuilt().rule(ArrayFunctions::overlap),
                function("arrays_zip").arity(0, MANY).rule(ArrayFunctions::zip),
                function("flatten").nullableAsBuilt().arity(1).rule(ArrayFunctions::flatten),
                function("sequence").arity(2, 3).rule(Sequences::sequence),
                function("shuffle").arity(1, 2).rule(ArrayFunctions::shuffle),
                function("slice")
                        .arity(3)
                        .rule(call -> call.java(
                                call.array(0).type(),
                                row -> slice(row.list(0), row.intAt(1), row.intAt(2)),
                                call.array(0),
                                call.as(1, INT),
                                call.as(2, INT))),
                function("sort_array").arity(2).defaults(Exprs.TRUE).rule(ArrayFunctions::sort));
    }

    static int checkSize(long elements) {
        if (elements > MAX_ELEMENTS || elements < 0) {
            throw tooLarge();
        }
        return (int) elements;
    }

    private static SqlError tooLarge() {
        return SqlError.of(
                "COLLECTION_SIZE_LIMIT_EXCEEDED.FUNCTION",
                "Can't create an array of more than %d elements.",
                MAX_ELEMENTS);
    }

    static void refuseNull(CallSite call) {
        if (call.args().stream().anyMatch(arg -> Types.isVoid(arg.type()))) {
            throw call.typeError(
                    "NULL_TYPE", "Null typed values cannot be used as arguments of `" + call.name() + "`.");
        }
    }

    private static Expr comparable(CallSite call, Expr array) {
        call.checkOrderable(array.type());
        return array;
    }

    /** The type in which a member and a value meet. Spark widens decimals only to test for membership. */
    static @Nullable DataType searched(CallSite call, DataType member, DataType value) {
        return call.name().contains("contains")
                ? Coercion.commonWithoutParsing(List.of(member, value))
                : Coercion.tightest(member, value);
    }

    /** The array and a value, with elements of one type. */
    private static List<Expr> withElement(CallSite call, int index) {
        Expr array = call.array(0);
        DataType element = searched(call, array.type().elementType(), call.type(index));
        if (element == null) {
            throw call.typeError(
                    "ARRAY_FUNCTION_DIFF_TYPES",
                    "The value has the type \"" + call.type(index) + "\", and the array is \"" + array.type() + "\".");
        }
        return List.of(call.cast(array, DataType.array(element)), call.cast(call.arg(index), element));
    }

    private static List<Expr> pair(CallSite call) {
        DataType element = call.args().stream().allMatch(arg -> arg.type().kind() == Kind.ARRAY)
                ? Coercion.tightest(call.type(0).elementType(), call.type(1).elementType())
                : null;
        if (element == null) {
            throw call.typeError(
                    "BINARY_ARRAY_DIFF_TYPES",
                    "Input to function `" + call.name() + "` should be two arrays with the same element type.");
        }
        return call.args().stream()
                .map(arg -> comparable(call, call.cast(arg, DataType.array(element))))
                .toList();
    }

    private static Expr repeat(CallSite call) {
        Expr count = call.as(1, INT);
        return call.javaOnNulls(
                        DataType.array(call.type(0), call.arg(0).nullable()),
                        row -> row.isNull(1) ? null : repeat(row.nullable(0), Math.max(0, row.intAt(1))),
                        call.arg(0),
                        count)
                .withNullable(count.nullable());
    }

    private static List<?> repeat(@Nullable Object value, int times) {
        checkSize(times * Values.size(value));
        return Collections.nCopies(times, value);
    }

    private static Expr concat(CallSite call) {
        if (call.args().stream().anyMatch(arg -> arg.type().kind() != Kind.ARRAY)) {
            throw call.typeError("DATA_DIFF_TYPES", "An array can be joined only with arrays.");
        }
        List<Expr> arrays = call.unify(call.args());
        Expr present = Exprs.and(arrays.stream().map(Exprs::isNotNull).toList());
        DataType type = Exprs.anyOf(arrays).type();
        Expr joined = call.unlessDoubledPast(
                sql(type, "list_concat($*)", arrays), "len", MAX_ELEMENTS, Exprs.raise(type, tooLarge()));
        return Exprs.when(present, joined, Exprs.nullOf(type));
    }

    private static Expr added(CallSite call, String template) {
        List<Expr> both = withElement(call, 1);
        return sql(withNulls(both), "CASE WHEN $1 IS NOT NULL THEN " + template + " END", both)
                .withNullable(call.arg(0).nullable());
    }

    /** The type of an array with a value added. */
    private static DataType withNulls(List<Expr> both) {
        return DataType.array(
                Types.merged(both.get(0).type().elementType(), both.get(1).type(), Boolean::logicalOr));
    }

    private static Expr contains(CallSite call) {
        refuseNull(call);
        List<Expr> both = withElement(call, 1);
        comparable(call, both.get(0));
        return sql(
                        BOOLEAN,
                        "CASE WHEN list_contains($1, $2) THEN true"
                                + " WHEN $2 IS NOT NULL AND list_count($1) = len($1) THEN false END",
                        both)
                .withNullable(Exprs.anyNullable(both) || both.get(0).type().containsNull());
    }

    private static Expr position(CallSite call) {
        refuseNull(call);
        List<Expr> both = withElement(call, 1);
        comparable(call, both.get(0));
        return sql(
                BIGINT,
                "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN coalesce(list_position($1, $2), 0) END",
                both);
    }

    private static Expr remove(CallSite call) {
        List<Expr> both = withElement(call, 1);
        return call.java(
                comparable(call, both.get(0)).type(),
                row -> row.list(0).stream()
                        .filter(item -> !Values.same(item, row.get(1)))
                        .toList(),
                both);
    }

    private static List<?> distinct(Stream<?> items) {
        Set<@Nullable Object> seen = new HashSet<>();
        return items.filter(item -> seen.add(Values.key(item))).toList();
    }

    private static Set<@Nullable Object> keys(List<?> items) {
        return items.stream().map(Values::key).collect(Collectors.toCollection(HashSet::new));
    }

    private static Expr setOperation(CallSite call) {
        List<Expr> both = pair(call);
        String name = call.name();
        DataType left = both.get(0).type();
        DataType type = switch (name) {
            case "array_union" -> Exprs.anyOf(both).type();
            case "array_intersect" ->
                DataType.array(
                        left.elementType(),
                        left.containsNull() && both.get(1).type().containsNull());
            default -> left;
        };
        return call.java(
                type,
                row -> {
                    if (name.equals("array_union")) {
                        return distinct(Stream.concat(row.list(0).stream(), row.list(1).stream()));
                    }
                    Set<@Nullable Object> other = keys(row.list(1));
                    return distinct(row.list(0).stream()
                            .filter(item -> other.contains(Values.key(item)) == name.equals("array_intersect")));
                },
                both);
    }

    private static Expr overlap(CallSite call) {
        List<Expr> both = pair(call);
        Typing either = Exprs.anyOf(both);
        return call.java(BOOLEAN, row -> overlap(row.list(0), row.list(1)), both)
                .withNullable(either.nullable() || either.type().containsNull());
    }

    private static @Nullable Boolean overlap(List<?> left, List<?> right) {
        Set<@Nullable Object> lefts = keys(left);
        Set<@Nullable Object> rights = keys(right);
        if (lefts.stream().anyMatch(key -> key != null && rights.contains(key))) {
            return Boolean.TRUE;
        }
        return !left.isEmpty() && !right.isEmpty() && (lefts.contains(null) || rights.contains(null))
                ? null
                : Boolean.FALSE;
    }

    private static Expr insert(CallSite call) {
        List<Expr> both = withElement(call, 2);
        Expr position = call.smallInteger(1);
        return call.javaOnNulls(
                        withNulls(both),
                        row -> row.isNull(0) || row.isNull(1)
                                ? null
                                : insert(row.list(0), row.intAt(1), row.nullable(2)),
                        both.get(0),
                        position,
                        both.get(1))
                .withNullable(call.arg(0).nullable() || position.nullable());
    }

    /** A position past either end is reached by adding NULLs. */
    private static List<?> insert(List<?> items, int position, @Nullable Object value) {
        if (position == 0) {
            throw SqlError.of("INVALID_INDEX_OF_ZERO", "The index 0 is invalid. An index shall be either < 0 or > 0.");
        }
        List<@Nullable Object> result = new ArrayList<>(items);
        int missing = Math.max(0, checkSize(Math.abs((long) position)) - 1 - items.size());
        result.addAll(position > 0 ? items.size() : 0, Collections.nCopies(missing, null));
        result.add(position > 0 ? position - 1 : result.size() + position + 1, value);
        return result;
    }

    private static Object join(Args row) {
        String forNull = row.size() > 2 ? row.string(2) : null;
        return row.list(0).stream()
                .map(item -> item == null ? forNull : (String) item)
                .filter(Objects::nonNull)
                .collect(Collectors.joining(row.string(1)));
    }

    private static Expr extreme(CallSite call) {
        Expr array = comparable(call, call.array(0));
        int sign = call.name().equals("array_max") ? 1 : -1;
        return call.java(
                array.type().elementType(),
                row -> row.list(0).stream()
                        .filter(Objects::nonNull)
                        .max((a, b) -> sign * Values.compare(a, b))
                        .orElse(null),
                array);
    }

    private static Expr zip(CallSite call) {
        List<Expr> arrays =
                IntStream.range(0, call.size()).mapToObj(call::array).toList();
        List<Field> fields = IntStream.range(0, call.size())
                .mapToObj(i -> new Field(
                        Objects.requireNonNullElse(call.argument(i).name(), "" + i),
                        arrays.get(i).type().elementType()))
                .toList();
        return call.java(
                DataType.array(DataType.struct(fields), false),
                row -> {
                    List<List<?>> lists = IntStream.range(0, row.size())
                            .<List<?>>mapToObj(row::list)
                            .toList();
                    return IntStream.range(
                                    0, lists.stream().mapToInt(List::size).max().orElse(0))
                            .mapToObj(i -> lists.stream()
                                    .map(list -> i < list.size() ? list.get(i) : null)
                                    .toList())
                            .toList();
                },
                arrays);
    }

    private static Expr flatten(CallSite call) {
        DataType inner = call.array(0).type().elementType();
        if (inner.kind() != Kind.ARRAY) {
            throw call.mismatch(0, "ARRAY of ARRAY");
        }
        return sql(inner, "CASE WHEN len(list_filter($1, lambda x: x IS NULL)) = 0 THEN flatten($1) END", call.arg(0))
                .withNullable(call.arg(0).nullable() || call.type(0).containsNull());
    }

    private static Expr shuffle(CallSite call) {
        long seed = call.size() > 1
                ? (Long) call.requiredConstant(1, BIGINT)
                : ThreadLocalRandom.current().nextLong();
        call.showAs("shuffle(" + call.text(0) + ")");
        return Exprs.drawn(
                new Callee.Drawn("shuffle", () -> shuffler(new MersenneTwister(seed)), false),
                call.array(0).type(),
                List.of(call.array(0)));
    }

    private static JavaBody shuffler(Random random) {
        return row -> {
            if (row.isNull(0)) {
                return null;
            }
            List<?> items = new ArrayList<>(row.list(0));
            for (int i = 0; i < items.size(); i++) {
                Collections.swap(items, i, random.nextInt(i + 1));
            }
            return items;
        };
    }

    private static List<?> slice(List<?> items, int start, int length) {
        if (start == 0 || length < 0) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE." + (start == 0 ? "START" : "LENGTH"),
                    "`slice` needs a start that is not 0 and a length that is not negative, but got %d and %d.",
                    start,
                    length);
        }
        long first = start > 0 ? start - 1L : (long) items.size() + start;
        return first < 0 || first >= items.size()
                ? List.of()
                : items.subList((int) first, (int) Math.min(items.size(), first + length));
    }

    private static Expr sort(CallSite call) {
        Expr array = comparable(call, call.array(0));
        Expr ascending = call.exactly(1, BOOLEAN);
        call.constant(1);
        return call.java(
                array.type(),
                row -> row.list(0).stream()
                        .sorted((a, b) -> row.bool(1) ? Values.compare(a, b) : Values.compare(b, a))
                        .toList(),
                array,
                ascending);
    }
}
