package dev.minilake.internal.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import dev.minilake.identity.Auth;
import dev.minilake.jobs.Run;
import dev.minilake.jobs.Task;
import dev.minilake.junit.WithMiniLake;
import dev.minilake.testing.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@WithMiniLake
class TriggersTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Instant NOON = Instant.parse("2030-05-01T12:00:00Z");
    private static final String LANDING = "/Volumes/main/default/landing/";

    private MiniLake lake;

    @BeforeEach
    void open(MiniLake injected) {
        lake = injected;
        lake.clock().freeze(NOON);
        lake.sql().execute("CREATE VOLUME landing");
        echo(lake);
    }

    private static void echo(MiniLake lake) {
        lake.jobs().standIn("echo", task -> task.setResult(task.parameters().get("text")));
    }

    private static Doc settings(String field, Object trigger, String text) {
        return Doc.of(
                        field,
                        trigger,
                        "tasks",
                        List.of(Task.notebook("echo", "/x").doc()))
                .with("parameters", List.of(Doc.of("name", "text", "default", text)));
    }

    private long job(String kind, Doc trigger, String text) {
        return lake.jobs()
                .create(settings("trigger", Doc.of(kind, trigger), text))
                .id();
    }

    /** What each run echoed, oldest first, once all have ended. */
    private List<String> echoes(long job) {
        return lake.jobs().listRuns(job).stream()
                .sorted(Comparator.comparing(Run::id))
                .map(run -> lake.jobs()
                        .output(lake.jobs().await(run.id(), PATIENCE).id())
                        .doc())
                .map(output -> output.findText("notebook_output", "result").orElseGet(() -> output.text("error")))
                .toList();
    }

    private void advance(long seconds) {
        lake.clock().advance(Duration.ofSeconds(seconds));
    }

    @Test
    void onlyANewFileIsAnArrival() {
        lake.files().write(LANDING + "old.csv", "1");
        long job = job(
                "file_arrival", Doc.of("url", LANDING), "{{job.trigger.type}} {{job.trigger.file_arrival.location}}");
        lake.files().write(LANDING + "old.csv", "2");
        assertThat(echoes(job)).isEmpty();

        lake.files().write(LANDING + "a/b/new.csv", "3");
        assertThat(echoes(job)).containsExactly("file_arrival " + LANDING);
        assertThat(lake.jobs().listRuns(job))
                .map(run -> run.doc().text("trigger"))
                .containsExactly("FILE_ARRIVAL");
    }

    @Test
    void aRunStartsThoughNobodyAsks() throws InterruptedException {
        CountDownLatch ran = new CountDownLatch(1);
        lake.jobs().standIn("echo", task -> ran.countDown());
        job("file_arrival", Doc.of("url", LANDING), "");
        lake.files().write(LANDING + "a.csv", "1");
        assertThat(ran.await(60, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void eachArrivalRenewsTheWaitAndRunsKeepTheirDistance() {
        long job = job(
                "file_arrival",
                Doc.of("url", LANDING, "wait_after_last_change_seconds", 60, "min_time_between_triggers_seconds", 600),
                "x");
        lake.files().write(LANDING + "1", "");
        advance(59);
        lake.files().write(LANDING + "2", "");
        advance(59);
        assertThat(echoes(job)).isEmpty();
        advance(1);
        assertThat(echoes(job)).hasSize(1);

        lake.files().write(LANDING + "3", "");
        advance(599);
        assertThat(echoes(job)).hasSize(1);
        advance(1);
        assertThat(echoes(job)).hasSize(2);
    }

    @Test
    void aPausedTriggerStartsNothingButTheJobRunsByHand() {
        Doc trigger = Doc.of("file_arrival", Doc.of("url", LANDING));
        long job = lake.jobs()
                .create(settings(
                        "trigger",
                        trigger.with("pause_status", "PAUSED"),
                        "{{job.trigger.type}} {{job.trigger.file_arrival.location}}"))
                .id();
        lake.files().write(LANDING + "1", "");
        lake.jobs().runNow(job);
        lake.jobs().update(job, Doc.of("trigger", trigger), List.of());
        assertThat(echoes(job)).containsExactly("one_time " + LANDING);

        lake.files().write(LANDING + "2", "");
        assertThat(echoes(job)).hasSize(2);
    }

    @Test
    void allUpdatedWaitsForTheRowsOfEachTable() {
        lake.sql().execute("CREATE TABLE a AS SELECT 1 AS n");
        lake.sql().execute("CREATE TABLE b (n INT)");
        long job = job(
                "table_update",
                Doc.of("table_names", List.of("main.default.a", "main.default.b"), "condition", "ALL_UPDATED"),
                "{{job.trigger.table_update.updated_tables}} {{job.trigger.table_update.`main.default.b`.version}}");
        lake.sql().execute("INSERT INTO a VALUES (2)");
        lake.sql().execute("ALTER TABLE b SET TBLPROPERTIES (x = 'y')");
        assertThat(echoes(job)).isEmpty();
        assertThat(lake.jobs().triggerState(job).docs("trigger_state", "table", "last_seen_table_states"))
                .map(table -> table.flag("has_seen_updates"))
                .containsExactly(true, false);

        lake.sql().execute("INSERT INTO b VALUES (3)");
        assertThat(echoes(job)).containsExactly("[\"main.default.a\",\"main.default.b\"] 2");
    }

    @Test
    void aViewIsUpdatedWithItsTablesAndCompactionIsNoUpdate() {
        lake.sql().execute("CREATE TABLE a AS SELECT 1 AS n");
        lake.sql().execute("INSERT INTO a VALUES (2)");
        lake.sql().execute("CREATE VIEW v AS SELECT * FROM a");
        long job = job(
                "table_update",
                Doc.of("table_names", List.of("main.default.v")),
                "{{job.trigger.table_update.commit_timestamp.iso_date}}");
        lake.sql().execute("OPTIMIZE a");
        assertThat(echoes(job)).isEmpty();

        lake.sql().execute("DELETE FROM a WHERE n = 1");
        assertThat(echoes(job)).containsExactly("2030-05-01");
    }

    @Test
    void aTriggerThatCannotLookSaysWhy() {
        long job = job("table_update", Doc.of("table_names", List.of("main.default.later")), "x");
        assertThat(lake.jobs().triggerState(job).text("trigger_history", "last_failed", "description"))
                .contains("TABLE_OR_VIEW_NOT_FOUND");

        lake.sql().execute("CREATE TABLE later AS SELECT 1 AS n");
        assertThat(echoes(job)).hasSize(1);
    }

    @Test
    void aTriggerSeesOnlyWhatTheJobMayRead() {
        try (MiniLake enforced = MiniLake.builder().auth(Auth.ENFORCE).start()) {
            enforced.resources("users").create(Doc.of("userName", "ana@example.com"));
            enforced.sql().execute("CREATE TABLE secret (n INT)");
            Doc trigger = Doc.of("table_update", Doc.of("table_names", List.of("main.default.secret")));
            long job = enforced.as("ana@example.com")
                    .jobs()
                    .create(settings("trigger", trigger, ""))
                    .id();
            enforced.sql().execute("INSERT INTO secret VALUES (1)");

            assertThat(enforced.jobs().listRuns(job)).isEmpty();
            assertThat(enforced.jobs().triggerState(job).text("trigger_history", "last_failed", "description"))
                    .contains("User does not have");
        }
    }

    @Test
    void periodsKeepTheirPhaseAndEachTriggerItsParameters() {
        Doc hourly = Doc.of("periodic", Doc.of("interval", 1, "unit", "HOURS"));
        Doc nightly = Doc.of("schedule", Doc.of("quartz_cron_expression", "0 0 15 * * ?", "timezone_id", "UTC"))
                .with("overrides", Doc.of("job_parameters", Doc.of("text", "cron")));
        long job = lake.jobs()
                .create(settings("triggers", List.of(hourly, nightly), "{{job.trigger.type}}"))
                .id();
        advance(3599);
        assertThat(echoes(job)).isEmpty();
        advance(5401);
        assertThat(echoes(job)).containsExactly("periodic");
        assertThat(lake.jobs()
                        .triggerState(job)
                        .docs("trigger_details")
                        .get(0)
                        .number("state", "periodic", "next_run_time"))
                .isEqualTo(NOON.plus(Duration.ofHours(3)).toEpochMilli());
        advance(1800);
        assertThat(echoes(job)).containsExactly("periodic", "periodic", "cron");
    }

    @Test
    void aContinuousJobRunsAgainAndBacksOffAfterFailures() {
        long job = lake.jobs()
                .create(settings("continuous", Doc.EMPTY, "{{job.trigger.type}}"))
                .id();
        assertThat(echoes(job)).containsExactly("continuous");

        lake.faults().add(Fault.onTask("echo").fail("BROKEN", "no").times(2));
        for (long wait : List.of(1, 2, 4)) {
            int before = echoes(job).size();
            advance(wait - 1);
            assertThat(echoes(job)).hasSize(before);
            advance(1);
            assertThat(echoes(job)).hasSize(before + 1);
        }
        assertThat(lake.jobs().triggerState(job).number("trigger_state", "continuous", "consecutive_failures"))
                .isZero();
    }

    @Test
    void runNowRestartsAContinuousJob() {
        lake.jobs().standIn("echo", task -> Thread.sleep(Long.MAX_VALUE));
        long job = lake.jobs().create(settings("continuous", Doc.EMPTY, "")).id();
        Run first = lake.jobs().listRuns(job).get(0);

        assertThat(lake.jobs().runNow(job).doc().text("trigger")).isEqualTo("CONTINUOUS_RESTART");
        assertThat(lake.jobs().await(first.id(), PATIENCE).resultState()).contains("CANCELED");
        advance(60);
        assertThat(lake.jobs().listRuns(job)).hasSize(2);
    }

    @Test
    void aDurableLakeNeitherForgetsNorRepeatsAnArrival(@TempDir Path folder) {
        long job;
        try (MiniLake first = MiniLake.builder().dataDirectory(folder).start()) {
            first.sql().execute("CREATE VOLUME landing");
            job = first.jobs()
                    .create(settings(
                            "trigger",
                            Doc.of("file_arrival", Doc.of("url", LANDING, "wait_after_last_change_seconds", 600)),
                            "x"))
                    .id();
            first.files().write(LANDING + "1", "");
        }
        for (int start = 0; start < 2; start++) {
            try (MiniLake again = MiniLake.builder().dataDirectory(folder).start()) {
                lake = again;
                echo(again);
                advance(600);
                assertThat(echoes(job)).containsExactly("x");
            }
        }
    }

    @Test
    void faultySettingsAreRefused() {
        Map.of(
                        Doc.of("file_arrival", Doc.of("url", LANDING, "wait_after_last_change_seconds", 59)),
                                "wait_after_last_change_seconds",
                        Doc.of("file_arrival", Doc.of("url", LANDING + "*")), "wildcards",
                        Doc.of("table_update", Doc.of("table_names", List.of("a"))), "catalog.schema.table",
                        Doc.of("periodic", Doc.of("interval", 0, "unit", "DAYS")), "interval")
                .forEach((trigger, cause) -> assertThatThrownBy(
                                () -> lake.jobs().create(settings("trigger", trigger, "")))
                        .hasMessageContaining(cause));
    }

    @Test
    void whatIsNeverEvaluatedIsOnlyAcceptedPaused() {
        Doc nightly = Doc.of("quartz_cron_expression", "0 0 0 * * ?", "timezone_id", "UTC");
        Doc condition = Doc.of("sql_query_id", "q");
        Map.of(
                        Doc.of("model", Doc.of("condition", "MODEL_CREATED")), "trigger",
                        Doc.of("job_completion", Doc.of("job_id", 1)), "trigger",
                        Doc.of("file_arrival", Doc.of("url", LANDING), "sql_condition", condition), "trigger",
                        nightly.with("sql_condition", condition), "schedule")
                .forEach((trigger, field) -> {
                    assertThatThrownBy(() -> lake.jobs().create(settings(field, trigger, "x")))
                            .hasMessageContaining("does not evaluate");
                    long job = lake.jobs()
                            .create(settings(field, trigger.with("pause_status", "PAUSED"), "x"))
                            .id();
                    lake.jobs().runNow(job);
                    assertThat(echoes(job)).containsExactly("x");
                });
    }

    @Test
    void whatTheFirstLookThatSucceedsFindsIsNoNews() {
        try (MiniLake enforced = MiniLake.builder().auth(Auth.ENFORCE).start()) {
            lake = enforced;
            echo(enforced);
            lake.sql().execute("CREATE SCHEMA hidden");
            lake.sql().execute("CREATE VOLUME hidden.landing");
            lake.sql().execute("CREATE TABLE hidden.t AS SELECT 1 AS id");
            String folder = "/Volumes/main/hidden/landing/";
            lake.files().write(folder + "old.csv", "1");
            lake.identity().createUser("ana");
            List<Long> jobs = Stream.of(
                            Doc.of("file_arrival", Doc.of("url", folder)),
                            Doc.of("table_update", Doc.of("table_names", List.of("main.hidden.t"))))
                    .map(trigger -> lake.jobs()
                            .create(settings("trigger", trigger, "x").with("run_as", Doc.of("user_name", "ana")))
                            .id())
                    .toList();
            assertThat(jobs).allMatch(job -> lake.jobs().triggerState(job).has("trigger_history", "last_failed"));

            lake.sql().execute("GRANT ALL PRIVILEGES ON CATALOG main TO ana");
            assertThat(jobs).flatMap(this::echoes).isEmpty();

            lake.files().write(folder + "new.csv", "2");
            lake.sql().execute("INSERT INTO hidden.t VALUES (2)");
            assertThat(jobs).flatMap(this::echoes).containsExactly("x", "x");
        }
    }

    @Test
    void onlyWhatDidNotExistAtTheFirstLookIsNews() {
        lake.sql().execute("CREATE TABLE old AS SELECT 1 AS n");
        long tables = job(
                "table_update",
                Doc.of("table_names", List.of("main.default.old", "main.default.later")),
                "{{job.trigger.table_update.updated_tables}}");
        long files = job("file_arrival", Doc.of("url", "/Volumes/main/default/later/"), "x");

        lake.sql().execute("CREATE TABLE later AS SELECT 1 AS n");
        lake.sql().execute("CREATE VOLUME later");
        lake.files().write("/Volumes/main/default/later/a.csv", "1");
        assertThat(echoes(tables)).singleElement().asString().contains("later").doesNotContain("old");
        assertThat(echoes(files)).containsExactly("x");
    }

    @Test
    void aConditionThatAnEarlierReleaseStoredIsNotTakenToHold(@TempDir Path folder) throws IOException {
        Doc nightly = Doc.of(
                "quartz_cron_expression",
                "0 0 0 * * ?",
                "timezone_id",
                "UTC",
                "later_condition",
                Doc.of("sql_query_id", "q"));
        Doc daily = Doc.of(
                "periodic", Doc.of("interval", 1, "unit", "DAYS"), "later_condition", Doc.of("sql_query_id", "q"));
        List<Long> jobs;
        try (MiniLake first = MiniLake.builder().dataDirectory(folder).start()) {
            jobs = Stream.of(
                            settings("schedule", nightly, "x"),
                            settings("trigger", daily, "x"),
                            settings("triggers", List.of(Doc.of("schedule", nightly)), "x"))
                    .map(settings -> first.jobs().create(settings).id())
                    .toList();
        }
        Path journal = folder.resolve("resources.jsonl");
        Files.writeString(journal, Files.readString(journal).replace("later_condition", "sql_condition"));

        try (MiniLake again = MiniLake.builder().dataDirectory(folder).start()) {
            again.clock().advance(Duration.ofDays(2));
            for (long job : jobs) {
                assertThat(again.jobs().listRuns(job)).isEmpty();
                assertThat(again.jobs().triggerState(job).toJson()).contains("last_failed", "sql_condition");
            }
        }
    }
}
