package dev.minilake.internal.sql.function.string;

import static dev.minilake.internal.sql.function.Builtin.MANY;
import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.alsoInJava;
import static dev.minilake.internal.sql.plan.Exprs.exact;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.BINARY;
import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.INT;
import static dev.minilake.sql.DataType.STRING;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.plan.Args;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.internal.sql.types.TextBytes;
import dev.minilake.sql.DataType;
import dev.minilake.sql.DataType.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The everyday functions that measure, cut, join and search strings and binaries. */
public final class StringFunctions {
    private static final int SHORT_REPLACEMENT = 8;
    private static final DataType STRINGS = DataType.array(STRING);

    private StringFunctions() {}

    public static List<Builtin> rows() {
        return List.of(
                function("bit_length")
                        .arity(1)
                        .rule(call ->
                                sql(INT, "8 * $1", call.forward("octet_length").expr())),
                function("btrim").arity(1, 2).rule(call -> trim(call, 0, "trim")),
                function("concat").arity(0, MANY).rule(StringFunctions::concat),
                function("concat_ws")
                        .nullableAsBuilt()
                        .arity(1, MANY)
                        .rule(call -> concatWithSeparator(call)
                                .withNullable(call.arg(0).nullable())),
                function("contains").nullableAsBuilt().arity(2).rule(call -> test(call, "contains", String::contains)),
                function("endswith").nullableAsBuilt().arity(2).rule(call -> test(call, "ends_with", String::endsWith)),
                function("instr", STRING, STRING).sql(INT, "instr($1, $2)"),
                function("left")
                        .arity(2)
                        .rule(call -> call.invoke("substr", textOrBytes(call, 0), literal(1), call.as(1, INT))),
                function("length")
                        .alias("len", "char_length", "character_length")
                        .arity(1)
                        .rule(call -> measure(call, "length")),
                function("locate", STRING, STRING, INT)
                        .alias("position", "charindex")
                        .defaults(literal(1))
                        .rule(StringFunctions::locate),
                function("lower", STRING)
                        .alias("lcase")
                        .rule(call -> changeCase(call, "lower", s -> s.toLowerCase(Locale.ROOT))),
                function("lpad").alias("rpad").arity(2, 3).rule(StringFunctions::pad),
                function("octet_length").arity(1).rule(call -> measure(call, "strlen")),
                function("overlay").arity(4).defaults(literal(-1)).rule(StringFunctions::overlay),
                function("repeat", STRING, INT).java(STRING, a -> Text.repeat(a.string(0), a.intAt(1))),
                function("replace", STRING, STRING, STRING)
                        .defaults(literal(""))
                        .rule(StringFunctions::replace),
                function("reverse").arity(1).rule(StringFunctions::reverse),
                function("right", STRING, INT)
                        .nullable()
                        .java(
                                STRING,
                                a -> a.intAt(1) <= 0
                                        ? ""
                                        : Text.substring(a.string(0), -a.intAt(1), Integer.MAX_VALUE)),
                function("space", INT).java(STRING, a -> Text.repeat(" ", a.intAt(0))),
                function("split_part", STRING, STRING, INT)
                        .nullable()
                        .java(STRING, a -> splitPart(a.string(0), a.string(1), a.intAt(2))),
                function("startswith")
                        .nullableAsBuilt()
                        .arity(2)
                        .rule(call -> test(call, "starts_with", String::startsWith)),
                function("substring")
                        .alias("substr")
                        .arity(3)
                        .defaults(literal(Integer.MAX_VALUE))
                        .rule(StringFunctions::substring),
                function("substring_index", STRING, STRING, INT)
                        .java(STRING, a -> substringIndex(a.string(0), a.string(1), a.intAt(2))),
                function("trim")
                        .alias("ltrim", "rtrim")
                        .arity(1, 2)
                        .rule(call -> trim(call, call.size() - 1, call.name())),
                function("upper", STRING)
                        .alias("ucase")
                        .rule(call -> changeCase(call, "upper", s -> s.toUpperCase(Locale.ROOT))));
    }

    private static Expr textOrBytes(CallSite call, int index) {
        return call.as(index, STRING, BINARY);
    }

    private static boolean isBinary(CallSite call, int... indexes) {
        return Arrays.stream(indexes).allMatch(index -> call.type(index).equals(BINARY));
    }

    private static Expr measure(CallSite call, String ofText) {
        Expr value = textOrBytes(call, 0);
        Expr bytes = isBinary(call, 0) ? value : "strlen".equals(ofText) ? TextBytes.behind(value) : null;
        if (bytes != null) {
            return sql(INT, "octet_length($1)", bytes);
        }
        Expr size = sql(INT, ofText + "($1)", value);
        return "length".equals(ofText) ? alsoInJava(size, a -> Text.length(a.string(0))) : size;
    }

    // DuckDB maps one character to one, which agrees with Java for ASCII only.
    private static Expr changeCase(CallSite call, String function, UnaryOperator<String> change) {
        Expr general = call.java(STRING, a -> change.apply(a.string(0)), call.arg(0));
        if (call.arg(0) instanceof Expr.Column) {
            String template = "CASE WHEN strlen($1) <> length($1) THEN $2 ELSE " + function + "($1) END";
            return alsoInJava(exact(STRING, template, call.arg(0), general), a -> a.get(1));
        }
        return general;
    }

    private static Expr concat(CallSite call) {
        List<Expr> given = call.args();
        if (given.stream().anyMatch(part -> part.type().kind() == Kind.ARRAY)) {
            return call.forward("array concat").expr();
        }
        DataType type =
                !given.isEmpty() && given.stream().allMatch(part -> part.type().equals(BINARY)) ? BINARY : STRING;
        List<Expr> parts =
                IntStream.range(0, call.size()).mapToObj(i -> call.as(i, type)).toList();
        JavaBody ofText = a -> a.all().stream().map(String::valueOf).collect(Collectors.joining());
        if (type.equals(STRING) && parts.stream().allMatch(Expr.Literal.class::isInstance)) {
            return call.java(STRING, ofText, parts);
        }
        Expr joined = sql(type, joined(1, parts.size()), parts);
        return call.unlessDoubledPast(
                type.equals(STRING) ? alsoInJava(joined, ofText) : joined,
                type.equals(STRING) ? "strlen" : "octet_length",
                Text.LONGEST_RESULT,
                Exprs.raise(type, Text.tooLong()));
    }

    // A balanced tree, so that a long list does not nest deeply.
    private static String joined(int first, int last) {
        int middle = (first + last) / 2;
        return first == last ? "$" + first : "(" + joined(first, middle) + " || " + joined(middle + 1, last) + ")";
    }

    /**
     * DuckDB builds the result outside its memory limit, so Java takes the calls that can multiply a string's length.
     */
    private static Expr replace(CallSite call) {
        JavaBody replaced = a -> Text.replace(a.string(0), a.string(1), a.string(2));
        if (call.arg(2) instanceof Expr.Literal literal
                && String.valueOf(literal.value()).length() <= SHORT_REPLACEMENT) {
            return alsoInJava(sql(STRING, "replace($1, $2, $3)", call.args()), replaced);
        }
        return call.java(STRING, replaced, call.args());
    }

    private static Expr concatWithSeparator(CallSite call) {
        List<Expr> parts = IntStream.range(0, call.size())
                .mapToObj(i -> call.as(i, i > 0 && call.type(i).kind() == Kind.ARRAY ? STRINGS : STRING))
                .toList();
        JavaBody joined = a -> a.isNull(0)
                ? null
                : a.all().stream()
                        .skip(1)
                        .flatMap(part -> part instanceof List<?> items ? items.stream() : Stream.ofNullable(part))
                        .filter(Objects::nonNull)
                        .map(String::valueOf)
                        .collect(Collectors.joining(a.string(0)));
        return parts.size() > 1 && parts.stream().allMatch(part -> part.type().equals(STRING))
                ? Exprs.alsoInJavaOnNulls(sql(STRING, "concat_ws($*)", parts), joined)
                : call.javaOnNulls(STRING, joined, parts);
    }

    private static Expr test(CallSite call, String function, BiPredicate<String, String> test) {
        if (isBinary(call, 0, 1)) {
            return call.java(BOOLEAN, a -> test.test(Text.asChars(a.bytes(0)), Text.asChars(a.bytes(1))), call.args())
                    .withNullable(true);
        }
        return alsoInJava(
                sql(BOOLEAN, function + "($1, $2)", call.as(0, STRING), call.as(1, STRING)),
                a -> test.test(a.string(0), a.string(1)));
    }

    private static Expr locate(CallSite call) {
        if (call.arg(2).equals(literal(1))) {
            return sql(INT, "instr($2, $1)", call.arg(0), call.arg(1));
        }
        return call.javaOnNulls(
                INT,
                a -> {
                    if (a.isNull(2) || a.anyNull()) {
                        return a.isNull(2) ? 0 : null;
                    }
                    if (a.intAt(2) < 1 || a.string(0).isEmpty()) {
                        return a.intAt(2) < 1 ? 0 : 1;
                    }
                    int found = a.string(1).indexOf(a.string(0), Text.offset(a.string(1), a.intAt(2) - 1L));
                    return found < 0 ? 0 : a.string(1).codePointCount(0, found) + 1;
                },
                call.args());
    }

    private static Expr pad(CallSite call) {
        boolean left = call.name().equals("lpad");
        boolean binary = call.size() == 2 ? isBinary(call, 0) : isBinary(call, 0, 2);
        if (call.size() == 2) {
            call.showAs(call.name() + "(" + call.text(0) + ", " + call.text(1) + (binary ? ", X'00')" : ",  )"));
        }
        if (binary) {
            return call.java(
                    BINARY,
                    a -> padBytes(a, left),
                    call.arg(0),
                    call.as(1, INT),
                    call.size() == 2 ? literal(new byte[1], BINARY) : call.arg(2));
        }
        return call.java(
                STRING,
                a -> Text.pad(a.string(0), a.intAt(1), a.string(2), left),
                call.as(0, STRING),
                call.as(1, INT),
                call.size() == 2 ? literal(" ") : call.as(2, STRING));
    }

    private static byte[] padBytes(Args a, boolean left) {
        if (a.intAt(1) < 0) {
            throw SqlError.of("INVALID_PARAMETER_VALUE.LENGTH", "Bytes cannot be padded to the length %d.", a.intAt(1));
        }
        return Text.asBytes(Text.pad(Text.asChars(a.bytes(0)), a.intAt(1), Text.asChars(a.bytes(2)), left));
    }

    private static Expr overlay(CallSite call) {
        List<Expr> args = List.of(textOrBytes(call, 0), textOrBytes(call, 1), call.as(2, INT), call.as(3, INT));
        if (isBinary(call, 0) != isBinary(call, 1)) {
            throw call.typeError("DATA_DIFF_TYPES", "Input to `overlay` should all be the same type.");
        }
        if (isBinary(call, 0)) {
            return call.java(
                    BINARY, a -> Text.asBytes(overlay(Text.asChars(a.bytes(0)), Text.asChars(a.bytes(1)), a)), args);
        }
        return call.java(STRING, a -> overlay(a.string(0), a.string(1), a), args);
    }

    private static String overlay(String text, String inserted, Args a) {
        int replaced = a.intAt(3) >= 0 ? a.intAt(3) : Text.length(inserted);
        return Text.substring(text, 1, a.intAt(2) - 1)
                + inserted
                + Text.substring(text, a.intAt(2) + replaced, Integer.MAX_VALUE);
    }

    private static Expr reverse(CallSite call) {
        if (call.type(0).kind() == Kind.ARRAY) {
            return call.forward("array reverse").expr();
        }
        return call.java(STRING, a -> new StringBuilder(a.string(0)).reverse().toString(), call.as(0, STRING));
    }

    private static Expr substring(CallSite call) {
        List<Expr> args = List.of(textOrBytes(call, 0), call.as(1, INT), call.as(2, INT));
        if (isBinary(call, 0)) {
            return call.java(BINARY, a -> Text.substring(a.bytes(0), a.intAt(1), a.intAt(2)), args);
        }
        JavaBody cut = a -> Text.substring(a.string(0), a.intAt(1), a.intAt(2));
        if (args.stream().allMatch(Expr.Literal.class::isInstance)) {
            return call.java(STRING, cut, args);
        }
        // DuckDB counts position 0 as before the string, and a negative length backwards.
        String template = isPositive(args.get(1)) && isPositive(args.get(2))
                ? "substring($1, $2, $3)"
                : "substring($1, CASE WHEN $2 = 0 THEN 1 ELSE $2 END, CASE WHEN $3 < 0 THEN 0 ELSE $3 END)";
        return alsoInJava(sql(STRING, template, args), cut);
    }

    private static boolean isPositive(Expr value) {
        return value instanceof Expr.Literal literal && literal.value() instanceof Integer number && number > 0;
    }

    private static Expr trim(CallSite call, int index, String side) {
        Expr text = call.as(index, STRING);
        JavaBody trimmed = a ->
                Text.trim(a.string(0), a.size() == 1 ? " " : a.string(1), !"rtrim".equals(side), !"ltrim".equals(side));
        if (call.size() == 1) {
            return alsoInJava(sql(STRING, side + "($1, ' ')", text), trimmed);
        }
        if (index == 1) {
            String word = side.equals("ltrim") ? "LEADING" : side.equals("rtrim") ? "TRAILING" : "BOTH";
            call.showAs("TRIM(" + word + " " + call.text(0) + " FROM " + call.text(1) + ")");
        }
        return alsoInJava(sql(STRING, side + "($1, $2)", text, call.as(1 - index, STRING)), trimmed);
    }

    private static String splitPart(String text, String delimiter, int number) {
        if (number == 0) {
            throw SqlError.of("INVALID_INDEX_OF_ZERO", "The index 0 is invalid. The first element has index 1.");
        }
        String[] parts = delimiter.isEmpty() ? new String[] {text} : text.split(Pattern.quote(delimiter), -1);
        int index = number > 0 ? number - 1 : parts.length + number;
        return index >= 0 && index < parts.length ? parts[index] : "";
    }

    private static String substringIndex(String text, String delimiter, int count) {
        if (delimiter.isEmpty() || count == 0) {
            return "";
        }
        int at = count > 0 ? -1 : text.length();
        for (long left = Math.abs((long) count); left > 0; left--) {
            at = count > 0 ? text.indexOf(delimiter, at + 1) : text.lastIndexOf(delimiter, at - 1);
            if (at < 0) {
                return text;
            }
        }
        return count > 0 ? text.substring(0, at) : text.substring(at + delimiter.length());
    }
}
