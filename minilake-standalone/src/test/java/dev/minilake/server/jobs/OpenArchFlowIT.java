package dev.minilake.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import dev.minilake.server.Http;
import dev.minilake.server.MiniLakeServer;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The calls that OpenArchFlow's Databricks Studio makes from a browser. */
@Tag("interop")
class OpenArchFlowIT {
    private static final String ORIGIN = "https://studio.example.com";

    @AutoClose
    final MiniLake lake = MiniLake.builder().jobExecution(Tasks.LOCAL).start();

    @AutoClose
    final MiniLakeServer server =
            MiniLakeServer.builder().lake(lake).corsOrigins(ORIGIN).start();

    private Doc call(String verb, String path, Doc body) throws Exception {
        Http http = new Http(server.url());
        HttpResponse<String> preflight = http.send(
                "OPTIONS",
                path,
                "",
                "Origin",
                ORIGIN,
                "Access-Control-Request-Method",
                verb,
                "Access-Control-Request-Headers",
                "authorization,content-type");
        assertThat(preflight.headers().firstValue("Access-Control-Allow-Origin"))
                .contains(ORIGIN);
        assertThat(preflight.headers().firstValue("Access-Control-Allow-Headers"))
                .contains("authorization,content-type");
        HttpResponse<String> response = http.send(
                verb, path, body.isEmpty() ? "" : body.toJson(), "Origin", ORIGIN, "Authorization", "Bearer dev");
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        assertThat(response.headers().firstValue("Access-Control-Allow-Origin")).contains(ORIGIN);
        return Doc.parse(response.body());
    }

    private long submit(String source) throws Exception {
        String path = "/Workspace/openarchflow/job.py";
        call(
                "POST",
                "/api/2.0/workspace/import",
                Doc.of("path", path, "format", "AUTO", "language", "PYTHON", "overwrite", true)
                        .with("content", Base64.getEncoder().encodeToString(source.getBytes(StandardCharsets.UTF_8))));
        // pip takes the library from the wheels that .ci/run has downloaded.
        Doc task = Doc.of(
                "task_key",
                "main",
                "spark_python_task",
                Doc.of("python_file", path),
                "libraries",
                List.of(Doc.of("pypi", Doc.of("package", "databricks-sdk"))));
        return call("POST", "/api/2.2/jobs/runs/submit", Doc.of("run_name", "studio", "tasks", List.of(task)))
                .number("run_id");
    }

    private Doc run(long id) throws Exception {
        return call("GET", "/api/2.2/jobs/runs/get?run_id=" + id, Doc.EMPTY);
    }

    private String logs(long id) throws Exception {
        long task = run(id).docs("tasks").get(0).number("run_id");
        return call("GET", "/api/2.2/jobs/runs/get-output?run_id=" + task, Doc.EMPTY)
                .findText("logs")
                .orElse("");
    }

    @Test
    void aScriptIsUploadedRunAndCancelled() throws Exception {
        assertThat(System.getenv("PIP_NO_INDEX"))
                .as("PIP_NO_INDEX, which the interop profile sets")
                .isEqualTo("1");
        assertThat(call("GET", "/_minilake/health", Doc.EMPTY).text("status")).isEqualTo("ok");
        call("POST", "/api/2.0/workspace/mkdirs", Doc.of("path", "/Workspace/openarchflow"));

        long first = submit("import databricks.sdk as sdk\nprint(sdk.__file__,"
                + " [c.name for c in sdk.WorkspaceClient().catalogs.list()])");
        Tasks.await(() -> run(first).doc("state").has("result_state"));
        assertThat(run(first).text("state", "result_state")).as(logs(first)).isEqualTo("SUCCESS");
        assertThat(logs(first)).contains("/libraries/").contains("'main'");

        long second = submit("import time\nprint('waiting')\ntime.sleep(600)");
        Tasks.await(() -> logs(second).contains("waiting"));
        call("POST", "/api/2.2/jobs/runs/cancel", Doc.of("run_id", second));
        Tasks.await(() -> run(second).doc("state").has("result_state"));
        assertThat(call("GET", "/api/2.2/jobs/runs/list", Doc.EMPTY).docs("runs"))
                .map(run -> run.text("state", "result_state"))
                .containsExactly("CANCELED", "SUCCESS");
    }
}
