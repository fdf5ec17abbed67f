package dev.minilake.servlet.internal.rows;

import dev.minilake.Doc;
import dev.minilake.warehouse.ResultChunk;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a chunk as a JSON array of rows, one at a time, so that its cells are never all in memory as objects. */
public final class JsonRows {
    private JsonRows() {}

    static byte[] array(ResultChunk chunk) {
        return between("[", chunk.textRows(), "]");
    }

    /** Writes {@code envelope}, whose last value at any depth is an empty array, with the rows in that array. */
    public static byte[] within(Doc envelope, Iterable<List<@Nullable String>> rows) {
        String json = envelope.toJson();
        int end = json.lastIndexOf(']');
        return between(json.substring(0, end), rows, json.substring(end));
    }

    private static byte[] between(String before, Iterable<List<@Nullable String>> rows, String after) {
        StringBuilder out = new StringBuilder(before);
        String rowStart = "[";
        for (List<@Nullable String> row : rows) {
            out.append(rowStart);
            for (int i = 0; i < row.size(); i++) {
                append(row.get(i), i == 0 ? out : out.append(','));
            }
            out.append(']');
            rowStart = ",[";
        }
        return out.append(after).toString().getBytes(StandardCharsets.UTF_8);
    }

    private static void append(@Nullable String cell, StringBuilder out) {
        if (cell == null) {
            out.append("null");
        } else if (needsNoEscape(cell)) {
            out.append('"').append(cell).append('"');
        } else {
            // A Doc writes only objects, so the string is cut out of one.
            String object = Doc.of("", cell).toJson();
            out.append(object, object.indexOf(':') + 1, object.length() - 1);
        }
    }

    private static boolean needsNoEscape(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < ' ' || c == '"' || c == '\\' || Character.isSurrogate(c)) {
                return false;
            }
        }
        return true;
    }
}
