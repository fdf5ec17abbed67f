package dev.minilake.server.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.MiniLake;
import dev.minilake.jobs.JobExecution;
import dev.minilake.jobs.Run;
import dev.minilake.jobs.Task;
import dev.minilake.server.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("interop")
class DockerJobsIT {
    @Test
    void tasksRunInContainersThatAreRemovedAfterwards() throws Exception {
        try (PrivateDocker docker = PrivateDocker.start()) {
            Path python = Path.of(Tasks.LOCAL.python()).toAbsolutePath();
            JobExecution execution = JobExecution.defaults()
                    .withExecutor(JobExecution.Executor.DOCKER)
                    .withDockerHost(docker.host())
                    .withSparkImage(docker.hostImage(python, Tasks.sparkHome()));
            List<Path> mounted = new ArrayList<>(PrivateDocker.HOST_FOLDERS);
            mounted.add(python.getParent().getParent());
            mounted.add(Path.of(Programs.python(Map.of(), "-c", "import sys; print(sys.base_prefix)")
                    .strip()));

            try (MiniLake lake = MiniLake.builder()
                    .jobExecution(execution)
                    .allowedRoots(mounted.toArray(Path[]::new))
                    .start()) {
                assertThat(SparkJobsIT.copyOrders(lake)).contains("local[*]");

                lake.workspace()
                        .write(
                                "/wait.py",
                                "import os, time\nprint('in docker:', os.path.exists('/.dockerenv'))\ntime.sleep(600)");
                Run run = lake.jobs().submit(Task.python("wait", "/Workspace/wait.py"));
                Tasks.await(() -> lake.jobs().output(run.id()).logs().contains("in docker: True"));
                lake.jobs().cancel(run.id());
                assertThat(lake.jobs().await(run.id(), Tasks.PATIENCE).resultState())
                        .contains("CANCELED");
                assertThat(docker.client().listContainersCmd().withShowAll(true).exec())
                        .isEmpty();
            }

            try (MiniLake lake = MiniLake.builder()
                    .jobExecution(execution.withSparkImage("absent:1"))
                    .start()) {
                lake.workspace().write("/a.py", "");
                assertThat(Tasks.run(lake, Task.python("a", "/Workspace/a.py")).stateMessage())
                        .contains("docker pull absent:1");
            }
        }
    }
}
