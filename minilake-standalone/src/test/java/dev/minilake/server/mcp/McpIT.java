package dev.minilake.server.mcp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import dev.minilake.identity.Auth;
import dev.minilake.jobs.Job;
import dev.minilake.jobs.Task;
import dev.minilake.server.Http;
import dev.minilake.server.MiniLakeServer;
import dev.minilake.server.Programs;
import dev.minilake.server.jobs.Tasks;
import java.math.BigDecimal;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class McpIT {
    private static final String LIST_TOOLS =
            Doc.of("jsonrpc", "2.0", "id", 1, "method", "tools/list").toJson();

    @AutoClose
    private final MiniLake lake = MiniLake.builder().jobExecution(Tasks.LOCAL).start();

    @AutoClose
    private final MiniLakeServer server =
            MiniLakeServer.builder().lake(lake).mcp().start();

    @AutoClose
    private final Agent agent = new Agent(server, "dev");

    @Test
    void everyToolIsInTheManual() throws Exception {
        String page = Files.readString(Programs.ROOT.resolve("docs/mcp.md"));

        assertThat(agent.toolNames())
                .hasSize(15)
                .allSatisfy(name -> assertThat(page).contains("`" + name + "`"));
    }

    @Test
    void seedsDescribesAndQueries() {
        List<Map<String, String>> columns = List.of(
                column("amount", "DECIMAL(30,20)"),
                column("day", "DATE"),
                column("tags", "ARRAY<STRING>"),
                column("it`s", "STRING"));
        List<List<Object>> rows = List.of(
                List.of(new BigDecimal("1.00000000000000000001"), "2024-02-29", List.of("a"), "'); DROP TABLE t; é😀"),
                Arrays.asList(2, null, null, null));
        assertThat(agent.succeed("seed_table", "full_name", "shop.sales.t", "columns", columns, "rows", rows))
                .contains("2 rows");
        assertThat(agent.fail(
                        "seed_table",
                        "full_name",
                        "shop.sales.t",
                        "columns",
                        List.of(column("n", "INT")),
                        "rows",
                        List.of(List.of("x")),
                        "recreate",
                        true))
                .contains("CAST_INVALID_INPUT");
        assertThat(agent.fail(
                        "seed_table", "full_name", "shop.sales.t", "columns", columns, "rows", List.of(List.of(1))))
                .contains("Row 1 has 1 values");

        assertThat(agent.succeed("describe_catalog_tree"))
                .contains("catalog main", "table shop.sales.t (amount decimal(30,20), day date");
        assertThat(Doc.parse(agent.succeed("describe_catalog_tree", "name", "shop.sales.t"))
                        .text("table_type"))
                .isEqualTo("MANAGED");
        assertThat(agent.succeed(
                        "run_sql",
                        "statement",
                        "SELECT * FROM t WHERE amount < :most ORDER BY 1 LIMIT :most",
                        "catalog",
                        "shop",
                        "schema",
                        "sales",
                        "parameters",
                        Map.of("most", 9)))
                .isEqualTo("""
                        amount DECIMAL(30,20), day DATE, tags ARRAY<STRING>, it`s STRING
                        [1.00000000000000000001,"2024-02-29",["a"],"'); DROP TABLE t; é😀"]
                        [2.00000000000000000000,null,null,null]
                        2 rows.""");
    }

    @Test
    void cellsAreJson() {
        assertThat(agent.succeed(
                        "run_sql",
                        "statement",
                        "SELECT named_struct('a', map('k', 1)), X'00FF',"
                                + " double('NaN'), TIMESTAMP'2024-01-02 03:04:05'"))
                .contains("[{\"a\":{\"k\":1}},\"AP8=\",\"NaN\",\"2024-01-02 03:04:05\"]");
    }

    @Test
    void sqlIsBoundedAndItsErrorsAdvise() {
        assertThat(agent.succeed("run_sql", "statement", "SELECT * FROM range(1000000000)"))
                .contains("first 200 rows")
                .hasLineCount(202);
        assertThat(agent.succeed("run_sql", "statement", "SELECT repeat('x', 100000) FROM range(100)"))
                .contains("100000 characters in all", "fewer columns")
                .hasSizeLessThan(40_000);
        assertThat(agent.fail("run_sql", "statement", "CREATE TABLE a (id INT); SELECT * FROM b"))
                .contains("Statement 2:", "TABLE_OR_VIEW_NOT_FOUND", "Next: describe_catalog_tree");
        assertThat(lake.tables().exists("main.default.a")).isTrue();
        assertThat(agent.fail(
                        "run_sql", "statement", "SELECT max(id % 7) FROM range(1000000000000)", "timeout_seconds", 1))
                .contains("raise timeout_seconds");
        assertThat(agent.fail("run_sql", "sql", "SELECT 1")).contains("statement");
    }

    @Test
    void filesOfEachPlaceAreWrittenReadInPartsAndDeleted() {
        lake.volumes().create("main.default.v");
        String text = "a" + "é".repeat(30_000);
        for (String folder : List.of("/Workspace/Shared/d", "/Volumes/main/default/v/d", "dbfs:/d")) {
            agent.succeed("write_file", "path", folder + "/a.txt", "content", text);

            assertThat(agent.succeed("read_file", "path", folder)).contains("a.txt");
            assertThat(agent.succeed("read_file", "path", folder + "/a.txt"))
                    .startsWith(text.substring(0, 19_000) + "\n")
                    .endsWith("offset 37999.]");
            assertThat(agent.succeed("read_file", "path", folder + "/a.txt", "offset", 37_999))
                    .isEqualTo(text.substring(19_000));

            agent.succeed("delete_file", "path", folder + "/a.txt");
            agent.succeed("delete_file", "path", folder);
            assertThat(agent.fail("read_file", "path", folder)).contains("Next: list what exists");
        }
        lake.dbfs().write("/bytes", new byte[] {-1, 0});
        assertThat(agent.fail("read_file", "path", "dbfs:/bytes")).contains("not UTF-8");
        assertThat(agent.fail("read_file", "path", "orders.csv")).contains("Starts with /Workspace");
    }

    @Test
    void jobsAreCreatedRunAndCancelled() {
        Semaphore gate = new Semaphore(0);
        lake.jobs().standIn("wait", task -> gate.acquire());
        agent.succeed(
                "write_file",
                "path",
                "/Workspace/Shared/n.sql",
                "content",
                "-- Databricks notebook source\nSELECT * FROM absent");
        assertThat(agent.succeed("read_file", "path", "/Workspace/Shared/n")).contains("FROM absent");
        agent.succeed(
                "manage_jobs",
                "action",
                "create",
                "settings",
                Map.of(
                        "name",
                        "etl",
                        "tasks",
                        List.of(Map.of("task_key", "load", "notebook_task", Map.of("notebook_path", "/Shared/n")))));
        long job = lake.jobs().list().get(0).id();

        assertThat(agent.fail("run_job", "job_id", job)).contains("Task load", "TABLE_OR_VIEW_NOT_FOUND", "Next: fix");
        lake.sql().execute("CREATE TABLE absent (id INT)");
        assertThat(agent.succeed("run_job", "job_id", job)).contains("SUCCESS");
        assertThat(agent.succeed("manage_jobs", "action", "list_runs", "job_id", job))
                .hasLineCount(2);

        Job slow = lake.jobs().create("slow", Task.notebook("wait", "/Shared/n"));
        assertThat(agent.succeed("run_job", "job_id", slow.id(), "wait_seconds", 0))
                .contains("Call get_run");
        long run = lake.jobs().listRuns(slow.id()).get(0).id();
        agent.succeed("manage_jobs", "action", "cancel_run", "run_id", run);
        assertThat(agent.fail("get_run", "run_id", run)).contains("CANCELED");
        assertThat(agent.fail("manage_jobs", "action", "get")).contains("job_id");
    }

    @Test
    @Tag("interop")
    void aScriptReturnsTheEndOfItsLogsAndItsError() {
        agent.succeed("manage_secrets", "action", "put", "scope", "db", "key", "password", "value", "s3cret");

        assertThat(agent.succeed(
                        "run_script",
                        "script",
                        "import sys\nprint('x' * 100000)\nprint(sys.argv[1], dbutils.secrets.get('db', 'password'))",
                        "arguments",
                        List.of("hello")))
                .contains("SUCCESS", "are left out")
                .endsWith("hello [REDACTED]")
                .hasSizeLessThan(8_500);
        assertThat(agent.fail("run_script", "script", "# Databricks notebook source\nprint('before')\n1 / 0"))
                .contains("ZeroDivisionError", "line 3", "before");
    }

    @Test
    void aSnapshotUndoesAReset() {
        agent.succeed("manage_secrets", "action", "put", "scope", "db", "key", "password", "value", "s3cret");
        agent.succeed("snapshot", "action", "take", "name", "seeded");
        agent.succeed("reset");
        assertThat(agent.succeed("manage_secrets", "action", "list")).isEqualTo("There are no secrets.");

        agent.succeed("snapshot", "action", "restore", "name", "seeded");

        assertThat(agent.succeed("manage_secrets", "action", "list")).isEqualTo("db: [password]");
        assertThat(agent.succeed("snapshot", "action", "list")).isEqualTo("seeded");
    }

    @Test
    void anyRouteOfThisServerIsCalled() {
        assertThat(agent.succeed("find_routes", "text", "Catalogs")).contains("PATCH /api/2.1/unity-catalog/catalogs/");
        assertThat(agent.succeed(
                        "call_api",
                        "method",
                        "PATCH",
                        "path",
                        "/api/2.1/unity-catalog/catalogs/main",
                        "body",
                        Map.of("comment", "mine")))
                .startsWith("HTTP 200");
        assertThat(lake.catalogs().get("main").comment()).contains("mine");
        assertThat(agent.fail("call_api", "method", "GET", "path", "/api/2.0/absent"))
                .contains("HTTP 501", "find_routes");
        assertThat(agent.fail("call_api", "method", "GET", "path", server.url() + "/health"))
                .contains("The path must be");
        assertThat(agent.fail("call_api", "method", "GET", "path", "/a b")).contains("Percent-encode");
    }

    @Test
    void webPagesAreRefused() throws Exception {
        Http http = new Http(server.url());

        assertThat(listTools(http, "Origin", server.url()).statusCode()).isEqualTo(200);
        assertThat(listTools(http, "Origin", "https://other.example").body()).contains("MINILAKE_CORS_ORIGINS");
        assertThat(http.raw("POST /mcp HTTP/1.1", "Host: other.example", "Content-Length: 0"))
                .contains(" 403 ", "MINILAKE_ALLOWED_HOSTS");
    }

    @Test
    void itIsOffUnlessAskedFor() throws Exception {
        try (MiniLakeServer plain = MiniLakeServer.start(lake)) {
            assertThat(plain.mcpUrl()).isEmpty();
            assertThat(listTools(new Http(plain.url()), "Origin", plain.url()).statusCode())
                    .isEqualTo(501);
        }
    }

    @Test
    void underEnforcementToolsActAsTheTokensPrincipal() throws Exception {
        try (MiniLake guarded = MiniLake.builder().auth(Auth.ENFORCE).start();
                MiniLakeServer served =
                        MiniLakeServer.builder().lake(guarded).mcp().start()) {
            guarded.sql().execute("CREATE TABLE payroll AS SELECT 1 AS id");
            guarded.identity().createUser("ana@example.com");
            assertThat(listTools(new Http(served.url()), "Authorization", "Bearer wrong")
                            .statusCode())
                    .isEqualTo(401);
            assertThat(listTools(new Http(served.url()), "Origin", served.url()).statusCode())
                    .isEqualTo(401);

            try (Agent ana =
                    new Agent(served, guarded.as("ana@example.com").identity().createToken())) {
                assertThat(ana.succeed("run_sql", "statement", "SELECT current_user()"))
                        .contains("ana@example.com");
                assertThat(ana.succeed("call_api", "method", "GET", "path", "/api/2.0/preview/scim/v2/Me"))
                        .contains("ana@example.com");
                assertThat(ana.succeed("describe_catalog_tree")).doesNotContain("payroll");
                assertThat(List.of(
                                ana.fail("run_sql", "statement", "SELECT * FROM payroll"),
                                ana.fail(
                                        "seed_table",
                                        "full_name",
                                        "main.default.payroll",
                                        "columns",
                                        List.of(column("id", "INT")),
                                        "rows",
                                        List.of(),
                                        "recreate",
                                        true),
                                ana.fail("snapshot", "action", "take"),
                                ana.fail("reset")))
                        .allSatisfy(text -> assertThat(text).contains("lacks a privilege"));
            }
        }
    }

    private static HttpResponse<String> listTools(Http http, String header, String value) throws Exception {
        return http.send(
                "POST",
                "/mcp",
                LIST_TOOLS,
                "Content-Type",
                "application/json",
                "Accept",
                "application/json, text/event-stream",
                header,
                value);
    }

    private static Map<String, String> column(String name, String type) {
        return Map.of("name", name, "type", type);
    }
}
