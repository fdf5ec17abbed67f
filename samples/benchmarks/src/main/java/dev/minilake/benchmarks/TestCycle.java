package dev.minilake.benchmarks;

import dev.minilake.MiniLake;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** What one small test costs. */
@State(Scope.Benchmark)
public class TestCycle {
    private static final String CREATE =
            "CREATE TABLE sales.store.orders (id BIGINT, customer STRING, amount DECIMAL(10,2))";
    private static final String INSERT = "INSERT INTO sales.store.orders VALUES (1, 'Ana', 459.90), (2, 'Ana', 0.10)";
    private static final String QUERY = "SELECT customer, sum(amount) FROM sales.store.orders GROUP BY customer";

    private final MiniLake lake = MiniLake.start();
    private final BareDuckDb duckDb = new BareDuckDb();

    /** A lake with one small table. */
    @State(Scope.Benchmark)
    public static class Used {
        @Setup(Level.Invocation)
        public void fill(TestCycle cycle) {
            cycle.fill();
        }
    }

    /** The lakes to close after each measurement. */
    @State(Scope.Benchmark)
    public static class Opened {
        private final List<MiniLake> lakes = new ArrayList<>();

        @TearDown(Level.Invocation)
        public void close() {
            lakes.forEach(MiniLake::close);
            lakes.clear();
        }
    }

    /** A lake with a snapshot of twenty small tables. */
    @State(Scope.Benchmark)
    public static class Saved {
        @Setup
        public void fill(TestCycle cycle) {
            for (int i = 0; i < 20; i++) {
                cycle.lake
                        .sql()
                        .execute("CREATE TABLE t" + i + " AS SELECT id, concat('n', id) AS name FROM range(100)");
            }
            cycle.lake.snapshot();
        }
    }

    @Benchmark
    public Object miniLake() {
        fill();
        Object rows = lake.sql().query(QUERY).list();
        lake.reset();
        return rows;
    }

    @Benchmark
    public Object bareDuckDb() throws SQLException {
        for (String statement : List.of("ATTACH ':memory:' AS sales", "CREATE SCHEMA sales.store", CREATE, INSERT)) {
            duckDb.run(statement);
        }
        Object rows = duckDb.run(QUERY);
        duckDb.run("DETACH sales");
        return rows;
    }

    /** To its first answer from DuckDB, which a shorter range would not need. */
    @Benchmark
    public long secondLake(Opened opened) {
        MiniLake second = MiniLake.start();
        opened.lakes.add(second);
        return second.sql().query("SELECT count(*) FROM range(100000)").one(Long.class);
    }

    @Benchmark
    public void reset(Used used) {
        lake.reset();
    }

    @Benchmark
    public void restoreTwentyTables(Saved saved) {
        lake.restore();
    }

    @TearDown
    public void close() throws SQLException {
        lake.close();
        duckDb.close();
    }

    private void fill() {
        List.of("CREATE CATALOG sales", "CREATE SCHEMA sales.store", CREATE, INSERT)
                .forEach(lake.sql()::execute);
    }
}
