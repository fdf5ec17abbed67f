package dev.minilake.internal.warehouse;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.sql.session.Parameter;
import dev.minilake.internal.sql.session.Parameters;
import dev.minilake.internal.store.Fields;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The checked body of a call that executes a statement. */
record StatementRequest(
        String statement,
        String warehouseId,
        @Nullable String catalog,
        @Nullable String schema,
        Parameters parameters,
        Duration waitTimeout,
        boolean cancelOnTimeout,
        ResultOptions result) {
    private static final Pattern WAIT_TIMEOUT = Pattern.compile("(0|[5-9]|[1-4][0-9]|50)s");

    /** How much of a result is kept, and how it is to be fetched. */
    record ResultOptions(String format, String disposition, long rowLimit, long byteLimit) {
        private static final long DEFAULT_BYTE_LIMIT = 100L << 30;

        static ResultOptions of(Doc body) {
            ResultOptions options = new ResultOptions(
                    Fields.choice(body, "format", "JSON_ARRAY", "ARROW_STREAM", "CSV"),
                    Fields.choice(body, "disposition", "INLINE", "EXTERNAL_LINKS"),
                    Fields.within(body, "row_limit", 0, Long.MAX_VALUE).orElse(Long.MAX_VALUE),
                    Fields.within(body, "byte_limit", 0, Long.MAX_VALUE).orElse(DEFAULT_BYTE_LIMIT));
            if (options.inline() && !options.format.equals("JSON_ARRAY")) {
                throw Fields.invalid("The format " + options.format + " needs the disposition EXTERNAL_LINKS.");
            }
            return options;
        }

        boolean inline() {
            return disposition.equals("INLINE");
        }
    }

    static StatementRequest of(Doc body) {
        if (body.has("session_id")) {
            throw new MiniLakeException(ErrorCode.NOT_IMPLEMENTED, "MiniLake does not implement 'session_id'.");
        }
        String statement = body.text("statement");
        if (statement.isBlank()) {
            throw Fields.invalid("Field 'statement' must not be empty.");
        }
        Duration waitTimeout = waitTimeout(body.findText("wait_timeout").orElse("10s"));
        boolean cancel =
                Fields.choice(body, "on_wait_timeout", "CONTINUE", "CANCEL").equals("CANCEL");
        return new StatementRequest(
                statement,
                body.text("warehouse_id"),
                body.findText("catalog").filter(name -> !name.isEmpty()).orElse(null),
                body.findText("schema").filter(name -> !name.isEmpty()).orElse(null),
                parameters(body.docs("parameters")),
                waitTimeout,
                cancel && !waitTimeout.isZero(),
                ResultOptions.of(body));
    }

    private static Duration waitTimeout(String text) {
        Matcher seconds = WAIT_TIMEOUT.matcher(text);
        if (!seconds.matches()) {
            throw Fields.invalid("Field 'wait_timeout' must be 0s, or from 5s to 50s, not '" + text + "'.");
        }
        return Duration.ofSeconds(Integer.parseInt(seconds.group(1)));
    }

    /** Databricks documents only names; its JDBC driver sends ordinals, from 1. */
    private static Parameters parameters(List<Doc> docs) {
        Map<String, Parameter> named = new HashMap<>();
        Map<Long, Parameter> positional = new TreeMap<>();
        for (Doc doc : docs) {
            Parameter parameter = Parameter.ofText(doc.findText("type").orElse(null), valueOf(doc));
            boolean repeated = doc.has("ordinal") && !doc.has("name")
                    ? positional.put(
                                    Fields.within(doc, "ordinal", 1, docs.size())
                                            .orElseThrow(),
                                    parameter)
                            != null
                    : named.put(doc.text("name"), parameter) != null;
            if (repeated) {
                throw Fields.invalid("Field 'parameters' has " + doc.only("name", "ordinal") + " twice.");
            }
        }
        if (!named.isEmpty() && !positional.isEmpty()) {
            throw Fields.invalid("Field 'parameters' must not mix names and ordinals.");
        }
        return new Parameters(named, List.copyOf(positional.values()));
    }

    /** The Python SDK sends a number or a boolean as it was given one. */
    private static @Nullable String valueOf(Doc parameter) {
        Object value = parameter.get("value");
        return value instanceof Number || value instanceof Boolean
                ? value.toString()
                : parameter.findText("value").orElse(null);
    }
}
