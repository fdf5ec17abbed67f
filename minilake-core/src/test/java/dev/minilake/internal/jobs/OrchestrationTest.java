package dev.minilake.internal.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import dev.minilake.jobs.Job;
import dev.minilake.jobs.JobExecution;
import dev.minilake.jobs.Jobs;
import dev.minilake.jobs.Run;
import dev.minilake.jobs.StandIn;
import dev.minilake.jobs.Task;
import dev.minilake.junit.WithMiniLake;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs whose tasks are stand-ins or SQL, so that no process starts. */
@WithMiniLake
class OrchestrationTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final StandIn FOR_EVER = task -> Thread.sleep(Long.MAX_VALUE);

    private MiniLake lake;
    private Jobs jobs;

    @BeforeEach
    void open(MiniLake injected) {
        lake = injected;
        jobs = lake.jobs();
    }

    private Task task(String key, StandIn code) {
        jobs.standIn(key, code);
        return Task.notebook(key, "/absent");
    }

    private static Task withParameter(Task task, String name, String value) {
        return task.with("notebook_task", Doc.of("notebook_path", "/absent", "base_parameters", Doc.of(name, value)));
    }

    private Run run(Task... tasks) {
        return jobs.await(jobs.submit(tasks).id(), PATIENCE);
    }

    private static Map<String, String> states(Run run) {
        return run.tasks().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, task -> task.getValue().resultState().orElseThrow()));
    }

    @Test
    void branchesRunSideBySide() {
        CountDownLatch both = new CountDownLatch(2);
        StandIn meet = task -> {
            both.countDown();
            assertThat(both.await(30, TimeUnit.SECONDS)).isTrue();
        };
        assertThat(run(task("left", meet), task("right", meet)).succeeded()).isTrue();
    }

    @Test
    void aConditionChoosesABranchByATaskValue() {
        Task check = new Task(Doc.of(
                "task_key",
                "many",
                "condition_task",
                Doc.of("op", "GREATER_THAN", "left", "{{tasks.count.values.rows}}", "right", "9")));
        Run run = run(
                task("count", task -> task.setValue("rows", 10)),
                check.dependsOn("count"),
                task(
                                "yes",
                                task -> task.setResult(
                                        "" + task.value("count", "rows").orElseThrow()))
                        .with("depends_on", List.of(Doc.of("task_key", "many", "outcome", "true"))),
                task("no", task -> {}).with("depends_on", List.of(Doc.of("task_key", "many", "outcome", "false"))),
                task("after_no", task -> {}).dependsOn("no"));
        assertThat(states(run))
                .containsEntry("yes", "SUCCESS")
                .containsEntry("no", "EXCLUDED")
                .containsEntry("after_no", "EXCLUDED");
        assertThat(jobs.output(run.task("yes").id()).result()).contains("10");
        assertThat(run.succeeded()).isTrue();
    }

    @Test
    void eachRetryIsARunOfItsOwn() {
        Run run = run(
                task("flaky", task -> assertThat(task.attempt()).isEqualTo(2)).with("max_retries", 5));
        assertThat(run.doc().docs("tasks"))
                .map(task -> task.text("state", "result_state"))
                .containsExactly("FAILED", "FAILED", "SUCCESS");
        assertThat(run.succeeded()).isTrue();
    }

    @Test
    void aTaskThatTimesOutFailsWhatDependsOnIt() {
        Run run = run(
                task("slow", FOR_EVER).with("timeout_seconds", 1).with("max_retries", 3),
                task("next", task -> {}).dependsOn("slow"));
        assertThat(states(run)).isEqualTo(Map.of("slow", "TIMEDOUT", "next", "UPSTREAM_FAILED"));
        assertThat(run.doc().docs("tasks")).hasSize(2);
    }

    @Test
    void aJobCanTimeOutAsAWhole() {
        Run run = jobs.submit(Doc.of(
                "timeout_seconds", 1, "tasks", List.of(task("slow", FOR_EVER).doc())));
        assertThat(jobs.await(run.id(), PATIENCE).resultState()).contains("TIMEDOUT");
    }

    @Test
    void forEachRunsEveryInputEvenAfterAFailure() {
        Set<String> seen = ConcurrentHashMap.newKeySet();
        Task inner = withParameter(
                task("one", task -> {
                    seen.add(task.parameters().get("region"));
                    assertThat(task.parameters().get("region")).isNotEqualTo("eu");
                }),
                "region",
                "{{input.name}}");
        Run run = run(
                task(
                        "list",
                        task -> task.setValue(
                                "all", List.of(Map.of("name", "eu"), Map.of("name", "us"), Map.of("name", "a\"p")))),
                new Task(Doc.of(
                                "task_key",
                                "loop",
                                "for_each_task",
                                Doc.of("inputs", "{{tasks.list.values.all}}", "concurrency", 2, "task", inner.doc())))
                        .dependsOn("list"));
        assertThat(seen).containsExactlyInAnyOrder("eu", "us", "a\"p");
        assertThat(jobs.output(run.task("loop").id()).error()).contains("1 of 3 iterations failed.");
        assertThat(jobs.getRun(run.task("loop").id()).doc().docs("iterations")).hasSize(3);
    }

    @Test
    void aJobRunsAnotherButNotItself() {
        Job child = jobs.create(
                "child", task("echo", task -> task.setResult(task.parameters().get("who"))));
        Task call = new Task(Doc.of(
                "task_key",
                "call",
                "run_job_task",
                Doc.of("job_id", child.id(), "job_parameters", Doc.of("who", "{{task.name}}"))));
        long childRun = jobs.output(run(call).id()).doc().number("run_job_output", "run_id");
        assertThat(jobs.output(childRun).result()).contains("call");

        jobs.reset(child.id(), Doc.of("tasks", List.of(call.doc())));
        assertThat(jobs.runAndWait(child.id(), PATIENCE).stateMessage()).contains("in a circle");
    }

    @Test
    void aRepairRunsOnlyWhatFailed() {
        AtomicInteger loads = new AtomicInteger();
        Job job = jobs.create(Doc.of(
                "parameters",
                List.of(Doc.of("name", "mode", "default", "bad")),
                "tasks",
                List.of(
                        task("load", task -> loads.incrementAndGet()).doc(),
                        task("check", task -> assertThat(task.parameters()).containsEntry("mode", "good"))
                                .dependsOn("load")
                                .doc(),
                        task("publish", task -> {}).dependsOn("check").doc())));
        Run failed = jobs.runAndWait(job.id(), PATIENCE);
        assertThat(failed.resultState()).contains("FAILED");

        Doc request =
                Doc.of("run_id", failed.id(), "rerun_all_failed_tasks", true, "job_parameters", Doc.of("mode", "good"));
        Run repaired = jobs.await(jobs.repair(request).id(), PATIENCE);
        assertThat(repaired.succeeded()).isTrue();
        assertThat(loads).hasValue(1);
        assertThat(repaired.doc().docs("repair_history"))
                .map(entry -> entry.text("state", "result_state"))
                .containsExactly("FAILED", "SUCCESS");
        assertThatThrownBy(() -> jobs.repair(request)).hasMessageContaining("latest_repair_id");
    }

    @Test
    void anUpdateMergesTasksByKey() {
        Job job = jobs.create(Doc.of(
                "name",
                "old",
                "tags",
                Doc.of("a", "b"),
                "tasks",
                List.of(Task.notebook("a", "/a").doc(), Task.notebook("b", "/b").doc())));
        Job updated = jobs.update(
                job.id(),
                Doc.of(
                        "tasks",
                        List.of(
                                Task.notebook("b", "/new").doc(),
                                Task.notebook("c", "/c").doc())),
                List.of("tags", "tasks/a"));
        assertThat(updated.tasks())
                .map(task -> task.doc().text("notebook_task", "notebook_path"))
                .containsExactly("/new", "/c");
        assertThat(updated.name()).isEqualTo("old");
        assertThat(updated.settings().has("tags")).isFalse();
    }

    @Test
    void onlyTheNamedTasksRun() {
        Job job =
                jobs.create("partly", task("a", FOR_EVER), task("b", task -> {}).dependsOn("a"));
        Run run = jobs.await(
                jobs.runNow(Doc.of("job_id", job.id(), "only", List.of("b"))).id(), PATIENCE);
        assertThat(states(run)).isEqualTo(Map.of("a", "DISABLED", "b", "SUCCESS"));
    }

    @Test
    void aReferenceWithoutAValueFailsTheTaskAndOtherBracesStay() {
        Task echo = task("echo", task -> task.setResult(task.parameters().get("text")));
        assertThat(jobs.output(run(withParameter(echo, "text", "{{name}} {{ job.trigger.type }}"))
                                .id())
                        .result())
                .contains("{{name}} one_time");
        assertThat(run(withParameter(echo, "text", "{{job.nonsense}}")).stateMessage())
                .contains("{{job.nonsense}} has no value");
    }

    @Test
    void logsAreReadableWhileRunningCappedAndRedacted() throws InterruptedException {
        lake.secrets().createScope("db");
        lake.secrets().put("db", "password", "hunter2");
        CountDownLatch logged = new CountDownLatch(1);
        Run run = jobs.submit(task("talk", task -> {
            task.log("x".repeat(3 * TaskLog.MAX_BYTES));
            task.log("using hunter2");
            logged.countDown();
            FOR_EVER.run(task);
        }));
        logged.await();
        assertThat(jobs.output(run.id()).logs()).endsWith("using [REDACTED]\n").hasSizeLessThan(TaskLog.MAX_BYTES + 10);

        jobs.cancelAll(Doc.of("all_queued_runs", true));
        assertThat(jobs.getRun(run.id()).ended()).isFalse();
        jobs.cancel(run.id());
        assertThat(jobs.await(run.id(), PATIENCE).resultState()).contains("CANCELED");
        assertThat(jobs.output(run.id()).logs()).doesNotContain("hunter2");
        assertThat(jobs.output(run.id()).doc().flag("logs_truncated")).isTrue();
        jobs.deleteRun(run.id());
        assertThatThrownBy(() -> jobs.getRun(run.id())).hasMessageContaining("does not exist");
    }

    @Test
    void aSqlNotebookRunsWithoutSparkAndLaterTasksReadItsResult() {
        lake.workspace()
                .write(
                        "/etl/setup.sql",
                        "-- Databricks notebook source\nCREATE WIDGET TEXT size"
                                + " DEFAULT '3'; CREATE TABLE n AS SELECT * FROM range(${size})");
        lake.workspace()
                .write(
                        "/etl/main.sql",
                        "-- Databricks notebook source\n-- MAGIC %run ./setup\n--"
                                + " COMMAND ----------\nSELECT sum(id) + :bonus AS total FROM n");
        Task notebook = new Task(Doc.of(
                "task_key",
                "sql",
                "notebook_task",
                Doc.of("notebook_path", "/etl/main", "base_parameters", Doc.of("bonus", "100"))));
        Task echo = withParameter(
                task("echo", task -> task.setResult(task.parameters().get("total"))),
                "total",
                "{{tasks.sql.output.first_row.total}}");
        assertThat(jobs.output(run(notebook, echo.dependsOn("sql")).task("echo").id())
                        .result())
                .contains("103");
    }

    @Test
    void aScheduleFollowsTheLakesClock() {
        AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2024-05-01T08:00:00Z"));
        InstantSource source = now::get;
        try (MiniLake timed =
                MiniLake.builder().clock(source.withZone(ZoneOffset.UTC)).start()) {
            timed.jobs().standIn("tick", task -> {});
            Doc schedule = Doc.of("quartz_cron_expression", "0 0 11 * * ?", "timezone_id", "Europe/Berlin");
            Job job = timed.jobs()
                    .create(Doc.of(
                            "schedule",
                            schedule,
                            "tasks",
                            List.of(Task.notebook("tick", "/x").doc())));
            assertThat(timed.jobs().listRuns(job.id())).isEmpty();

            now.set(Instant.parse("2024-05-01T09:00:00Z"));
            assertThat(timed.jobs().listRuns(job.id()))
                    .map(run -> run.doc().text("trigger"))
                    .containsExactly("PERIODIC");

            timed.jobs().update(job.id(), Doc.of("schedule", schedule.with("pause_status", "PAUSED")), List.of());
            now.set(Instant.parse("2024-05-03T09:00:00Z"));
            assertThat(timed.jobs().listRuns(job.id())).hasSize(1);
        }
    }

    @Test
    void withNothingToRunItOnATaskSaysWhatToInstall(@TempDir Path folder) {
        JobExecution nothing = JobExecution.defaults()
                .withPython(folder.resolve("python").toString())
                .withDockerHost("unix://" + folder.resolve("docker.sock"));
        try (MiniLake bare = MiniLake.builder().jobExecution(nothing).start()) {
            bare.workspace().write("/job.py", "print(1)");
            Run run = bare.jobs()
                    .await(
                            bare.jobs()
                                    .submit(Task.python("job", "/Workspace/job.py"))
                                    .id(),
                            PATIENCE);
            assertThat(run.stateMessage()).contains("Install Python", "pip install pyspark");
        }
    }
}
