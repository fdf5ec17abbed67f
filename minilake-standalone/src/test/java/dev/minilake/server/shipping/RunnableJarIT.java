package dev.minilake.server.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.Doc;
import dev.minilake.server.Http;
import dev.minilake.server.Programs;
import dev.minilake.server.mcp.Agent;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RunnableJarIT {
    static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();
    static final String JAR =
            Programs.ROOT.resolve("minilake-standalone/target/minilake.jar").toString();

    @TempDir
    Path directory;

    private final List<Process> processes = new ArrayList<>();

    @AfterEach
    void stopAll() throws InterruptedException {
        for (Process process : processes) {
            process.destroy();
            process.waitFor();
        }
    }

    @Test
    void explainsItself() throws Exception {
        assertThat(outputOf(0, "--version")).contains("MiniLake " + System.getProperty("minilake.version"));
        assertThat(outputOf(0, "--help")).contains("--port", "--host", "--data-dir", "MINILAKE_BIND_HOST");
        assertThat(outputOf(2, "--port", "eighty")).contains("--port", "eighty");
        assertThat(outputOf(1, "--port", "70000")).contains("65535").doesNotContain("Exception");
    }

    @Test
    void aDurableLakeSurvivesAKillAndAdmitsOneProcess() throws Exception {
        String lake = directory.resolve("lake").toString();
        Process first = launch(Map.of("MINILAKE_PORT", "0", "MINILAKE_DATA_DIR", lake));
        connect(first).sql("CREATE TABLE kept AS SELECT 7 AS id");
        assertThat(outputOf(1, "--port", "0", "--data-dir", lake)).contains(lake);
        first.destroyForcibly().waitFor();

        Http second = connect(launch(Map.of("MINILAKE_PORT", "ignored"), "--port", "0", "--data-dir", lake));

        assertThat(second.sql("SELECT id FROM kept").get("result", "data_array"))
                .isEqualTo(List.of(List.of("7")));
    }

    @Test
    void aResultLargerThanTheHeapIsServed() throws Exception {
        Http http = connect(launch(Map.of(), "--port", "0"));

        Doc reply = http.sql(
                "SELECT id, repeat('x', 100) FROM range(2000000)",
                "format",
                "ARROW_STREAM",
                "disposition",
                "EXTERNAL_LINKS",
                "wait_timeout",
                "50s");

        assertThat(reply.number("manifest", "total_row_count")).isEqualTo(2_000_000);
        Http link = new Http(reply.docs("result", "external_links").get(0).text("external_link"));
        assertThat(link.send("GET", "", "").statusCode()).isEqualTo(200);
    }

    @Test
    void runsSqlWithoutAServer() throws Exception {
        Path file = Files.writeString(
                directory.resolve("a.sql"),
                "\uFEFFSELECT 'é,\"' AS a, '' AS b, NULL AS c;\n\nSELECT nope;\nSELECT 'late'");

        assertThat(outputOf(0, "sql", "CREATE TABLE t AS SELECT 6 AS id; SELECT id * 7 AS answer FROM t"))
                .containsPattern("answer\\W+42");
        assertThat(outputOf(1, "sql", "-f", file.toString(), "--format", "csv"))
                .contains("a,b,c\n\"é,\"\"\",\"\",\n", "line 3 of " + file, "UNRESOLVED_COLUMN")
                .doesNotContain("late");
        assertThat(outputOf(1, "sql", "-f", "absent.sql")).contains("no such file");
        assertThat(outputOf(2, "sql")).contains("Give either");
    }

    @Test
    void seedsTheLakeBeforeItListensAndLoadsNothingOfMcp() throws Exception {
        Path seed = Files.writeString(directory.resolve("seed.sql"), "CREATE TABLE t AS SELECT 7 AS id;");
        Path classes = directory.resolve("classes.log");
        Process server = launch(
                Map.of("JDK_JAVA_OPTIONS", "-Xlog:class+load:file=" + classes),
                "--port",
                "0",
                "--init",
                seed.toString());
        assertThat(server.inputReader().readLine()).contains("Picked up");

        assertThat(connect(server).sql("SELECT id FROM t").get("result", "data_array"))
                .isEqualTo(List.of(List.of("7")));
        assertThat(classes)
                .content()
                .contains("JettyHost")
                .doesNotContainIgnoringCase(".mcp.")
                .doesNotContain("modelcontextprotocol");
        assertThat(outputOf(1, "--port", "0", "--init", seed + "," + seed))
                .contains("ALREADY_EXISTS")
                .doesNotContain("listening");
    }

    @Test
    void takesTheVariablesOfThePythonMinilake() throws Exception {
        Process server = launch(
                Map.of(
                        "MINILAKE_PERSIST",
                        "1",
                        "MINILAKE_VERBOSE",
                        "1",
                        "MINILAKE_DEV_CORS",
                        "1",
                        "MINILAKE_NOTEBOOK",
                        "0",
                        "MINILAKE_SERVICES",
                        "scim,saved_queries",
                        "MINILAKE_MCP",
                        "true",
                        "MINILAKE_MCP_PATH",
                        "/agent",
                        "MINILAKE_MCP_MAX_ROWS",
                        "3"),
                "--port",
                "0");
        assertThat(server.inputReader().readLine()).contains("MINILAKE_DEV_CORS is ignored", "MINILAKE_CORS_ORIGINS");
        Http http = connect(server);

        assertThat(http.get("/_minilake/services").doc("services").keys()).containsExactly("identity", "sql_queries");
        assertThat(server.inputReader().lines().anyMatch(line -> line.contains("GET /_minilake/services 200")))
                .isTrue();
        assertThat(directory.resolve("data/minilake.json")).exists();
        try (Agent agent = new Agent(http.base() + "/agent", "dev")) {
            assertThat(agent.succeed("run_sql", "statement", "SELECT * FROM range(9)"))
                    .contains("first 3 rows");
        }
    }

    private Process launch(Map<String, String> variables, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(JAVA, "-Xmx128m", "-Djava.io.tmpdir=" + directory, "-jar", JAR));
        command.addAll(List.of(arguments));
        Process process = Programs.builder(variables, command)
                .directory(directory.toFile())
                .start();
        processes.add(process);
        return process;
    }

    private String outputOf(int status, String... arguments) throws Exception {
        Process process = launch(Map.of(), arguments);
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isEqualTo(status);
        return output;
    }

    static Http connect(Process server) throws IOException {
        String banner = server.inputReader().readLine();
        assertThat(banner).contains("is listening on http://127.0.0.1:");
        return new Http(banner.substring(banner.indexOf("http://")));
    }
}
