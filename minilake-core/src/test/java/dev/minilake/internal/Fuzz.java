package dev.minilake.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Damages good input, and collects every failure that is not a clear refusal. */
public final class Fuzz {
    private static final int SCALE = Integer.getInteger("minilake.tries", Boolean.getBoolean("minilake.full") ? 30 : 1);
    private static final Pattern TOKEN = Pattern.compile("(?:'[^']*'|\"[^\"\\\\]*\"|\\w+|\\S)");
    private static final List<String> ODD = List.of(
            "null",
            "0",
            "-1",
            "2147483648",
            "9223372036854775807",
            "1e999",
            "1.5",
            "''",
            "\"\"",
            "[]",
            "{}",
            "true",
            "\0",
            "\uD800",
            "'\0'",
            "'\uD800'",
            "\"\\u0000\"",
            "\"\\ud800\"",
            "\"%\"",
            "'%'",
            "..",
            "\\",
            "\n");

    private final Random random = new Random(Long.getLong("minilake.seed", 1));
    private final Map<String, String> defects = new TreeMap<>();
    private int refusals;

    /** That many in a quick run. */
    public static int tries(int quick) {
        return quick * SCALE;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    public static List<String> tokens(String text) {
        return TOKEN.matcher(text).results().map(MatchResult::group).toList();
    }

    /**
     * Drops a token, or replaces it: mostly by one of {@code words} that is of its sort, so that the text still parses.
     */
    public String damage(String text, List<String> words) {
        MatchResult token = pick(TOKEN.matcher(text).results().toList());
        int choice = random.nextInt(10);
        String other = choice == 0 ? "" : choice < 4 ? pick(ODD) : pick(words);
        for (int i = 0; choice > 4 && i < 50 && sort(other) != sort(token.group()); i++) {
            other = pick(words);
        }
        return text.substring(0, token.start()) + other + text.substring(token.end());
    }

    public String damage(String text) {
        return damage(text, tokens(text));
    }

    /** Cuts the bytes short, or changes one. */
    public byte[] damage(byte[] bytes) {
        byte[] copy = bytes.clone();
        int at = random.nextInt(copy.length);
        copy[at] = (byte) (random.nextBoolean() ? random.nextInt() : pick(List.of(0, 0x7f, 0xff)));
        return random.nextInt(8) == 0 ? Arrays.copyOf(bytes, at) : copy;
    }

    public void attempt(String input, Runnable action) {
        try {
            action.run();
        } catch (MiniLakeException e) {
            refusals++;
            if (e.errorCode() == ErrorCode.INTERNAL_ERROR || e.getMessage().contains("[INTERNAL_ERROR]")) {
                note(input, e.getSuppressed().length > 0 ? e.getSuppressed()[0] : e);
            }
        } catch (RuntimeException | StackOverflowError e) {
            note(input, e);
        }
    }

    public void assertOnlyClearRefusals() {
        assertThat(defects.values()).isEmpty();
        assertThat(refusals).isPositive();
    }

    private void note(String input, Throwable failure) {
        List<String> frames = Arrays.stream(failure.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.minilake"))
                .limit(2)
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .toList();
        String cause = failure.toString().lines().findFirst().orElseThrow();
        defects.putIfAbsent(
                frames + cause.replaceAll("\"[^\"]*\"|'[^']*'|\\d+", ""), "\n" + frames + " " + cause + " <- " + input);
    }

    private static int sort(String token) {
        char first = token.charAt(0);
        return Character.isDigit(first) || first == '\'' ? -1 : Character.getType(first);
    }
}
