package dev.minilake.server.sdks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.server.MiniLakeServer;
import dev.minilake.server.Programs;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the tests in src/test/python, which use the unmodified databricks-sdk and pyarrow. */
@Tag("interop")
class PythonSdkIT {
    @AutoClose
    private final MiniLakeServer server = MiniLakeServer.start();

    @Test
    void theSampleRuns() throws Exception {
        assertThat(Programs.python(Map.of(), "samples/sdk_client.py", server.url()))
                .contains("[['42']]");
    }

    @Test
    void pythonClientsWork() throws Exception {
        String output = Programs.python(
                Map.of("MINILAKE_URL", server.url()),
                "-m",
                "pytest",
                "-q",
                "-p",
                "no:cacheprovider",
                "minilake-standalone/src/test/python/sdk");

        assertThat(output).contains(" passed").doesNotContain(" skipped");
    }
}
