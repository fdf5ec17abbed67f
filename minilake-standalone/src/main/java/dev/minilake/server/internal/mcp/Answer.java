package dev.minilake.server.internal.mcp;

import dev.minilake.MiniLakeException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a tool says. It is never longer than an agent can afford to read. */
record Answer(String text, boolean failed) {
    static final int MAX_CHARS = 40_000;
    /** What a tool may fill by itself, so that its own remarks still fit. */
    static final int ROOM = MAX_CHARS - 2_000;

    Answer {
        if (text.length() > MAX_CHARS) {
            text = head(text, ROOM) + "\n[Cut after " + ROOM + " characters. Ask for less at a time.]";
        }
    }

    static Answer of(String text) {
        return new Answer(text, false);
    }

    /** One item a line, or a remark if there is none. */
    static Answer lines(Stream<String> items, String whenEmpty) {
        String text = items.collect(Collectors.joining("\n"));
        return of(text.isEmpty() ? whenEmpty : text);
    }

    static Answer failure(MiniLakeException e) {
        return new Answer(shortened(e.errorCode() + ": " + e.getMessage(), ROOM) + "\n" + Advice.after(e), true);
    }

    static String shortened(String text, int length) {
        return text.length() <= length ? text : head(text, length) + "... [" + text.length() + " characters in all]";
    }

    /** The end of a log, where the reason for a failure is. */
    static String tail(String text, int length) {
        int start = text.length() - length;
        return start <= 0
                ? text
                : "[" + start + " earlier characters are left out]\n" + text.substring(boundary(text, start));
    }

    private static String head(String text, int length) {
        return text.substring(0, boundary(text, length));
    }

    private static int boundary(String text, int index) {
        return Character.isLowSurrogate(text.charAt(index)) ? index - 1 : index;
    }
}
