package dev.minilake.server.dependability;

import dev.minilake.Doc;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Spoils one part of a good request, so that the rest still gets past the first checks. */
final class Damage {
    private static final String HOLE = "<hole>";
    private static final List<String> TEXTS = List.of(
            "",
            " ",
            "\0",
            "a\0b",
            "\uD83D\uDE00",
            "-1",
            "0",
            "2147483648",
            "9223372036854775807",
            "-9223372036854775808",
            "99999999999999999999",
            "1e999999999",
            "NaN",
            "true",
            ".",
            "a.b",
            "a..b.",
            "/",
            "../a",
            "a/b",
            "`",
            "'",
            "\"",
            "\\",
            "%s%",
            "*",
            "(",
            "[",
            "{{",
            "$1",
            "a\r\nb",
            ",",
            ":",
            "x".repeat(300),
            "(".repeat(2000));
    private static final List<String> VALUES = List.of(
            "null",
            "true",
            "0",
            "-1",
            "1.5",
            "2147483648",
            "9223372036854775807",
            "-9223372036854775808",
            "1e999999999",
            "1e-999999999",
            "[]",
            "{}",
            "[null]",
            "[{}]",
            "[[]]",
            "[1]",
            "[\"\"]",
            "{\"a\":null}",
            "{\"a\":{}}",
            "\"\\ud800\"",
            "\"a\\udc00b\"",
            "{\"\\ud800\":\"\\u0000\"}",
            "\"" + "x ".repeat(20_000) + "\"",
            "[".repeat(198) + "]".repeat(198),
            "{\"a\":".repeat(198) + "1" + "}".repeat(198),
            "[".repeat(20_000));

    private final Random random;
    private final Set<String> fieldNames = new TreeSet<>(Set.of("max_results", "page_size", "page_token", "filter"));

    Damage(Random random) {
        this.random = random;
    }

    /** Notes the fields of a document, to be added to later requests. */
    void learn(@Nullable Object value) {
        if (value instanceof Doc doc) {
            fieldNames.addAll(doc.keys());
            doc.asMap().values().forEach(this::learn);
        } else if (value instanceof List<?> items) {
            items.forEach(this::learn);
        }
    }

    String json(Doc body) {
        String value = random.nextBoolean() ? pick(VALUES) : quoted(pick(TEXTS));
        return holed(body).toString().replace(quoted(HOLE), value);
    }

    /** Spoils a segment of the path or a parameter, or adds a parameter. */
    String address(String address) {
        List<String> parts = new ArrayList<>(List.of(address.split("(?<=[/=])|(?=[/&?])", -1)));
        String text = URLEncoder.encode(pick(TEXTS), StandardCharsets.UTF_8).replace("+", "%20");
        int at = parts.size() - 1 - random.nextInt(Math.min(parts.size(), 5));
        if (random.nextInt(3) == 0 || parts.get(at).matches("[/&?].*")) {
            String name = URLEncoder.encode(pick(List.copyOf(fieldNames)), StandardCharsets.UTF_8);
            return address + (address.contains("?") ? "&" : "?") + name + "=" + text;
        }
        parts.set(at, text);
        return String.join("", parts);
    }

    private Object holed(@Nullable Object value) {
        if (value instanceof Doc doc) {
            int choice = random.nextInt(8);
            if (doc.isEmpty() || choice < 2) {
                return doc.with(pick(List.copyOf(fieldNames)), HOLE);
            }
            Map.Entry<String, ?> field = pick(List.copyOf(doc.asMap().entrySet()));
            return choice == 2
                    ? doc.without(field.getKey())
                    : doc.with(field.getKey(), random.nextInt(5) == 0 ? HOLE : holed(field.getValue()));
        } else if (value instanceof List<?> items && !items.isEmpty()) {
            List<Object> copy = new ArrayList<>(items);
            int at = random.nextInt(copy.size());
            copy.set(at, random.nextInt(5) == 0 ? HOLE : holed(copy.get(at)));
            return copy;
        } else if (value instanceof String text && !text.isEmpty() && random.nextInt(3) == 0) {
            int at = random.nextInt(text.length());
            return text.substring(0, at) + (random.nextBoolean() ? "" : pick(TEXTS) + text.substring(at));
        }
        return HOLE;
    }

    private static String quoted(String text) {
        String json = Doc.of("", text).toJson();
        return json.substring("{\"\":".length(), json.length() - 1);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
