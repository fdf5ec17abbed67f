package dev.minilake.internal.sql.function.document;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path into a document, such as {@code $.a['b'][0][*]}. */
record Path(List<Step> steps) {
    /** The paths of {@code get_json_object}. */
    static final Pattern JSON =
            Pattern.compile("\\G(?:\\[(?<index>\\d{1,9}|\\*)]|\\.(?<name>[^.\\[]+)|\\['(?<single>[^'?]+)']"
                    + "|(?!)(?<double>)(?<quoted>))");

    /** The paths of {@code variant_get}. */
    static final Pattern VARIANT_GET =
            Pattern.compile("\\G(?:\\[(?<index>\\d{1,9})]|\\.(?<name>[^.\\[]+)|\\['(?<single>[^']*)']"
                    + "|\\[\"(?<double>[^\"]*)\"]|(?!)(?<quoted>))");

    /** The paths that the parser makes of {@code column:path}. */
    static final Pattern COLON = Pattern.compile("\\G(?:\\[(?<index>\\d{1,9}|\\*)]|\\.`(?<quoted>(?:[^`]|``)*+)`"
            + "|\\.(?<name>[^.\\[]+)|\\['(?<single>[^']*)']|\\[\"(?<double>[^\"]*)\"])");

    /** A field's name, or else an index; a negative one means every element. */
    record Step(@Nullable String name, boolean bracketed, int index) {
        boolean isWildcard() {
            return name == null && index < 0;
        }
    }

    /** Null if the text is not a path of that syntax. */
    static @Nullable Path parse(String text, Pattern syntax) {
        if (!text.startsWith("$")) {
            return null;
        }
        List<Step> steps = new ArrayList<>();
        Matcher match = syntax.matcher(text).region(1, text.length());
        int end = 1;
        while (match.find()) {
            steps.add(step(match));
            end = match.end();
        }
        return end == text.length() ? new Path(steps) : null;
    }

    private static Step step(Matcher match) {
        String index = match.group("index");
        if (index != null) {
            return new Step(null, true, index.equals("*") ? -1 : Integer.parseInt(index));
        }
        String dotted = match.group("quoted") == null
                ? match.group("name")
                : match.group("quoted").replace("``", "`");
        return dotted != null
                ? new Step(dotted, false, 0)
                : new Step(match.group("single") == null ? match.group("double") : match.group("single"), true, 0);
    }
}
