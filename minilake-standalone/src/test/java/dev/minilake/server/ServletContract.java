package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.Doc;
import dev.minilake.testing.Fault;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the servlet does in any container, wherever it is mounted. */
abstract class ServletContract {
    static final String ALLOWED_ORIGIN = "https://studio.example";
    private static final String CATALOGS = "/api/2.1/unity-catalog/catalogs";

    private Http http;

    /** The URL that clients take as their host. */
    abstract String host();

    @BeforeEach
    void reset() throws Exception {
        http = new Http(host());
        http.post("/_minilake/reset", Doc.EMPTY);
    }

    @Test
    void answersAboutItself() throws Exception {
        assertThat(http.get("/health"))
                .isEqualTo(http.get("/_minilake/health/"))
                .isEqualTo(Doc.of("status", "ok"));
        assertThat(http.get("/_minilake/ready").flag("ready")).isTrue();
        assertThat(http.get("/_minilake/services").doc("services").keys()).contains("unity_catalog", "sql_statements");
        Doc metadata = http.get("/.well-known/databricks-config");
        assertThat(metadata.text("oidc_endpoint")).isEqualTo(host() + "/oidc");
        assertThat(http.send("GET", "/api/2.0/preview/scim/v2/Me", "").headers().firstValue("X-Databricks-Org-Id"))
                .contains(metadata.text("workspace_id"));
    }

    @Test
    void aBrowserIsSentToTheConsole() throws Exception {
        String console = URI.create(host()).getRawPath() + "/ui/";
        for (String path : List.of("/", "/ui")) {
            assertThat(http.send("GET", path, "", "Accept", "text/html")
                            .headers()
                            .firstValue("Location"))
                    .contains(console);
        }
        HttpResponse<String> page = http.send("GET", "/ui/", "");

        assertThat(page.body()).contains("<title>MiniLake</title>");
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe");
        assertThat(http.send(
                                "GET",
                                "/ui/",
                                "",
                                "If-None-Match",
                                page.headers().firstValue("ETag").orElseThrow())
                        .statusCode())
                .isEqualTo(304);
        assertThat(http.get("/_minilake/journal").docs("entries")).isEmpty();
        assertThat(http.send("GET", "/", "").statusCode()).isEqualTo(501);
    }

    @ParameterizedTest
    @CsvSource({
        "main.js, 200",
        "ace/ace.js, 200",
        "ace/ace.css, 200",
        "none.js, 404",
        "sql, 404",
        "..%2FCall.class, 404"
    })
    void theConsoleServesOnlyItsOwnFiles(String name, int status) throws Exception {
        assertThat(http.send("GET", "/ui/" + name, "").statusCode()).isEqualTo(status);
    }

    @Test
    void aBundleIsDeployedRunAndDestroyed() throws Exception {
        BundleReplay bundle = new BundleReplay(http);

        assertThat(bundle.deploy()).containsExactly("sales", "exports", "daily_orders", "large_orders");
        assertThat(bundle.status("/files/src/large_orders").body()).contains("NOTEBOOK");
        assertThat(bundle.run("daily_orders")).isEqualTo("SUCCESS");
        assertThat(http.sql("SELECT * FROM sales.totals ORDER BY region").get("result", "data_array"))
                .isEqualTo(List.of(List.of("north", "42"), List.of("south", "700")));
        assertThat(bundle.deploy()).isEmpty();
        bundle.destroy();
        assertThat(bundle.status("").statusCode()).isEqualTo(404);
    }

    @Test
    void namesInPathsMayHoldHyphensAndUnicode() throws Exception {
        String name = "vendas-ação+1";
        http.post(CATALOGS, Doc.of("name", name, "future", Doc.of("field", 1)));

        Doc found = http.get(CATALOGS + "/" + URLEncoder.encode("VENDAS-ação", StandardCharsets.UTF_8) + "+1");

        assertThat(found.only("name", "future")).isEqualTo(Doc.of("name", name, "future", Doc.of("field", 1)));
        http.post("/_minilake/reset", Doc.EMPTY);
        assertThat(http.get(CATALOGS).docs("catalogs"))
                .extracting(doc -> doc.text("name"))
                .doesNotContain(name);
    }

    @Test
    void returnedLinksLeadToTheRestOfTheResult() throws Exception {
        Doc reply = http.sql("SELECT id FROM range(500002)", "format", "CSV", "disposition", "EXTERNAL_LINKS");
        Doc first = reply.docs("result", "external_links").get(0);
        String next = first.text("next_chunk_internal_link");
        Doc second = http.get(next).docs("external_links").get(0);
        Http download = new Http(second.text("external_link"));

        assertThat(new Http(URI.create(host()).resolve(next).toString()).get("").docs("external_links"))
                .hasSize(1);
        assertThat(new Http(first.text("external_link")).send("GET", "", "").body())
                .startsWith("id\n0\n")
                .hasSize((int) first.number("byte_count"));
        assertThat(download.send("GET", "", "").body()).isEqualTo("500000\n500001\n");
        assertThat(second.has("next_chunk_index")).isFalse();
        assertThat(download.send("GET", "", "", "Authorization", "Bearer dev").statusCode())
                .isEqualTo(400);
        assertThat(download.send("GET", "&expires=1", "").statusCode()).isEqualTo(403);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST | /api/2.1/unity-catalog/catalogs | {"name": | 400 | MALFORMED_REQUEST | line 1
            POST | /api/2.1/unity-catalog/catalogs | {"name": 5} | 400 | INVALID_PARAMETER_VALUE | name
            POST | /api/2.1/unity-catalog/catalogs | {"name":"main"} | 409 | CATALOG_ALREADY_EXISTS | main
            GET | /api/2.1/unity-catalog/catalogs/x | '' | 404 | CATALOG_DOES_NOT_EXIST | x
            GET | /api/2.1/unity-catalog/schemas | '' | 400 | INVALID_PARAMETER_VALUE | catalog_name
            POST | /api/2.0/sql/statements | {} | 400 | INVALID_PARAMETER_VALUE | statement
            GET | /api/2.0/sql/statements/gone | '' | 404 | NOT_FOUND | gone
            GET | /api/2.2/jobs/get?job_id=one | '' | 400 | INVALID_PARAMETER_VALUE | job_id
            GET | /api/2.2/jobs/get | {"job_id": 7} | 400 | INVALID_PARAMETER_VALUE | Job 7
            POST | /api/2.0/genie/spaces | not json | 501 | NOT_IMPLEMENTED | genie
                    """)
    void errorsNameTheirCause(String verb, String path, String body, int status, String code, String cause)
            throws Exception {
        HttpResponse<String> response = http.send(verb, path, body);

        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(Doc.parse(response.body()).text("error_code")).isEqualTo(code);
        assertThat(Doc.parse(response.body()).text("message")).contains(cause);
    }

    @Test
    void workspaceFilesHaveTheirSlashesEncoded() throws Exception {
        String write = "/api/2.0/workspace-files/import-file/Workspace%2FShared%2Fa%20b%2B%25.py?overwrite=";
        String source = "# Databricks notebook source\nprint(1)";
        assertThat(http.send("POST", write + false, source).statusCode()).isEqualTo(200);
        assertThat(http.send("POST", write + false, source).statusCode()).isEqualTo(409);
        assertThat(http.send("POST", write + true, source + "\n").statusCode()).isEqualTo(200);

        assertThat(http.get("/api/2.0/workspace/get-status?path=/Shared/a%20b%2B%25")
                        .text("object_type"))
                .isEqualTo("NOTEBOOK");
        assertThat(http.send("GET", "/api/2.0/workspace-files/Shared%2Fa%20b%2B%25", "")
                        .body())
                .isEqualTo(source + "\n");
        assertThat(http.send("POST", write.replace("Shared", "none") + true, "").statusCode())
                .isEqualTo(404);
        assertThat(http.send("POST", write.replace("Shared", "..%2F..") + true, "")
                        .statusCode())
                .isEqualTo(400);
    }

    @ParameterizedTest
    @CsvSource({
        "bytes=2-4, 206, 234",
        "bytes=7-, 206, 789",
        "bytes=-2, 206, 89",
        "bytes=8-99, 206, 89",
        "lines=1-2, 200, 0123456789",
        "bytes=10-, 416, .*10 bytes.*"
    })
    void aFileIsSentInRanges(String range, int status, String body) throws Exception {
        String file = "/api/2.0/fs/files/Volumes/main/default/v/a;b%3F.txt";
        http.sql("CREATE VOLUME v");
        assertThat(http.send("PUT", file, "0123456789").statusCode()).isEqualTo(204);

        HttpResponse<String> response = http.send("GET", file, "", "Range", range);
        assertThat(response.statusCode()).isEqualTo(status);
        assertThat(response.body()).matches(body);
        assertThat(http.get("/api/2.0/fs/directories/Volumes/main/default/v")
                        .docs("contents")
                        .get(0)
                        .text("name"))
                .isEqualTo("a;b?.txt");
        assertThat(http.send("HEAD", file, "").headers().firstValue("Content-Length"))
                .contains("10");
        assertThat(http.send("GET", file, "", "If-Unmodified-Since", "Mon, 01 Jan 2001 00:00:00 GMT")
                        .statusCode())
                .isEqualTo(412);
    }

    @Test
    void aFormMayHaveItsFieldsAfterItsFileButMustEnd() throws Exception {
        String content = "x\r\n--edg".repeat(20_000);
        String part = "--edge\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n";
        String form = part.formatted("contents", content) + part.formatted("path", "/form.txt");
        String[] type = {"Content-Type", "multipart/form-data; boundary=edge"};

        assertThat(http.send("POST", "/api/2.0/dbfs/put", form, type).body()).contains("MALFORMED_REQUEST");
        assertThat(http.send("POST", "/api/2.0/dbfs/put", form + "--edge--", type)
                        .statusCode())
                .isEqualTo(200);
        assertThat(Base64.getDecoder()
                        .decode(http.get("/api/2.0/dbfs/read?path=/form.txt").text("data")))
                .asString()
                .isEqualTo(content);
    }

    @Test
    void anOversizedBodyIsRefusedBeforeItIsRead() throws Exception {
        assertThat(http.raw(requestLine("POST", CATALOGS), "Host: localhost", "Content-Length: 999999999"))
                .startsWith("HTTP/1.1 400")
                .contains("32 MiB");
    }

    @Test
    void onlyListedOriginsMayCall() throws Exception {
        String create = Doc.of("name", "planted").toJson();
        HttpResponse<String> preflight = http.send(
                "OPTIONS",
                CATALOGS,
                "",
                "Origin",
                ALLOWED_ORIGIN,
                "Access-Control-Request-Method",
                "POST",
                "Access-Control-Request-Headers",
                "authorization");

        assertThat(preflight.statusCode()).isEqualTo(204);
        assertThat(preflight.headers().firstValue("Access-Control-Allow-Origin"))
                .contains(ALLOWED_ORIGIN);
        assertThat(preflight.headers().firstValue("Access-Control-Allow-Headers"))
                .contains("authorization");
        for (String origin :
                List.of("https://other.example", ALLOWED_ORIGIN + ".other.example", "null", "http://localhost:1")) {
            assertThat(http.send("POST", CATALOGS, create, "Origin", origin).statusCode())
                    .isEqualTo(403);
        }
        assertThat(http.send("GET", CATALOGS + "/planted", "", "Origin", ALLOWED_ORIGIN)
                        .statusCode())
                .isEqualTo(404);
        String own = "http://" + URI.create(host()).getAuthority();
        assertThat(http.send("POST", CATALOGS, create, "Origin", own).statusCode())
                .isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:1, 200",
        "[::1]:1, 200",
        "lake.localhost, 200",
        "other.example, 403",
        "127.0.0.1.example, 403"
    })
    void onlyLoopbackNamesAreServed(String host, int status) throws Exception {
        assertThat(http.raw(requestLine("GET", CATALOGS), "Host: " + host)).startsWith("HTTP/1.1 " + status);
    }

    private String requestLine(String verb, String path) {
        return verb + " " + URI.create(host()).getRawPath() + path + " HTTP/1.1";
    }

    @Test
    void aDroppedConnectionLosesTheAnswerButNotTheEffect() throws Exception {
        http.post(
                "/_minilake/faults",
                Fault.onRequest("POST", "*/catalogs")
                        .dropConnection()
                        .afterEffect()
                        .doc());
        assertThatThrownBy(() -> http.post(CATALOGS, Doc.of("name", "lost"))).isInstanceOf(IOException.class);
        assertThat(http.get(CATALOGS + "/lost").text("name")).isEqualTo("lost");
        assertThat(http.get("/_minilake/journal").docs("entries"))
                .map(entry -> entry.number("status"))
                .containsExactly(0L, 200L);
    }
}
