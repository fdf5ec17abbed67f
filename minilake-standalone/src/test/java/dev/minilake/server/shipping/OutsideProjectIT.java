package dev.minilake.server.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.server.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installs the artifacts into a repository of its own, and uses them from a project outside the checkout. */
@Tag("interop")
class OutsideProjectIT {
    private static final Path MAVEN = Path.of(System.getProperty("maven.home", ""), "bin", "mvn");

    @TempDir
    Path directory;

    @Test
    void aProjectThatDependsOnCoreAloneRunsAQuery() throws Exception {
        Path repository = Files.createDirectory(directory.resolve("repository"));
        shareAllButMiniLake(Path.of(System.getProperty("maven.repository")), repository);
        Path sources = directory.resolve("sources");
        copy(Programs.ROOT, sources);
        Path project = directory.resolve("project");
        copy(Programs.ROOT.resolve("minilake-standalone/src/test/outside-project"), project);

        maven(sources, repository, "install", "-Dmaven.test.skip", "--projects", "minilake-core", "--also-make");
        String output =
                maven(project, repository, "test", "-Dminilake.version=" + System.getProperty("minilake.version"));

        assertThat(output).contains("Tests run: 1, Failures: 0, Errors: 0, Skipped: 0");
    }

    private static String maven(Path project, Path repository, String... arguments) throws Exception {
        List<String> command =
                new ArrayList<>(List.of(MAVEN.toString(), "--batch-mode", "-Dmaven.repo.local=" + repository));
        command.addAll(List.of(arguments));
        return Programs.run(project, Map.of(), command);
    }

    /** Links what has been downloaded already, so that only MiniLake's own group starts empty. */
    private static void shareAllButMiniLake(Path from, Path to) throws IOException {
        try (Stream<Path> groups = Files.list(from)) {
            for (Path group : groups.filter(path -> !path.endsWith("dev")).toList()) {
                Files.createSymbolicLink(to.resolve(group.getFileName()), group);
            }
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        Files.copy(from, to);
        if (Files.isDirectory(from)) {
            try (Stream<Path> entries = Files.list(from)) {
                for (Path entry : entries.toList()) {
                    String name = entry.getFileName().toString();
                    if (!name.startsWith(".") && !name.equals("target")) {
                        copy(entry, to.resolve(name));
                    }
                }
            }
        }
    }
}
