package dev.minilake.samples;

import dev.minilake.MiniLake;
import dev.minilake.catalog.ManagedTableFormat;
import dev.minilake.sql.Sql;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Locale;

/**
 * Times Delta tables. Things that are compared take turns, so that a busy machine slows both alike. Given a Python
 * with pyspark and a folder of Delta's jars, it times Spark too. Run it from the top of the checkout.
 */
public final class DeltaBenchmark {
    private static final String AGGREGATE = "SELECT kind, count(*), sum(amount), avg(price) FROM %s GROUP BY kind";

    private interface Work {
        void run() throws SQLException;
    }

    private DeltaBenchmark() {}

    public static void main(String[] arguments) throws IOException, SQLException {
        try (MiniLake delta = MiniLake.builder().managedTables(ManagedTableFormat.DELTA).start();
                MiniLake duck = MiniLake.start()) {
            double insert = inserts(delta.sql());
            aggregate(delta);
            medians(200, () -> cycle(delta), () -> cycle(duck));
            double[] cycles = medians(200, () -> cycle(delta), () -> cycle(duck));
            compare("a test's cycle on Delta", cycles[0], "on DuckDB", cycles[1]);
            if (arguments.length == 2) {
                compare("INSERT on Spark", spark(arguments[0], arguments[1], delta.dbfs().localPath("/spark")), "on MiniLake", insert);
            }
        }
    }

    /** Times commits 11 to 30 of one table in turn with commits 1,991 to 2,010 of another. */
    private static double inserts(Sql sql) throws SQLException {
        sql.script("CREATE TABLE young (id INT, name STRING); CREATE TABLE old (id INT, name STRING)");
        Work young = () -> sql.execute("INSERT INTO young VALUES (1, 'name')");
        Work old = () -> sql.execute("INSERT INTO old VALUES (1, 'name')");
        medians(1990, old);
        medians(10, young);
        double[] times = medians(20, old, young);
        compare("commit 2,000", times[0], "commit 20", times[1]);
        return times[1];
    }

    private static void aggregate(MiniLake lake) throws SQLException {
        lake.sql().execute("CREATE TABLE delta.`dbfs:/big` AS SELECT id % 100 AS kind, id * 7 % 1000 AS amount, id / 3 AS price FROM range(10000000)");
        String files = "read_parquet('" + lake.dbfs().localPath("/big").toString().replace("'", "''") + "/*.parquet')";
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            Work ours = () -> lake.sql().execute(AGGREGATE.formatted("delta.`dbfs:/big`"));
            Work theirs = () -> {
                try (ResultSet rows = statement.executeQuery(AGGREGATE.formatted(files))) {
                    while (rows.next()) {
                        rows.getObject(1);
                    }
                }
            };
            double[] times = medians(31, ours, theirs);
            compare("10 million rows on MiniLake", times[0], "on DuckDB", times[1]);
        }
    }

    private static void cycle(MiniLake lake) {
        lake.sql().script("""
                CREATE TABLE orders (id INT, state STRING); INSERT INTO orders VALUES (1, 'open'), (2, 'open');
                UPDATE orders SET state = 'paid' WHERE id = 1; SELECT count(*) FROM orders WHERE state = 'paid'""");
        lake.reset();
    }

    private static double spark(String python, String jars, Path work) throws IOException {
        Process process = new ProcessBuilder(python, "samples/spark_insert.py", jars, work.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT).start();
        return Double.parseDouble(new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
    }

    /** The median milliseconds of each piece of work. */
    private static double[] medians(int rounds, Work... works) throws SQLException {
        double[][] times = new double[works.length][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < works.length; i++) {
                long start = System.nanoTime();
                works[i].run();
                times[i][round] = (System.nanoTime() - start) / 1e6;
            }
        }
        return Arrays.stream(times).mapToDouble(own -> Arrays.stream(own).sorted().toArray()[rounds / 2]).toArray();
    }

    private static void compare(String first, double firstTime, String second, double secondTime) {
        System.out.printf(Locale.ROOT, "%s: %.2f ms; %s: %.2f ms; ratio %.2f%n", first, firstTime, second, secondTime, firstTime / secondTime);
    }
}
