package dev.minilake.internal.sql.function.generator;

import static dev.minilake.internal.sql.function.Builtin.MANY;
import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.exact;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.BIGINT;
import static dev.minilake.sql.DataType.INT;
import static dev.minilake.sql.DataType.STRING;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.CollationList;
import dev.minilake.internal.base.value.Types;
import dev.minilake.internal.base.value.Variant;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Typing;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Field;
import dev.minilake.sql.DataType.Kind;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Functions that give rows. */
public final class GeneratorFunctions {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
            .build();

    private GeneratorFunctions() {}

    public static List<Builtin> rows() {
        return List.of(
                generator("collations")
                        .arity(0)
                        .rule(call -> rows(
                                call, Exprs.literal(CollationList.rows(), DataType.array(CollationList.ROW, false)))),
                generator("explode")
                        .alias("explode_outer", "posexplode", "posexplode_outer")
                        .arity(1)
                        .parameters("collection")
                        .rule(call -> rows(call, explode(call))),
                generator("inline")
                        .alias("inline_outer")
                        .arity(1)
                        .parameters("input")
                        .rule(call -> rows(call, inline(call))),
                generator("json_tuple").arity(2, MANY).rule(call -> rows(call, jsonTuple(call))),
                function("range bounds").shownAs("range").arity(1, 4).rule(GeneratorFunctions::rangeBounds),
                Builtin.unsupported("sql_keywords", "Databricks' grammar, which it lists, is not public"),
                Builtin.unsupported("read_kafka", "statements do not reach the network")
                        .alias("read_kinesis", "read_pubsub", "read_pulsar", "remote_query"),
                Builtin.unsupported("cloud_files_state", "checkpoints have a format of MiniLake's own")
                        .alias("read_state_metadata", "read_statestore"),
                generator("stack").arity(2, MANY).rule(call -> rows(call, stack(call))),
                generator("variant_explode")
                        .alias("variant_explode_outer")
                        .arity(1)
                        .parameters("input")
                        .rule(call -> rows(call, variantMembers(call))),
                generator("window").arity(2, 4).rule(call -> rows(call, TimeWindows.windows(call))),
                function("window_time").nullable().arity(1).rule(TimeWindows::lastMoment),
                function("session_window").arity(2).rule(TimeWindows::session));
    }

    private static Builtin generator(String name) {
        return function(name).kind(Builtin.Kind.GENERATOR);
    }

    private static Expr rows(CallSite call, Expr structs) {
        Expr.Generator generator = new Expr.Generator(structs);
        return call.name().endsWith("_outer") ? generator.outer() : generator;
    }

    private static Expr explode(CallSite call) {
        DataType type = call.type(0);
        if (type.kind() != Kind.ARRAY && type.kind() != Kind.MAP) {
            throw call.mismatch(0, "ARRAY or MAP");
        }
        boolean map = type.kind() == Kind.MAP;
        boolean numbered = call.name().startsWith("pos");
        Expr items = map ? Exprs.entries(call.arg(0)) : call.arg(0);
        List<Field> fields = new ArrayList<>(numbered ? List.of(new Field("pos", INT, false, null)) : List.of());
        fields.addAll(
                map
                        ? items.type().elementType().fields()
                        : List.of(Typing.ofElement(type).named("col")));
        String cells = (numbered ? "i - 1, " : "") + (map ? "x.key, x.value" : "x");
        Expr rows = sql(
                DataType.array(DataType.struct(fields), false),
                "list_transform($1, lambda x, i: row(" + cells + "))",
                items);
        return map
                ? rows
                : Exprs.alsoInJava(
                        rows,
                        a -> IntStream.range(0, a.list(0).size())
                                .mapToObj(
                                        i -> Arrays.asList(i, a.list(0).get(i)).subList(numbered ? 0 : 1, 2))
                                .toList());
    }

    private static Expr inline(CallSite call) {
        if (call.type(0).kind() != Kind.ARRAY || call.type(0).elementType().kind() != Kind.STRUCT) {
            throw call.mismatch(0, "ARRAY<STRUCT>");
        }
        return call.arg(0);
    }

    private static Expr stack(CallSite call) {
        call.require(0, INT::equals, "INT", INT);
        int height = (Integer) call.requiredConstant(0, INT);
        if (height <= 0 || height > 1_000_000) {
            throw call.typeError(
                    "VALUE_OUT_OF_RANGE", "The number of rows must be between 1 and 1000000, and is " + height + ".");
        }
        List<Expr> cells = call.args().subList(1, call.size());
        int width = (cells.size() + height - 1) / height;
        List<Field> fields = new ArrayList<>();
        for (int column = 0; column < width; column++) {
            List<DataType> types = IntStream.iterate(column, i -> i < cells.size(), i -> i + width)
                    .mapToObj(i -> cells.get(i).type())
                    .filter(type -> !Types.isVoid(type))
                    .distinct()
                    .toList();
            if (types.size() > 1) {
                throw call.typeError(
                        "STACK_COLUMN_DIFF_TYPES", "The column " + column + " has the types " + types + ".");
            }
            fields.add(new Field("col" + column, types.isEmpty() ? DataType.VOID : types.get(0)));
        }
        DataType rowType = DataType.struct(fields);
        IntFunction<Expr> cell = i -> call.cast(
                i < cells.size() ? cells.get(i) : Exprs.nullOf(DataType.VOID),
                fields.get(i % width).type());
        return Exprs.array(
                rowType,
                IntStream.range(0, height)
                        .mapToObj(row -> Exprs.struct(
                                rowType,
                                IntStream.range(row * width, (row + 1) * width)
                                        .mapToObj(cell)
                                        .toList()))
                        .toList());
    }

    private static Expr variantMembers(CallSite call) {
        DataType rowType = DataType.struct(List.of(
                new Field("pos", INT, false, null),
                new Field("key", STRING),
                new Field("value", DataType.VARIANT, false, null)));
        return call.java(
                DataType.array(rowType, false),
                row -> {
                    Variant variant = (Variant) row.get(0);
                    List<List<?>> members = new ArrayList<>();
                    variant.elements().forEach(element -> members.add(Arrays.asList(members.size(), null, element)));
                    variant.fields().forEach((key, value) -> members.add(List.of(members.size(), key, value)));
                    return members;
                },
                call.require(0, DataType.VARIANT::equals, "VARIANT", DataType.VARIANT));
    }

    private static Expr jsonTuple(CallSite call) {
        if (!call.args().stream().allMatch(arg -> arg.type().equals(STRING))) {
            throw call.typeError("NON_STRING_TYPE", "All arguments of the function `json_tuple` must be strings.");
        }
        List<Field> fields = IntStream.range(0, call.size() - 1)
                .mapToObj(i -> new Field("c" + i, STRING))
                .toList();
        return call.javaOnNulls(
                DataType.array(DataType.struct(fields)),
                row -> {
                    Map<@Nullable Object, String> members = row.isNull(0) ? new HashMap<>() : members(row.string(0));
                    return List.of(row.all().stream().skip(1).map(members::get).toList());
                },
                call.args());
    }

    /** The text of each member of a JSON object that is not null; none for anything else. */
    private static Map<@Nullable Object, String> members(String json) {
        Map<@Nullable Object, String> members = new HashMap<>();
        try (JsonParser in = JSON.createParser(json)) {
            boolean object = in.nextToken() == JsonToken.START_OBJECT;
            while (object && in.nextValue() != JsonToken.END_OBJECT) {
                String name = in.currentName();
                if (in.currentToken() == JsonToken.VALUE_STRING) {
                    members.put(name, in.getText());
                } else if (in.currentToken() != JsonToken.VALUE_NULL) {
                    StringWriter text = new StringWriter();
                    try (JsonGenerator out = JSON.createGenerator(text)) {
                        out.copyCurrentStructure(in);
                    }
                    members.put(name, text.toString());
                }
            }
        } catch (IOException malformed) {
            members.clear();
        }
        return members;
    }

    /** The arguments of DuckDB's {@code range}, as the children of the result. */
    private static Expr rangeBounds(CallSite call) {
        List<Expr> bounds = IntStream.range(0, call.size())
                .<Expr>mapToObj(i -> Exprs.literal(call.requiredConstant(i, BIGINT), BIGINT))
                .limit(3)
                .toList();
        if (bounds.size() == 3 && bounds.get(2).equals(literal(0L))) {
            throw SqlError.of("FAILED_FUNCTION_CALL", "The step of `range` cannot be 0.");
        }
        return exact(BIGINT, "$*", bounds);
    }
}
