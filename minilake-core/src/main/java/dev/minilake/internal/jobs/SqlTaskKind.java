package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.sql.session.Cursor;
import dev.minilake.internal.sql.session.Execution;
import dev.minilake.internal.sql.session.Parameter;
import dev.minilake.internal.sql.session.Parameters;
import dev.minilake.internal.sql.session.Session;
import dev.minilake.internal.sql.session.Sessions;
import dev.minilake.internal.store.Fields;
import dev.minilake.warehouse.SavedQueries;
import dev.minilake.warehouse.SavedQuery;
import dev.minilake.warehouse.Warehouses;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the statements of a saved query, in order and in one session. */
public final class SqlTaskKind implements TaskKind {
    private static final Pattern REFERENCE = Pattern.compile("\\{\\{([^{}]*)}}");
    private static final String JOB_PARAMETER = "job.parameters.";

    private final Sessions sessions;
    private final Warehouses warehouses;
    private final SavedQueries queries;

    public SqlTaskKind(Sessions sessions, Warehouses warehouses, SavedQueries queries) {
        this.sessions = sessions;
        this.warehouses = warehouses;
        this.queries = queries;
    }

    @Override
    public String field() {
        return "sql_task";
    }

    @Override
    public void check(Doc settings) {
        settings.text("warehouse_id");
        settings.textMap("parameters");
        if (Stream.of("query", "file", "alert", "dashboard")
                        .filter(settings::has)
                        .count()
                != 1) {
            throw Fields.invalid("A sql_task must have exactly one of query, file, alert and dashboard.");
        }
        settings.findDoc("query").ifPresent(query -> query.text("query_id"));
    }

    @Override
    public Doc run(Doc settings, Context context) {
        if (!settings.has("query")) {
            throw new MiniLakeException(
                    ErrorCode.NOT_IMPLEMENTED,
                    "MiniLake runs a sql_task only if it names a saved query in query.query_id.");
        }
        SavedQuery query = queries.get(settings.text("query", "query_id"));
        Doc saved = query.doc();
        if (!saved.text("lifecycle_state").equals("ACTIVE")) {
            throw new MiniLakeException(ErrorCode.INVALID_STATE, "Query " + query.id() + " is in the trash.");
        }
        String warehouseId = warehouses.start(settings.text("warehouse_id")).id();
        Parameters parameters = parameters(saved, settings, context);
        try (Session session = sessions.open(
                saved.findText("catalog").orElse(null), saved.findText("schema").orElse(null))) {
            for (String statement : session.split(query.text())) {
                Execution execution = session.prepare(statement, parameters);
                context.onCancel(execution::cancel);
                drain(execution);
            }
        }
        return Doc.of(
                "sql_output", Doc.of("query_output", Doc.of("query_text", query.text(), "warehouse_id", warehouseId)));
    }

    private static void drain(Execution execution) {
        try (Cursor cursor = execution.run()) {
            while (cursor.next() != null) {
                // Nobody wants the rows, but any one of them may fail the task.
            }
        }
    }

    /** The query's defaults, overridden by the task's values, then the job's, then the run's. */
    private static Parameters parameters(Doc query, Doc settings, Context context) {
        Map<String, String> values = new HashMap<>();
        for (Doc parameter : query.docs("parameters")) {
            Stream.of(
                            parameter.get("text_value", "value"),
                            parameter.get("numeric_value", "value"),
                            parameter.get("date_value", "date_value"))
                    .filter(Objects::nonNull)
                    .forEach(value -> values.put(parameter.text("name"), String.valueOf(value)));
        }
        values.putAll(settings.textMap("parameters"));
        values.putAll(context.jobParameters());
        values.putAll(context.request().textMap("sql_params"));
        Map<String, Parameter> named = new HashMap<>();
        values.forEach((name, value) -> named.put(name, Parameter.ofText(null, resolve(value, context))));
        return new Parameters(named, List.of());
    }

    private static String resolve(String value, Context context) {
        return REFERENCE.matcher(value).replaceAll(reference -> {
            String name = reference.group(1).strip();
            String found = name.startsWith(JOB_PARAMETER)
                    ? context.jobParameters().get(name.substring(JOB_PARAMETER.length()))
                    : null;
            if (found == null) {
                throw new MiniLakeException(
                        ErrorCode.NOT_IMPLEMENTED,
                        "Cannot resolve " + reference.group() + ": MiniLake resolves only the job's own parameters.");
            }
            return Matcher.quoteReplacement(found);
        });
    }
}
