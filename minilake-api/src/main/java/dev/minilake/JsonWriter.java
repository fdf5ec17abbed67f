package dev.minilake;

import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the values of a {@link Doc} as compact JSON. */
final class JsonWriter {
    private final StringBuilder out = new StringBuilder(256);

    private JsonWriter() {}

    static String write(Object value) {
        JsonWriter writer = new JsonWriter();
        writer.value(value);
        return writer.out.toString();
    }

    private void value(@Nullable Object value) {
        String separator = "";
        if (value instanceof String text) {
            string(text);
        } else if (value instanceof Doc doc) {
            out.append('{');
            for (Map.Entry<String, @Nullable Object> field : doc.asMap().entrySet()) {
                out.append(separator);
                string(field.getKey());
                out.append(':');
                value(field.getValue());
                separator = ",";
            }
            out.append('}');
        } else if (value instanceof List<?> items) {
            out.append('[');
            for (Object item : items) {
                out.append(separator);
                value(item);
                separator = ",";
            }
            out.append(']');
        } else {
            out.append(value);
        }
    }

    private void string(String text) {
        out.append('"');
        int i = 0;
        while (i < text.length() && isPlain(text.charAt(i))) {
            i++;
        }
        if (i == text.length()) {
            out.append(text);
        } else {
            out.append(text, 0, i);
        }
        while (i < text.length()) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            switch (c) {
                case '"' -> out.append("\\\"");
                case '\\' -> out.append("\\\\");
                case '\n' -> out.append("\\n");
                case '\r' -> out.append("\\r");
                case '\t' -> out.append("\\t");
                default -> {
                    // A lone surrogate has no UTF-8 form, so only an escape can carry it.
                    if (c < ' ' || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
                        out.append("\\u").append(HexFormat.of().toHexDigits((char) c));
                    } else {
                        out.appendCodePoint(c);
                    }
                }
            }
        }
        out.append('"');
    }

    private static boolean isPlain(char c) {
        return c >= ' ' && c != '"' && c != '\\' && c < Character.MIN_SURROGATE;
    }
}
