package dev.minilake;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads RFC 8259 JSON into a {@link Doc}; this module has no dependencies, so it cannot use a library. */
final class JsonReader {
    private static final int MAX_DEPTH = 200;
    private static final int MAX_NUMBER_LENGTH = 1000;
    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private final String text;
    private int at;

    private JsonReader(String text) {
        this.text = text;
    }

    static Doc read(String text) {
        JsonReader reader = new JsonReader(text);
        reader.take(BYTE_ORDER_MARK);
        Doc doc = reader.object(1);
        reader.skipSpace();
        if (reader.at < text.length()) {
            throw reader.error("expected the end of the text");
        }
        return doc;
    }

    private @Nullable Object value(int depth) {
        if (depth > MAX_DEPTH) {
            throw error("nested more than " + MAX_DEPTH + " deep");
        }
        skipSpace();
        return switch (peek()) {
            case '{' -> object(depth);
            case '[' -> array(depth);
            case '"' -> string();
            case 't' -> word("true", Boolean.TRUE);
            case 'f' -> word("false", Boolean.FALSE);
            case 'n' -> word("null", null);
            default -> number();
        };
    }

    private Doc object(int depth) {
        expect('{', "an object");
        Fields fields = new Fields(4);
        if (!accept('}')) {
            do {
                String name = string();
                expect(':', "':'");
                fields.set(name, value(depth + 1));
            } while (accept(','));
            expect('}', "',' or '}'");
        }
        return Doc.wrap(fields);
    }

    private List<@Nullable Object> array(int depth) {
        at++;
        List<@Nullable Object> items = new ArrayList<>();
        if (!accept(']')) {
            do {
                items.add(value(depth + 1));
            } while (accept(','));
            expect(']', "',' or ']'");
        }
        return Collections.unmodifiableList(items);
    }

    private String string() {
        expect('"', "a string");
        StringBuilder out = new StringBuilder();
        int start = at;
        while (true) {
            char c = peek();
            if (c < ' ') {
                throw error(at < text.length() ? "a control character must be escaped" : "the string does not end");
            } else if (c == '"') {
                at++;
                return out.isEmpty()
                        ? text.substring(start, at - 1)
                        : out.append(text, start, at - 1).toString();
            } else if (c == '\\') {
                out.append(text, start, at++).append(escape());
                start = at;
            } else {
                at++;
            }
        }
    }

    private char escape() {
        int simple = "\"\\/bfnrt".indexOf(peek());
        if (simple >= 0) {
            at++;
            return "\"\\/\b\f\n\r\t".charAt(simple);
        }
        if (!take('u')) {
            throw error("unknown escape");
        }
        int code = 0;
        for (int i = 0; i < 4; i++) {
            if (!HexFormat.isHexDigit(peek())) {
                throw error("expected four hexadecimal digits");
            }
            code = code * 16 + HexFormat.fromHexDigit(text.charAt(at++));
        }
        return (char) code;
    }

    private Object number() {
        int start = at;
        take('-');
        if (!take('0')) {
            digits("a value");
        }
        if (take('.')) {
            digits("a digit");
        }
        if (take('e') || take('E')) {
            if (!take('+')) {
                take('-');
            }
            digits("a digit");
        }
        if (at - start > MAX_NUMBER_LENGTH) {
            throw error("a number has more than " + MAX_NUMBER_LENGTH + " digits");
        }
        try {
            BigDecimal number = new BigDecimal(text.substring(start, at));
            boolean whole = number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE;
            return whole ? (Object) number.longValue() : number;
        } catch (NumberFormatException e) {
            throw error("the number is out of range");
        }
    }

    private void digits(String expected) {
        int start = at;
        while (peek() >= '0' && peek() <= '9') {
            at++;
        }
        if (at == start) {
            throw error("expected " + expected);
        }
    }

    private @Nullable Object word(String word, @Nullable Object value) {
        if (!text.startsWith(word, at)) {
            throw error("expected a value");
        }
        at += word.length();
        return value;
    }

    private void expect(char c, String expected) {
        if (!accept(c)) {
            throw error("expected " + expected);
        }
    }

    private boolean accept(char c) {
        skipSpace();
        return take(c);
    }

    private boolean take(char c) {
        boolean found = peek() == c;
        if (found) {
            at++;
        }
        return found;
    }

    private void skipSpace() {
        while (peek() == ' ' || peek() == '\n' || peek() == '\r' || peek() == '\t') {
            at++;
        }
    }

    private char peek() {
        return at < text.length() ? text.charAt(at) : 0;
    }

    private MiniLakeException error(String problem) {
        long line = 1 + text.substring(0, at).chars().filter(c -> c == '\n').count();
        int column = at - text.lastIndexOf('\n', at - 1);
        return new MiniLakeException(
                ErrorCode.MALFORMED_REQUEST,
                "Invalid JSON at line " + line + ", column " + column + ": " + problem + ".");
    }
}
