package dev.minilake.server.shipping;

import dev.minilake.server.Programs;
import dev.minilake.server.jobs.PrivateDocker;
import dev.minilake.server.jobs.Tasks;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An image that is a copy of some of this machine's programs, since no registry is at hand. */
final class MachineImage {
    private static final Path JAVA_HOME = Path.of(System.getProperty("java.home"));
    private static final Pattern LIBRARY = Pattern.compile("(/\\S+) \\(0x");
    private static final List<String> TOOLS = List.of(
            "bash", "sh", "chmod", "chown", "dirname", "env", "grep", "id", "ls", "mkdir", "readlink", "rm", "uname");

    private final Path tar;
    // Docker refuses an archive that has a path twice.
    private final Set<String> added = new HashSet<>();
    private final List<String> path = new ArrayList<>(List.of(JAVA_HOME + "/bin", "/bin"));

    /** Starts with what a JRE's image has: Java, bash and a few tools. */
    MachineImage(Path folder) throws Exception {
        tar = folder.resolve("image.tar");
        tar("--create", "--no-recursion", "/tmp");
        tar(
                "--append",
                "--exclude=jmods",
                "--exclude=man",
                JAVA_HOME.toString(),
                PrivateDocker.javaSettings().toString());
        List<String> programs = new ArrayList<>(List.of("/usr/bin/env"));
        TOOLS.forEach(tool -> programs.add("/bin/" + tool));
        addFiles(programs);
        addLibrariesOf(programs);
        addLibrariesOf(List.of(JAVA_HOME + "/bin/java", JAVA_HOME + "/lib/server/libjvm.so"));
        // DuckDB needs these of glibc and GCC, which a JVM may not.
        addFiles(Programs.run(folder, Map.of(), List.of("/sbin/ldconfig", "-p"))
                .lines()
                .filter(line -> line.matches("\\s*lib(dl|rt|pthread|m|z|stdc\\+\\+|gcc_s)\\.so\\.\\d.*"))
                .map(line -> line.substring(line.indexOf('/')))
                .toList());
    }

    /** Adds Python, and Spark where apache/spark has it. */
    void addSpark() throws Exception {
        List<String> python = Programs.python(
                        Map.of(),
                        "-c",
                        "import os, sys; print(os.path.realpath(sys.executable)); print(os.path.dirname(os.__file__))")
                .lines()
                .toList();
        Path executable = Path.of(python.get(0));
        tar(
                "--append",
                "--exclude=*-packages",
                "--exclude=test",
                "--exclude=config-*",
                python.get(1),
                python.get(0),
                executable.resolveSibling("python3").toString());
        List<String> binaries = new ArrayList<>(List.of(python.get(0)));
        try (Stream<Path> modules = Files.list(Path.of(python.get(1), "lib-dynload"))) {
            modules.forEach(module -> binaries.add(module.toString()));
        }
        addLibrariesOf(binaries);
        tar(
                "--append",
                "--directory",
                Tasks.sparkHome().toString(),
                "--transform=s,^,opt/spark/,",
                "bin",
                "jars",
                "python");
        path.add(0, String.valueOf(executable.getParent()));
    }

    void importAs(String name, PrivateDocker docker) throws Exception {
        docker.run(
                "import",
                "--change",
                "ENV SPARK_HOME=/opt/spark JAVA_HOME=" + JAVA_HOME + " PATH=" + String.join(":", path),
                tar.toString(),
                name);
    }

    private void addLibrariesOf(List<String> binaries) throws Exception {
        List<String> command = new ArrayList<>(List.of("ldd"));
        command.addAll(binaries);
        addFiles(LIBRARY.matcher(Programs.run(Programs.ROOT, Map.of(), command))
                .results()
                .map(found -> Path.of(found.group(1)).normalize().toString())
                .distinct()
                .toList());
    }

    private void addFiles(List<String> files) throws Exception {
        tar(Stream.concat(
                        Stream.of("--append", "--dereference", "--hard-dereference"),
                        files.stream().filter(file -> !Path.of(file).startsWith(JAVA_HOME) && added.add(file)))
                .toArray(String[]::new));
    }

    private void tar(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("tar", "--file", tar.toString()));
        command.addAll(List.of(arguments));
        Programs.run(Programs.ROOT, Map.of(), command);
    }
}
