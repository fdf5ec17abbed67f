package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.MiniLake;
import dev.minilake.jobs.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** Drives the Databricks CLI that a user names in DATABRICKS_CLI_PATH. The project never downloads it. */
@Tag("interop")
@EnabledIfEnvironmentVariable(
        named = "DATABRICKS_CLI_PATH",
        matches = ".+",
        disabledReason = "DATABRICKS_CLI_PATH names no Databricks CLI")
class BundleCliIT {
    @AutoClose
    private final MiniLakeServer server = MiniLakeServer.start();

    @TempDir
    Path home;

    @Test
    void theSampleIsDeployedRunAndDestroyed() throws Exception {
        MiniLake lake = server.lake();
        // The CLI writes its cache beside databricks.yml.
        try (Stream<Path> files = Files.walk(BundleReplay.SAMPLE)) {
            for (Path file : files.filter(path -> !path.toString().contains(".databricks"))
                    .toList()) {
                Files.copy(file, home.resolve("bundle").resolve(BundleReplay.SAMPLE.relativize(file)));
            }
        }

        bundle("deploy");
        List<Job> jobs = lake.jobs().list();
        bundle("run", "daily_orders");
        assertThat(lake.sql().query("SELECT count(*) FROM sales.totals").one(Long.class))
                .isEqualTo(2);
        bundle("deploy");
        assertThat(lake.jobs().list()).hasSize(1).isEqualTo(jobs);
        bundle("destroy", "--auto-approve");

        assertThat(lake.jobs().list()).isEmpty();
        assertThat(lake.resources("pipelines").list()).isEmpty();
        assertThat(lake.schemas().find("main.sales")).isEmpty();
    }

    private void bundle(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(System.getenv("DATABRICKS_CLI_PATH"), "bundle"));
        command.addAll(List.of(arguments));
        Map<String, String> variables =
                Map.of("DATABRICKS_HOST", server.url(), "DATABRICKS_TOKEN", "dev", "HOME", home.toString());
        Programs.run(home.resolve("bundle"), variables, command);
    }
}
