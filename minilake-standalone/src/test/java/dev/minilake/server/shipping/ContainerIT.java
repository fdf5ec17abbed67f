package dev.minilake.server.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.server.Http;
import dev.minilake.server.Programs;
import dev.minilake.server.jobs.PrivateDocker;
import dev.minilake.server.jobs.Tasks;
import dev.minilake.server.mcp.Agent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the Dockerfile, and runs it as compose.yaml does, but on the host's network. */
@Tag("interop")
class ContainerIT {
    @TempDir
    Path directory;

    @Test
    void theImageKeepsItsLakeInAVolumeAndRunsSparkBesideItself() throws Exception {
        try (PrivateDocker docker = PrivateDocker.start()) {
            MachineImage image = new MachineImage(directory);
            image.addSpark();
            image.importAs("base", docker);
            docker.run(
                    "build",
                    "--network=host",
                    "--build-arg=BASE_IMAGE=base",
                    "--tag=minilake",
                    Programs.ROOT.resolve("minilake-standalone").toString());

            Http first = start(docker, "first");
            assertThat(docker.run("exec", "first", "id", "-u").strip()).isEqualTo("185");
            first.sql("CREATE TABLE orders AS SELECT 7 AS id");
            docker.run("rm", "--force", "first");

            Http second = start(docker, "second");
            try (Agent agent = new Agent(second.base() + "/mcp", "dev")) {
                String script = """
                        import os
                        spark.table('orders').selectExpr('id * 6 AS id').write.saveAsTable('answers')
                        print('beside MiniLake:', os.path.exists('/.dockerenv') and not os.path.exists('/opt/minilake'))
                        """;
                assertThat(agent.succeed("run_script", "script", script, "wait_seconds", 110))
                        .contains("SUCCESS", "beside MiniLake: True");
            }
            assertThat(second.sql("SELECT id FROM answers").get("result", "data_array"))
                    .isEqualTo(List.of(List.of("42")));
            docker.run("stop", "second");
            assertThat(docker.run("inspect", "--format={{.State.ExitCode}}", "second")
                            .strip())
                    .as("ended by SIGTERM")
                    .isEqualTo("143");
        }
    }

    private static Http start(PrivateDocker docker, String name) throws Exception {
        int port = freePort();
        Path socket = Path.of(URI.create(docker.host()).getPath());
        List<String> command = new ArrayList<>(List.of(
                "run",
                "--detach",
                "--name=" + name,
                "--network=host",
                "--volume=lake:/data",
                "--volume=" + socket + ":/var/run/docker.sock",
                "--group-add=" + Files.getAttribute(socket, "unix:gid")));
        Stream.of(
                        "PORT=" + port,
                        "BIND_HOST=127.0.0.1",
                        "MCP=1",
                        "JOB_EXECUTOR=docker",
                        "DOCKER_VOLUME=lake",
                        "SPARK_IMAGE=base")
                .forEach(variable -> command.add("--env=MINILAKE_" + variable));
        command.add("minilake");
        docker.run(command.toArray(String[]::new));
        Tasks.await(() -> !health(docker, name).equals("starting"));
        assertThat(health(docker, name)).as(docker.run("logs", name)).isEqualTo("healthy");
        return new Http("http://127.0.0.1:" + port);
    }

    private static String health(PrivateDocker docker, String name) throws Exception {
        return docker.run("inspect", "--format={{.State.Health.Status}}", name).strip();
    }

    /** The health check must know the port, so 0 will not do. */
    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
