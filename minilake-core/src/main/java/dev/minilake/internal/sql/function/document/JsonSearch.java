package dev.minilake.internal.sql.function.document;

import com.fasterxml.jackson.core.JsonToken;
import dev.minilake.internal.sql.function.document.Path.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Follows a path through JSON text. */
final class JsonSearch {
    /** How a match is written: a string bare, anything as JSON, or an array as its elements. */
    private enum Style {
        RAW,
        QUOTED,
        FLATTENED
    }

    private JsonSearch() {}

    /** {@code get_json_object}, with its inherited habit of unwrapping a wildcard's only match. */
    static @Nullable String getJsonObject(Json json, Path path) {
        List<String> out = new ArrayList<>();
        return write(json, path.steps(), Style.RAW, out) ? String.join(",", out) : null;
    }

    /** {@code column:path}, in which names after a dot ignore case. */
    static @Nullable Json extract(Json json, List<Step> steps) {
        Json current = json;
        for (int i = 0; i < steps.size() && current != null; i++) {
            Step step = steps.get(i);
            if (step.isWildcard()) {
                return current.isArray() ? extractFromEach(current, steps.subList(i + 1, steps.size())) : null;
            }
            current = child(current, step);
        }
        return current;
    }

    private static Json extractFromEach(Json array, List<Step> steps) {
        Json missing = new Json(JsonToken.VALUE_NULL, "null", List.of(), List.of());
        List<Json> found = array.children().stream()
                .map(element -> Objects.requireNonNullElse(extract(element, steps), missing))
                .toList();
        return new Json(JsonToken.START_ARRAY, "", List.of(), found);
    }

    private static @Nullable Json child(Json json, Step step) {
        String name = step.name();
        if (name == null) {
            return json.isArray() && step.index() < json.children().size()
                    ? json.children().get(step.index())
                    : null;
        }
        if (step.bracketed() || json.names().contains(name)) {
            return json.field(name);
        }
        return json.names().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(json::field)
                .orElse(null);
    }

    private static boolean write(Json json, List<Step> steps, Style style, List<String> out) {
        if (steps.isEmpty()) {
            if (style == Style.FLATTENED && json.isArray()) {
                return writeEach(json, steps, style, out) > 0;
            }
            return out.add(style == Style.RAW ? json.unquoted() : json.toString());
        }
        Step step = steps.get(0);
        List<Step> rest = steps.subList(1, steps.size());
        boolean wildcardNext = !rest.isEmpty() && rest.get(0).isWildcard();
        if (step.name() != null) {
            return IntStream.range(0, json.names().size())
                    .filter(i -> json.names().get(i).equals(step.name())
                            && !json.children().get(i).isNull())
                    .anyMatch(i -> write(json.children().get(i), rest, style, out));
        }
        if (!step.isWildcard()) {
            Json element = child(json, step);
            return element != null && write(element, rest, wildcardNext ? Style.QUOTED : style, out);
        }
        if (!json.isArray()) {
            return false;
        }
        List<String> matches = new ArrayList<>();
        int count = wildcardNext
                ? writeEach(json, rest.subList(1, rest.size()), Style.FLATTENED, matches)
                : writeEach(json, rest, style == Style.RAW ? Style.QUOTED : style, matches);
        if (wildcardNext || style == Style.QUOTED || count > 1) {
            out.add("[" + String.join(",", matches) + "]");
        } else if (count == 1) {
            out.addAll(matches);
        }
        return count > 0;
    }

    private static int writeEach(Json array, List<Step> steps, Style style, List<String> out) {
        int count = 0;
        for (Json element : array.children()) {
            count += write(element, steps, style, out) ? 1 : 0;
        }
        return count;
    }
}
