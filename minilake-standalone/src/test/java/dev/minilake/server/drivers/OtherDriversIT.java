package dev.minilake.server.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.Doc;
import dev.minilake.server.MiniLakeServer;
import dev.minilake.server.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The unmodified Python and Node connectors, SQLAlchemy and dbt, which .ci/run installs. */
@Tag("interop")
class OtherDriversIT {
    private static final Path TOOLS = Programs.ROOT.resolve(".tools");

    @TempDir
    Path directory;

    @AutoClose
    private final MiniLakeServer server = MiniLakeServer.start();

    @Test
    void thePythonConnectorAndSqlAlchemyWork() throws Exception {
        assertThat(run(
                        installed("drivers/bin/python"),
                        "-m",
                        "pytest",
                        "-q",
                        "--tb=native",
                        "-p",
                        "no:cacheprovider",
                        "minilake-standalone/src/test/python/drivers"))
                .contains(" passed")
                .doesNotContain(" skipped");
    }

    @Test
    void theNodeConnectorWorks() throws Exception {
        installed("node/node_modules/@databricks/sql");

        assertThat(run("node", "--test", "--test-reporter=tap", "minilake-standalone/src/test/node/connector.test.js"))
                .contains("# pass 7", "# fail 0");
    }

    @Test
    void theDbtSampleBuildsTwiceAndIsDocumented() throws Exception {
        assertThat(dbt("build", "--vars", "today: '2024-01-01'")).contains("PASS=11 WARN=0 ERROR=0 SKIP=0");
        assertThat(rows("SELECT order_id, status FROM shop.orders")).containsExactly("[1, open]", "[2, paid]");

        assertThat(dbt("build")).contains("PASS=11 WARN=0 ERROR=0 SKIP=0");
        assertThat(rows("SELECT order_id, status FROM shop.orders"))
                .containsExactly("[1, paid]", "[2, paid]", "[3, paid]");
        assertThat(rows("SELECT * FROM shop.revenue")).containsExactly("[Café Nord, 20.00]", "[O'Brien Tools, 15.75]");
        assertThat(rows("SELECT order_id, status, date(dbt_valid_to) FROM shop.order_history"))
                .containsExactly("[1, open, 2024-01-02]", "[1, paid, null]", "[2, paid, null]", "[3, paid, null]");
        assertThat(rows("SELECT operation FROM (DESCRIBE HISTORY shop.orders)")).contains("[MERGE]");

        dbt("docs", "generate");
        Doc nodes =
                Doc.parse(Files.readString(directory.resolve("catalog.json"))).doc("nodes");
        assertThat(nodes.keys()).hasSize(6);
        assertThat(nodes.text("model.shop.known_events", "metadata", "type")).isEqualToIgnoringCase("view");
        assertThat(nodes.text("model.shop.orders", "columns", "amount", "type")).isEqualTo("decimal(10,2)");
        assertThat(server.lake().tables().get("main.shop.orders").doc().text("comment"))
                .isEqualTo("Each order's latest state.");
    }

    private String dbt(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(installed("drivers/bin/dbt")));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--project-dir", "samples/dbt", "--profiles-dir", "samples/dbt", "--no-use-colors"));
        command.addAll(List.of("--target-path", directory.toString(), "--log-path", directory.toString()));
        return run(command.toArray(String[]::new));
    }

    private String run(String... command) throws Exception {
        Map<String, String> variables = Map.of(
                "MINILAKE_URL", server.url(),
                "MINILAKE_WAREHOUSE", server.lake().warehouses().list().get(0).id(),
                "NODE_PATH", TOOLS.resolve("node/node_modules").toString(),
                "DO_NOT_TRACK", "1",
                // dbt puts https:// before its host for one probe, which this keeps on the test's own server.
                "https_proxy", server.url());
        return Programs.run(Programs.ROOT, variables, List.of(command));
    }

    private List<String> rows(String query) {
        return server.lake().sql().query(query).list().stream()
                .map(row -> row.values().toString())
                .sorted()
                .toList();
    }

    private static String installed(String tool) {
        assertThat(TOOLS.resolve(tool)).as(".ci/run installs it").exists();
        return TOOLS.resolve(tool).toString();
    }
}
