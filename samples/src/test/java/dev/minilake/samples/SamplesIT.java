package dev.minilake.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.MiniLake;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.catalina.startup.Tomcat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the samples that are not tests themselves. */
@Timeout(120)
class SamplesIT {
    private static final String JAR =
            Path.of("../minilake-standalone/target/minilake.jar").toString();

    @Test
    void theServletServesFromInsideAWebapp(@TempDir Path directory) throws Exception {
        try (MiniLake lake = MiniLake.start()) {
            Tomcat tomcat = MountedServlet.startTomcat(lake, 0, directory);
            try {
                String host = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort();

                assertThat(new SdkClient(host).placeAnOrder()).containsExactly(List.of("Ana", "459.90"));
                assertThat(lake.tables().exists("main.default.orders")).isTrue();
            } finally {
                tomcat.stop();
                tomcat.destroy();
            }
        }
    }

    @Test
    void theJarServesTheSdk() throws Exception {
        Process server = start("java", "-jar", JAR, "--port", "0");
        try {
            String banner = server.inputReader().readLine();

            assertThat(new SdkClient(banner.substring(banner.indexOf("http://"))).placeAnOrder())
                    .containsExactly(List.of("Ana", "459.90"));
        } finally {
            server.destroy();
            server.waitFor();
        }
    }

    @Test
    void jshellPrintsATable() throws Exception {
        Process shell = start("jshell", "--class-path", JAR, "orders.jsh");
        try (Writer input = shell.outputWriter()) {
            input.write("lake.close()\n/exit\n");
        }
        String output = new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(output)
                .containsPattern("customer\\W+total")
                .containsPattern("Ana\\W+460\\.00")
                .doesNotContain("Exception", "Error");
        assertThat(shell.waitFor()).isZero();
    }

    @Test
    void theStartUpScriptOpensALakeThatExitCleansUp(@TempDir Path temporary) throws Exception {
        Process shell = start(
                "jshell",
                "-R-Djava.io.tmpdir=" + temporary,
                "--class-path",
                JAR,
                "../minilake-standalone/minilake.jsh");
        try (Writer input = shell.outputWriter()) {
            input.write("""
        lake.tables().create("main.default.t", Column.of("id", "INT"))
        lake.dbfs().write("/a.txt", "a")
        sql("INSERT INTO t VALUES (6); SELECT id * 7 AS answer FROM t")
        /exit
        """);
        }
        String output = new String(shell.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(output).containsPattern("answer\\W+42").doesNotContain("Exception", "Error");
        assertThat(shell.waitFor()).isZero();
        assertThat(temporary).isDirectoryNotContaining(Files::isDirectory);
    }

    private static Process start(String tool, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", tool).toString());
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("MINILAKE_"));
        return builder.start();
    }
}
