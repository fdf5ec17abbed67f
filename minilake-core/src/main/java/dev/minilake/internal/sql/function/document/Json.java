package dev.minilake.internal.sql.function.document;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A JSON value as it was written: numbers keep their text, and an object keeps its order and its repeated names. */
public record Json(JsonToken token, String text, List<String> names, List<Json> children) {
    /** The leniency of {@code get_json_object} and its like. */
    static final JsonFactory LENIENT = new JsonFactoryBuilder()
            .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS, JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .build();

    /** The first value in the text; null if there is none, or it is malformed. */
    static @Nullable Json parse(String text, JsonFactory factory) {
        try (JsonParser parser = factory.createParser(text)) {
            return parser.nextToken() == null ? null : read(parser, null);
        } catch (IOException e) {
            return null;
        }
    }

    public static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    public boolean isObject() {
        return token == JsonToken.START_OBJECT;
    }

    public boolean isArray() {
        return token == JsonToken.START_ARRAY;
    }

    public boolean isString() {
        return token == JsonToken.VALUE_STRING;
    }

    public boolean isNull() {
        return token == JsonToken.VALUE_NULL;
    }

    @Nullable
    Json field(String name) {
        return names.contains(name) ? children.get(names.indexOf(name)) : null;
    }

    /** A string's content, and the JSON of anything else. */
    String unquoted() {
        return isString() ? text : toString();
    }

    /** Compact JSON. As in Spark, a number with a fraction or an exponent passes through a double. */
    @Override
    public String toString() {
        if (token.isStructStart()) {
            StringJoiner out = isObject() ? new StringJoiner(",", "{", "}") : new StringJoiner(",", "[", "]");
            for (int i = 0; i < children.size(); i++) {
                out.add((isObject() ? quote(names.get(i)) + ":" : "") + children.get(i));
            }
            return out.toString();
        }
        if (token == JsonToken.VALUE_NUMBER_FLOAT) {
            double number = Double.parseDouble(text);
            return Double.isFinite(number) ? Double.toString(number) : quote(Double.toString(number));
        }
        return isString() ? quote(text) : text;
    }

    /** The value that the parser is at. Given the parser's {@code source}, objects and arrays keep their text too. */
    public static Json read(JsonParser parser, @Nullable String source) throws IOException {
        JsonToken token = parser.currentToken();
        if (!token.isStructStart()) {
            return new Json(
                    token,
                    parser.getText().replace("INF", token.isNumeric() ? "Infinity" : "INF"),
                    List.of(),
                    List.of());
        }
        int start = source == null ? 0 : (int) parser.currentTokenLocation().getCharOffset();
        List<String> names = new ArrayList<>();
        List<Json> children = new ArrayList<>();
        while (!parser.nextToken().isStructEnd()) {
            if (token == JsonToken.START_OBJECT) {
                names.add(parser.currentName());
                parser.nextToken();
            }
            children.add(read(parser, source));
        }
        String text = source == null
                ? ""
                : source.substring(start, (int) parser.currentLocation().getCharOffset());
        return new Json(token, text, names, children);
    }
}
