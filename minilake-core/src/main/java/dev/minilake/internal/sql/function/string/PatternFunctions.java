package dev.minilake.internal.sql.function.string;

import static dev.minilake.internal.sql.function.Builtin.function;
import static dev.minilake.internal.sql.plan.Exprs.alsoInJava;
import static dev.minilake.internal.sql.plan.Exprs.literal;
import static dev.minilake.internal.sql.plan.Exprs.sql;
import static dev.minilake.sql.DataType.BOOLEAN;
import static dev.minilake.sql.DataType.INT;
import static dev.minilake.sql.DataType.STRING;

import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.base.value.StoppableText;
import dev.minilake.internal.sql.function.Builtin;
import dev.minilake.internal.sql.function.CallSite;
import dev.minilake.internal.sql.function.Recent;
import dev.minilake.internal.sql.plan.Args;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.JavaBody;
import dev.minilake.internal.sql.types.TextBytes;
import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** LIKE, and the functions of Java's regular expressions. */
public final class PatternFunctions {
    private static final DataType STRINGS = DataType.array(STRING, false);

    /** Computes a result from a matcher of the second argument over the first. */
    private interface Search {
        @Nullable
        Object apply(Matcher matcher, Args args);
    }

    private PatternFunctions() {}

    public static List<Builtin> rows() {
        return List.of(
                function("like", STRING).alias("ilike").arity(2, 3).rule(PatternFunctions::like),
                function("regexp_count", STRING, STRING)
                        .rule(search(INT, (m, a) -> m.results().count())),
                function("regexp_extract", STRING, STRING, INT)
                        .defaults(literal(1))
                        .rule(search(STRING, (m, a) -> m.find() ? group(m, a.intAt(2)) : "")),
                function("regexp_extract_all", STRING, STRING, INT)
                        .defaults(literal(1))
                        .rule(search(
                                DataType.array(STRING),
                                (m, a) -> m.results()
                                        .map(match -> group(match, a.intAt(2)))
                                        .toList())),
                function("regexp_instr", STRING, STRING, INT)
                        .defaults(literal(0))
                        .rule(search(INT, (m, a) -> m.find() ? m.start() + 1 : 0)),
                function("regexp_replace", STRING, STRING, STRING, INT)
                        .defaults(literal(1))
                        .rule(PatternFunctions::replace),
                function("regexp_substr", STRING, STRING)
                        .nullable()
                        .rule(search(STRING, (m, a) -> m.find() && m.end() > m.start() ? m.group() : null)),
                function("rlike", STRING, STRING).alias("regexp", "regexp_like").rule(PatternFunctions::matches),
                function("split", STRING, STRING, INT)
                        .defaults(literal(-1))
                        .rule(search(STRINGS, PatternFunctions::split)));
    }

    private static Function<CallSite, Expr> search(DataType type, Search search) {
        return call -> {
            String name = call.name();
            Recent<Pattern> patterns = new Recent<>(regex -> compile(regex, name));
            // Spark too hands a regular expression U+FFFD for bytes that are not UTF-8.
            return call.java(
                    type,
                    a -> {
                        try {
                            return search.apply(patterns.get(a.string(1)).matcher(StoppableText.of(a.string(0))), a);
                        } catch (StackOverflowError e) {
                            throw SqlError.unsupported("a regular expression that repeats a group this many times");
                        }
                    },
                    call.args().stream().map(TextBytes::mended).toList());
        };
    }

    private static Pattern compile(String regex, String function) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE.PATTERN",
                    "The value of parameter(s) `regexp` in `%s` is invalid: '%s'.",
                    function,
                    regex);
        }
    }

    private static Expr matches(CallSite call) {
        call.showAs(call.name().toUpperCase(Locale.ROOT) + "(" + call.text(0) + ", " + call.text(1) + ")");
        return search(BOOLEAN, (m, a) -> m.find()).apply(call);
    }

    private static String group(MatchResult match, int index) {
        if (index < 0 || index > match.groupCount()) {
            throw SqlError.of(
                    "INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX",
                    "The value of parameter(s) `idx` is invalid: Expects group index between 0 and %d, but got %d.",
                    match.groupCount(),
                    index);
        }
        return Objects.requireNonNullElse(match.group(index), "");
    }

    private static Expr replace(CallSite call) {
        if (call.constant(3) instanceof Integer position && position <= 0) {
            throw call.typeError("VALUE_OUT_OF_RANGE", "The position must be between (0, 2147483647].");
        }
        return search(STRING, PatternFunctions::replace).apply(call);
    }

    private static String replace(Matcher matcher, Args a) {
        String text = a.string(0);
        int start = a.intAt(3) - 1;
        if (start > 0 && start >= text.length()) {
            return text;
        }
        StringBuilder result = new StringBuilder();
        matcher.region(start, text.length());
        try {
            while (matcher.find()) {
                matcher.appendReplacement(result, a.string(2));
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw SqlError.of(
                    "INVALID_REGEXP_REPLACE",
                    "Could not perform regexp_replace with the pattern \"%s\" and the replacement \"%s\": %s.",
                    a.string(1),
                    a.string(2),
                    e.getMessage());
        }
        return matcher.appendTail(result).toString();
    }

    private static List<String> split(Matcher matcher, Args a) {
        String text = a.string(0);
        int limit = a.intAt(2) > 0 ? a.intAt(2) : -1;
        if (!a.string(1).isEmpty() || text.isEmpty()) {
            return Arrays.asList(matcher.pattern().split(text, limit));
        }
        List<String> characters =
                text.codePoints().mapToObj(Character::toString).toList();
        if (limit < 0 || limit >= characters.size()) {
            return characters;
        }
        List<String> parts = new ArrayList<>(characters.subList(0, limit - 1));
        parts.add(text.substring(Text.offset(text, limit - 1L)));
        return parts;
    }

    private static Expr like(CallSite call) {
        String escape = call.size() == 3 ? call.requiredConstant(2, STRING).toString() : "\\";
        if (escape.length() != 1) {
            throw SqlError.of("INVALID_ESCAPE_CHAR", "`EscapeChar` should be a string literal of length one.");
        }
        boolean caseless = call.name().equals("ilike");
        call.showAs(
                caseless
                        ? "ilike(" + call.text(0) + ", " + call.text(1) + ")"
                        : call.text(0) + " LIKE " + call.text(1)
                                + (escape.equals("\\") ? "" : " ESCAPE '" + escape + "'"));
        Expr text = caseless ? call.invoke("lower", call.arg(0)) : call.arg(0);
        Expr pattern = caseless ? call.invoke("lower", call.arg(1)) : call.arg(1);
        Recent<LikePattern> patterns = new Recent<>(source -> new LikePattern(source, escape.charAt(0)));
        JavaBody matches = a -> patterns.get(a.string(1)).matches(a.string(0));
        if (pattern instanceof Expr.Literal literal
                && literal.value() instanceof String known
                && !known.contains(escape)) {
            return alsoInJava(sql(BOOLEAN, "$1 LIKE $2", text, pattern), matches);
        }
        return call.java(BOOLEAN, matches, text, pattern);
    }
}
