package dev.minilake.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.core.DefaultDockerClientConfig;
import com.github.dockerjava.core.DockerClientConfig;
import com.github.dockerjava.core.DockerClientImpl;
import com.github.dockerjava.zerodep.ZerodepDockerHttpClient;
import dev.minilake.Doc;
import dev.minilake.server.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A Docker engine of the test's own, with no network and no registry. It needs root, and the programs that .ci/run
 * unpacks.
 */
public final class PrivateDocker implements AutoCloseable {
    /** What a container of {@link #hostImage} must have mounted: this machine's Java, Python and shell. */
    public static final List<Path> HOST_FOLDERS =
            List.of(Path.of("/usr"), Path.of("/etc/alternatives"), javaSettings());

    private static final Path PROGRAMS =
            Path.of(System.getProperty("minilake.docker", Programs.ROOT + "/.tools/docker"));

    private final Path folder;
    private final Process daemon;
    private final DockerClient client;

    private PrivateDocker(Path folder, Process daemon) {
        this.folder = folder;
        this.daemon = daemon;
        DockerClientConfig config = DefaultDockerClientConfig.createDefaultConfigBuilder()
                .withDockerHost(host())
                .withDockerTlsVerify(false)
                .build();
        client = DockerClientImpl.getInstance(
                config,
                new ZerodepDockerHttpClient.Builder()
                        .dockerHost(config.getDockerHost())
                        .build());
    }

    public static PrivateDocker start() throws Exception {
        Path dockerd = PROGRAMS.resolve("usr/sbin/dockerd");
        assertThat(dockerd).as("Docker's engine; .ci/run unpacks it").isExecutable();
        // The path of a socket must be short.
        Path folder = Files.createTempDirectory("dk");
        Files.writeString(
                folder.resolve("daemon.json"),
                Doc.of("deprecated-key-path", folder + "/key.json").toJson());
        List<String> command = List.of(
                dockerd.toString(),
                "-H",
                "unix://" + folder + "/docker.sock",
                "--config-file",
                folder + "/daemon.json",
                "--data-root",
                folder + "/data",
                "--exec-root",
                folder + "/run",
                "--pidfile",
                folder + "/pid",
                "--bridge=none",
                "--iptables=false",
                "--ip6tables=false",
                "--ip-forward=false",
                "--ip-masq=false");
        String path = PROGRAMS + "/usr/bin:" + PROGRAMS + "/usr/sbin:" + System.getenv("PATH");
        Path log = folder.resolve("log");
        PrivateDocker docker = new PrivateDocker(
                folder,
                Programs.builder(Map.of("PATH", path), command)
                        .redirectOutput(log.toFile())
                        .start());
        Tasks.await(() -> !docker.daemon.isAlive() || Files.readString(log).contains("API listen on"));
        assertThat(docker.daemon.isAlive()).as(Files.readString(log)).isTrue();
        return docker;
    }

    public String host() {
        return "unix://" + folder + "/docker.sock";
    }

    /** Runs Docker's own client against this engine, and returns what it printed. */
    public String run(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(
                List.of(PROGRAMS + "/usr/bin/docker", "--host", host(), "--config", folder + "/client"));
        command.addAll(List.of(arguments));
        return Programs.run(folder, Map.of("DOCKER_BUILDKIT", "0"), command);
    }

    public DockerClient client() {
        return client;
    }

    /**
     * An image of little but links into {@link #HOST_FOLDERS}, with this Python and its Spark where apache/spark has
     * them.
     */
    public String hostImage(Path python, Path sparkHome) throws Exception {
        Path root = Files.createDirectories(folder.resolve("image/root"));
        for (String name : List.of("bin", "lib", "lib64")) {
            Files.createSymbolicLink(root.resolve(name), Path.of("usr", name));
        }
        Files.createSymbolicLink(Files.createDirectory(root.resolve("opt")).resolve("spark"), sparkHome);
        Files.createDirectory(root.resolve("tmp"));
        Files.writeString(Files.createDirectory(root.resolve("etc")).resolve("passwd"), "root:x:0:0::/tmp:/bin/sh\n");
        Files.writeString(
                folder.resolve("image/Dockerfile"), """
                FROM scratch
                COPY root/ /
                ENV JAVA_HOME=%s SPARK_HOME=/opt/spark PATH=%s:/usr/bin
                """.formatted(System.getProperty("java.home"), python.getParent()));
        return build(folder.resolve("image"), Map.of());
    }

    /** Builds the Dockerfile of a folder, and gives the image's id. */
    public String build(Path context, Map<String, String> arguments) throws Exception {
        Path tar = Files.createTempFile(folder, "context", ".tar");
        Programs.run(context, Map.of(), List.of("tar", "-cf", tar.toString(), "."));
        try (InputStream in = Files.newInputStream(tar)) {
            var build = client.buildImageCmd(in).withNetworkMode("host");
            arguments.forEach(build::withBuildArg);
            return build.start().awaitImageId();
        }
    }

    /** Debian keeps a JDK's settings under /etc. */
    public static Path javaSettings() {
        try {
            return Path.of(System.getProperty("java.home"), "conf/security/java.security")
                    .toRealPath()
                    .getParent()
                    .getParent();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws Exception {
        client.close();
        daemon.destroy();
        daemon.waitFor();
        // The engine leaves a mount of the network namespace behind.
        Programs.run(
                folder.getParent(),
                Map.of(),
                List.of("sh", "-c", "umount \"$0/run/netns/default\"; rm -rf \"$0\"", folder.toString()));
    }
}
