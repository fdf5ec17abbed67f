package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs other programs for tests. One that is missing, fails or hangs fails the test. */
public final class Programs {
    /** The top of the checkout. */
    public static final Path ROOT =
            Path.of(System.getProperty("minilake.root", "..")).toAbsolutePath();

    private static final int TIMEOUT_MINUTES = 10;

    private Programs() {}

    /** Runs the Python that has {@code .ci/requirements.txt} installed, and returns what it printed. */
    public static String python(Map<String, String> variables, String... arguments) throws Exception {
        Path python = Path.of(System.getProperty("minilake.python", ".venv/bin/python"));
        assertThat(python)
                .as("Python; .ci/run installs it, or name one with -Dminilake.python")
                .isExecutable();
        List<String> command = new ArrayList<>(List.of(python.toString()));
        command.addAll(List.of(arguments));
        return run(ROOT, variables, command);
    }

    /** Runs a command that must succeed, and returns what it printed. */
    public static String run(Path directory, Map<String, String> variables, List<String> command)
            throws IOException, InterruptedException {
        Path log = Files.createTempFile("minilake-test", ".log");
        Process process = builder(variables, command)
                .directory(directory.toFile())
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(TIMEOUT_MINUTES, TimeUnit.MINUTES);
            String output = Files.readString(log);
            assertThat(ended && process.exitValue() == 0)
                    .withFailMessage("%s failed:%n%s", command, output)
                    .isTrue();
            return output;
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            Files.delete(log);
        }
    }

    /** A process that inherits no setting which could point it at a real workspace or a real lake. */
    public static ProcessBuilder builder(Map<String, String> variables, List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().keySet().removeIf(name -> name.startsWith("DATABRICKS_") || name.startsWith("MINILAKE_"));
        builder.environment().putAll(variables);
        return builder;
    }
}
