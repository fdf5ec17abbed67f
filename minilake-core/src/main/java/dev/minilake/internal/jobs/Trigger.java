package dev.minilake.internal.jobs;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.document.RequestFields;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One trigger of a job, from its {@code trigger}, its {@code continuous} or an element of its {@code triggers}.
 *
 * @param kind the name of the field that holds {@code settings}, such as {@code file_arrival}
 * @param whole what has that field, beside {@code pause_status}
 */
record Trigger(String kind, Doc settings, Doc whole) {
    static final String FILE_ARRIVAL = "file_arrival";
    static final String TABLE_UPDATE = "table_update";
    static final String CONTINUOUS = "continuous";
    static final String PERIODIC = "periodic";
    static final String SCHEDULE = "schedule";
    static final String SQL_CONDITION = "sql_condition";
    static final String NOT_EVALUATED = "MiniLake evaluates no model, job_completion or sql_condition.";
    private static final List<String> KINDS =
            List.of(FILE_ARRIVAL, TABLE_UPDATE, CONTINUOUS, PERIODIC, SCHEDULE, "model", "job_completion");
    private static final int MOST_TRIGGERS = 10;
    private static final int MOST_TABLES = 25;
    private static final int LEAST_WAIT_SECONDS = 60;
    private static final String BETWEEN = "min_time_between_triggers_seconds";
    private static final String QUIET = "wait_after_last_change_seconds";

    static List<Trigger> of(Doc job) {
        List<Doc> all = new ArrayList<>(job.docs("triggers"));
        job.findDoc("trigger").ifPresent(all::add);
        job.findDoc(CONTINUOUS)
                .ifPresent(settings -> all.add(settings.only("pause_status").with(CONTINUOUS, settings)));
        return all.stream()
                .flatMap(whole ->
                        KINDS.stream().filter(whole::has).map(kind -> new Trigger(kind, whole.doc(kind), whole)))
                .toList();
    }

    static void check(Doc job) {
        if (job.docs("triggers").size() > MOST_TRIGGERS) {
            throw RequestFields.invalid("A job can have at most " + MOST_TRIGGERS + " triggers.");
        }
        for (Doc whole : job.docs("triggers")) {
            if (KINDS.stream().filter(whole::has).count() != 1) {
                throw RequestFields.invalid("A trigger must have exactly one of " + String.join(", ", KINDS) + ".");
            }
        }
        of(job).forEach(Trigger::check);
    }

    /** A test must not take a trigger that is never evaluated for one that had no cause to fire. */
    static void requireEvaluated(Doc job) {
        List<Doc> all = new ArrayList<>(of(job).stream().map(Trigger::whole).toList());
        Stream.of("trigger", SCHEDULE).forEach(field -> job.findDoc(field).ifPresent(all::add));
        for (Doc whole : all) {
            for (String field : List.of("model", "job_completion", SQL_CONDITION)) {
                if ((whole.has(field) || whole.has(SCHEDULE, field)) && !Schedules.isPaused(whole)) {
                    throw new MiniLakeException(
                            ErrorCode.NOT_IMPLEMENTED,
                            "MiniLake does not evaluate '" + field
                                    + "' in a trigger or schedule. Set its pause_status to PAUSED,"
                                    + " and start the job with run-now.");
                }
            }
        }
    }

    private void check() {
        isPaused();
        parameters();
        for (String field : List.of(BETWEEN, QUIET)) {
            if (settings.findNumber(field).orElse(0L) != 0) {
                RequestFields.within(settings, field, LEAST_WAIT_SECONDS, Integer.MAX_VALUE);
            }
        }
        switch (kind) {
            case FILE_ARRIVAL -> {
                if (settings.text("url").matches(".*[*?].*")) {
                    throw RequestFields.invalid("The url of a file arrival trigger cannot have wildcards.");
                }
            }
            case TABLE_UPDATE -> checkTables();
            case PERIODIC -> period();
            case SCHEDULE -> Schedules.check(settings);
            default -> {}
        }
    }

    private void checkTables() {
        needsAllTables();
        if (tables().isEmpty() || tables().size() > MOST_TABLES) {
            throw RequestFields.invalid("Field 'table_names' must have from 1 to " + MOST_TABLES + " tables.");
        }
        for (String name : tables()) {
            if (name.split("\\.", -1).length != 3) {
                throw RequestFields.invalid("The table '" + name + "' must be named as catalog.schema.table.");
            }
        }
    }

    boolean isPaused() {
        return Schedules.isPaused(whole);
    }

    /** The job's parameters that this trigger gives other values. */
    Map<String, String> parameters() {
        return whole.textMap("overrides", "job_parameters");
    }

    List<String> tables() {
        return settings.texts("table_names");
    }

    boolean needsAllTables() {
        return RequestFields.choice(settings, "condition", "ANY_UPDATED", "ALL_UPDATED")
                .equals("ALL_UPDATED");
    }

    Duration period() {
        settings.text("unit");
        RequestFields.within(settings, "interval", 1, Integer.MAX_VALUE);
        Duration unit = switch (RequestFields.choice(settings, "unit", "MINUTES", "HOURS", "DAYS", "WEEKS")) {
            case "MINUTES" -> Duration.ofMinutes(1);
            case "HOURS" -> Duration.ofHours(1);
            case "DAYS" -> Duration.ofDays(1);
            default -> Duration.ofDays(7);
        };
        return unit.multipliedBy(settings.number("interval"));
    }

    /** Whether enough time has passed since the state's last change and its last run. */
    boolean hasWaited(Doc state, long now) {
        return hasPassed(state, TriggerRule.CHANGED_AT, QUIET, now)
                && hasPassed(state, TriggerRule.FIRED_AT, BETWEEN, now);
    }

    private boolean hasPassed(Doc state, String since, String seconds, long now) {
        return now - state.findNumber(since).orElse(0L)
                >= 1000 * settings.findNumber(seconds).orElse(0L);
    }
}
