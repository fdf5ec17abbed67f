package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.Doc;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;

/** Sends the requests that the Databricks CLI sends for samples/bundle. The CLI itself is not run. */
final class BundleReplay {
    static final Path SAMPLE = Programs.ROOT.resolve("samples/bundle");
    private static final String WORKSPACE = "/api/2.0/workspace/";
    private static final String CATALOG = "/api/2.1/unity-catalog/";

    /** A group of the bundle's resources: where they are created and read, and the field that has the id. */
    private record Group(String name, String createPath, String idField, String readPath, String... foundAt) {}

    private static final List<Group> GROUPS = List.of(
            new Group("schemas", CATALOG + "schemas", "full_name", CATALOG + "schemas/"),
            new Group("volumes", CATALOG + "volumes", "full_name", CATALOG + "volumes/"),
            new Group("jobs", "/api/2.2/jobs/create", "job_id", "/api/2.2/jobs/get?job_id=", "settings"),
            new Group("pipelines", "/api/2.0/pipelines", "pipeline_id", "/api/2.0/pipelines/", "spec"));

    private final String user;
    private final String root;
    private final Http http;
    private final Doc resources;

    BundleReplay(Http http) throws Exception {
        this.http = http;
        user = http.get("/api/2.0/preview/scim/v2/Me").text("userName");
        Doc bundle = Doc.from(new Yaml().<Map<?, ?>>load(Files.readString(SAMPLE.resolve("databricks.yml"))));
        root = "/Workspace/Users/" + user + "/.bundle/" + bundle.text("bundle", "name") + "/local";
        resources = Doc.parse(bundle.doc("resources")
                .toJson()
                .replace("${var.warehouse_id}", bundle.text("variables", "warehouse_id", "default"))
                .replace("${resources.schemas.sales.name}", bundle.text("resources", "schemas", "sales", "name"))
                .replace("large_orders.sql", "large_orders")
                .replace("./src/", root + "/files/src/"));
    }

    /** Deploys, and returns the resources that had to be created. One that has drifted fails the test. */
    List<String> deploy() throws Exception {
        Doc state = state();
        String lock = lock();
        http.send(
                "POST",
                WORKSPACE + "delete",
                Doc.of("path", root + "/artifacts/.internal", "recursive", true).toJson());
        http.post(WORKSPACE + "mkdirs", Doc.of("path", root + "/artifacts/.internal"));
        try (Stream<Path> files = Files.list(SAMPLE.resolve("src"))) {
            for (Path file : files.toList()) {
                assertThat(write("/files/src/" + file.getFileName(), Files.readString(file), true))
                        .isEqualTo(200);
            }
        }
        List<String> created = new ArrayList<>();
        for (Group group : GROUPS) {
            for (String key : resources.doc(group.name).keys()) {
                Doc wanted = settings(group, key);
                if (state.has(key)) {
                    Doc found = http.get(group.readPath + state.get(key));
                    requireEchoed(wanted, found.get(group.foundAt), key);
                } else {
                    state = state.with(key, http.post(group.createPath, wanted).get(group.idField));
                    created.add(key);
                }
                share(resources.doc(group.name, key), state.get(key), created.contains(key));
            }
        }
        assertThat(write("/state/resources.json", state.toJson(), true)).isEqualTo(200);
        unlock(lock);
        return created;
    }

    /** Runs a job to its end, reads every task's output, and returns the result state. */
    String run(String job) throws Exception {
        long id = http.post("/api/2.2/jobs/run-now", Doc.of("job_id", state().get(job)))
                .number("run_id");
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        Doc run = Doc.EMPTY;
        while (!run.has("state", "result_state")) {
            assertThat(System.nanoTime()).as("The run did not end").isLessThan(deadline);
            Thread.sleep(10);
            run = http.get("/api/2.2/jobs/runs/get?run_id=" + id);
        }
        assertThat(run.text("run_page_url")).endsWith("/run/" + id);
        for (Doc task : run.docs("tasks")) {
            assertThat(http.get("/api/2.2/jobs/runs/get-output?run_id=" + task.number("run_id"))
                            .has("error"))
                    .isFalse();
        }
        return run.text("state", "result_state");
    }

    void destroy() throws Exception {
        Doc state = state();
        lock();
        for (int i = GROUPS.size() - 1; i >= 0; i--) {
            Group group = GROUPS.get(i);
            for (String key : resources.doc(group.name).keys()) {
                String path = group.readPath + state.get(key);
                if (group.name.equals("jobs")) {
                    http.post("/api/2.2/jobs/delete", Doc.of("job_id", state.get(key)));
                } else {
                    String force = group.name.equals("schemas") ? "?force=true" : "";
                    assertThat(http.send("DELETE", path + force, "").statusCode())
                            .isEqualTo(200);
                }
                assertThat(http.send("GET", path, "").body()).contains("does not exist");
            }
        }
        http.post(WORKSPACE + "delete", Doc.of("path", root, "recursive", true));
    }

    /** The answer of get-status for a path below the bundle's root. */
    HttpResponse<String> status(String path) throws Exception {
        return http.send("GET", WORKSPACE + "get-status?return_export_info=true&path=" + encoded(root + path), "");
    }

    /** Gives a new schema its grants and a new job its permissions, and checks that either has them. */
    private void share(Doc resource, Object id, boolean fresh) throws Exception {
        for (Doc grant : resource.docs("grants")) {
            String path = CATALOG + "permissions/schema/" + id;
            if (fresh) {
                Doc change = grant.only("principal").with("add", grant.get("privileges"));
                http.send("PATCH", path, Doc.of("changes", List.of(change)).toJson());
            }
            requireEchoed(List.of(grant), http.get(path).docs("privilege_assignments"), path);
        }
        for (Doc permission : resource.docs("permissions")) {
            String path = "/api/2.0/permissions/jobs/" + id;
            if (fresh) {
                Doc entry = permission.only("group_name").with("permission_level", permission.text("level"));
                Doc owner = Doc.of("user_name", user, "permission_level", "IS_OWNER");
                http.send(
                        "PUT",
                        path,
                        Doc.of("access_control_list", List.of(entry, owner)).toJson());
            }
            assertThat(http.get(path).docs("access_control_list"))
                    .filteredOn(entry -> permission.text("group_name").equals(entry.get("group_name")))
                    .extracting(entry -> entry.docs("all_permissions").get(0).text("permission_level"))
                    .containsExactly(permission.text("level"));
        }
    }

    private Doc settings(Group group, String key) {
        Doc settings = resources.doc(group.name, key).without("grants", "permissions");
        Doc deployment = Doc.of("kind", "BUNDLE", "metadata_file_path", root + "/state/metadata.json");
        return switch (group.name) {
            case "jobs" ->
                settings.merge(Doc.of("deployment", deployment, "edit_mode", "UI_LOCKED", "format", "MULTI_TASK"))
                        .merge(Doc.of("max_concurrent_runs", 1, "queue", Doc.of("enabled", true)));
            case "pipelines" ->
                settings.merge(Doc.of("deployment", deployment, "channel", "CURRENT", "edition", "ADVANCED"));
            default -> settings;
        };
    }

    private Doc state() throws Exception {
        return status("/state/resources.json").statusCode() == 404 ? Doc.EMPTY : read("/state/resources.json");
    }

    private String lock() throws Exception {
        String id = UUID.randomUUID().toString();
        assertThat(write("/state/deploy.lock", Doc.of("ID", id).toJson(), false))
                .isEqualTo(200);
        assertThat(write("/state/deploy.lock", "{}", false))
                .as("A rival's lock")
                .isEqualTo(409);
        return id;
    }

    private void unlock(String id) throws Exception {
        assertThat(read("/state/deploy.lock").text("ID")).isEqualTo(id);
        http.post(WORKSPACE + "delete", Doc.of("path", root + "/state/deploy.lock"));
    }

    private Doc read(String path) throws Exception {
        return http.get(WORKSPACE + "export?direct_download=true&path=" + encoded(root + path));
    }

    /** Writes as the CLI does: with the slashes of the path escaped, and again after making a missing folder. */
    private int write(String path, String content, boolean overwrite) throws Exception {
        String full = root + path;
        String url = "/api/2.0/workspace-files/import-file/" + encoded(full.substring(1)) + "?overwrite=" + overwrite;
        int status = http.send("POST", url, content).statusCode();
        if (status != 404) {
            return status;
        }
        http.post(WORKSPACE + "mkdirs", Doc.of("path", full.substring(0, full.lastIndexOf('/'))));
        return http.send("POST", url, content).statusCode();
    }

    private static void requireEchoed(Object wanted, Object found, String path) {
        if (wanted instanceof Doc fields && found instanceof Doc actual) {
            fields.keys().forEach(key -> requireEchoed(fields.get(key), actual.get(key), path + "." + key));
        } else if (wanted instanceof List<?> items
                && found instanceof List<?> actual
                && items.size() == actual.size()) {
            IntStream.range(0, items.size()).forEach(i -> requireEchoed(items.get(i), actual.get(i), path + "." + i));
        } else {
            assertThat(found).as(path).isEqualTo(wanted);
        }
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}
