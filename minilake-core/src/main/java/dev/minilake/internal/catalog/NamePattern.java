package dev.minilake.internal.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The wildcards that filter listings. Case is ignored, and null matches every name. */
public final class NamePattern {
    private static final int ANY_TEXT = -1;
    private static final int ANY_CHARACTER = -2;

    private NamePattern() {}

    /** A LIKE pattern: {@code %} and {@code _}. */
    public static Predicate<String> like(@Nullable String pattern) {
        return pattern == null ? name -> true : compile(pattern, '%', '_');
    }

    /** A pattern of SHOW: {@code *}, {@code .}, and {@code |} between choices. */
    public static Predicate<String> glob(@Nullable String pattern) {
        if (pattern == null) {
            return name -> true;
        }
        List<Predicate<String>> choices = new ArrayList<>();
        for (String choice : pattern.trim().split("\\|", -1)) {
            choices.add(compile(choice.replace(".*", "*"), '*', '.'));
        }
        return name -> choices.stream().anyMatch(choice -> choice.test(name));
    }

    private static Predicate<String> compile(String pattern, char anyText, char anyCharacter) {
        List<Integer> steps = new ArrayList<>();
        boolean escaped = false;
        for (int c : ObjectName.fold(pattern).codePoints().toArray()) {
            if (escaped || c != '\\') {
                steps.add(escaped ? c : c == anyText ? ANY_TEXT : c == anyCharacter ? ANY_CHARACTER : c);
            }
            escaped = !escaped && c == '\\';
        }
        return name -> matches(steps, ObjectName.fold(name).codePoints().toArray());
    }

    // Going back only to the last wildcard keeps this quick where a regular expression would take for ever.
    private static boolean matches(List<Integer> steps, int[] name) {
        int step = 0;
        int at = 0;
        int retryStep = -1;
        int retryAt = 0;
        while (at < name.length) {
            if (step < steps.size() && steps.get(step) == ANY_TEXT) {
                retryStep = ++step;
                retryAt = at;
            } else if (step < steps.size() && (steps.get(step) == ANY_CHARACTER || steps.get(step) == name[at])) {
                step++;
                at++;
            } else if (retryStep >= 0) {
                step = retryStep;
                at = ++retryAt;
            } else {
                return false;
            }
        }
        return steps.subList(step, steps.size()).stream().allMatch(rest -> rest == ANY_TEXT);
    }
}
