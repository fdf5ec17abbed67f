package dev.minilake.server.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.server.Http;
import dev.minilake.server.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The JVM options that the jar gives itself, as {@code /proc} shows them. */
@Timeout(120)
@EnabledOnOs(OS.LINUX)
class RelaunchIT {
    @TempDir
    Path caches;

    @Test
    void theFirstServerThatRunsSqlLeavesItsClassesToTheNext() throws Exception {
        new Server().close();
        assertThat(archives()).isEmpty();

        try (Server first = new Server()) {
            assertThat(first.commandLine()).contains("-XX:+UseSerialGC");
            assertThat(first.process.children()).isEmpty();
            first.http.sql("CREATE TABLE t AS SELECT 1 AS id");
        }
        assertThat(archives()).hasSize(1);
        Path archive = archives()[0].toPath();

        try (Server next = new Server()) {
            assertThat(next.about("maps")).content().contains(archive.toString());
        }

        Files.delete(archive);
        Files.writeString(archive, "damaged");
        try (Server unharmed = new Server()) {
            assertThat(unharmed.http.sql("SELECT 7").get("result", "data_array"))
                    .isEqualTo(List.of(List.of("7")));
        }
    }

    @Test
    void aFolderThatOthersMayWriteIsNotUsed() throws Exception {
        Path folder = Files.createDirectories(caches.resolve("minilake/classes"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));

        try (Server server = new Server("-Xmx200m")) {
            assertThat(server.commandLine())
                    .contains("-XX:+UseSerialGC", "-Xmx200m")
                    .noneMatch(option -> option.contains(folder.toString()));
        }
    }

    @Test
    void aJvmWithOtherOptionsStaysAsItIs() throws Exception {
        try (Server server = new Server("-XX:+UseG1GC")) {
            assertThat(server.commandLine())
                    .containsSequence("-XX:+UseG1GC", "-jar")
                    .hasSize(6);
        }
    }

    @Test
    void aCacheWhoseNameTheLocaleCannotReadIsNotUsed() throws Exception {
        String script = "XDG_CACHE_HOME=$0/$(printf '\\303\\251') LC_ALL=C exec \"$1\" -jar \"$2\" --version";

        assertThat(Programs.run(
                        caches,
                        Map.of(),
                        List.of("sh", "-c", script, caches.toString(), RunnableJarIT.JAVA, RunnableJarIT.JAR)))
                .contains("MiniLake");
        assertThat(caches).isEmptyDirectory();
    }

    private File[] archives() {
        return caches.resolve("minilake/classes").toFile().listFiles();
    }

    private final class Server implements AutoCloseable {
        final Process process;
        final Http http;

        Server(String... options) throws IOException {
            List<String> command = new ArrayList<>(List.of(RunnableJarIT.JAVA));
            command.addAll(List.of(options));
            command.addAll(List.of("-jar", RunnableJarIT.JAR, "--port", "0"));
            ProcessBuilder builder = Programs.builder(Map.of("XDG_CACHE_HOME", caches.toString()), command);
            builder.environment().keySet().removeIf(name -> name.matches(".*JAVA.*_OPTIONS"));
            process = builder.start();
            http = RunnableJarIT.connect(process);
        }

        Path about(String file) {
            return Path.of("/proc/" + process.pid(), file);
        }

        List<String> commandLine() throws IOException {
            return List.of(Files.readString(about("cmdline")).split("\0"));
        }

        @Override
        public void close() {
            process.destroy();
            assertThat(process.onExit().join().exitValue()).isEqualTo(143);
        }
    }
}
