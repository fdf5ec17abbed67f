package dev.minilake.benchmarks;

import dev.minilake.MiniLake;
import dev.minilake.PageRequest;
import dev.minilake.jobs.Run;
import dev.minilake.jobs.Task;
import java.time.Duration;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Single operations in a lake with many tables, jobs and runs. */
@State(Scope.Benchmark)
public class Scale {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Param({"1000", "10000"})
    public int size;

    private final MiniLake lake = MiniLake.start();

    /** That many tables. */
    @State(Scope.Benchmark)
    public static class Tables {
        @Setup
        public void fill(Scale scale) {
            for (int i = 0; i < scale.size; i++) {
                scale.lake.sql().execute("CREATE TABLE t" + i + " (id INT, name STRING)");
            }
        }
    }

    /** That many jobs, with one run each. */
    @State(Scope.Benchmark)
    public static class Jobs {
        @Setup
        public void fill(Scale scale) {
            scale.lake.jobs().standIn("work", task -> task.setResult("done"));
            for (int i = 0; i < scale.size; i++) {
                scale.lake
                        .jobs()
                        .runAndWait(
                                scale.lake
                                        .jobs()
                                        .create("job" + i, Task.notebook("work", "/work"))
                                        .id(),
                                PATIENCE);
            }
        }
    }

    @Benchmark
    public Object createQueryAndDropTable(Tables tables) {
        lake.sql().execute("CREATE TABLE extra AS SELECT 1 AS id");
        Object rows = lake.sql().query("SELECT * FROM extra JOIN t7 USING (id)").list();
        lake.sql().execute("DROP TABLE extra");
        return rows;
    }

    @Benchmark
    public Object listPageOfTables(Tables tables) {
        return lake.tables().list("main", "default", PageRequest.of(20, null));
    }

    @Benchmark
    public void createRunAndDeleteJob(Jobs jobs) {
        long id = lake.jobs().create("extra", Task.notebook("work", "/work")).id();
        Run run = lake.jobs().runAndWait(id, PATIENCE);
        lake.jobs().deleteRun(run.id());
        lake.jobs().delete(id);
    }

    @Benchmark
    public Object listRunsOfOneJob(Jobs jobs) {
        return lake.jobs().listRuns(7);
    }

    @TearDown
    public void close() {
        lake.close();
    }
}
