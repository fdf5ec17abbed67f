package dev.minilake.benchmarks;

import dev.minilake.MiniLake;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Queries in the style of TPC-H on six million rows. Each text is good SQL in both dialects. */
@State(Scope.Benchmark)
public class Analytics {
    private static final List<String> TABLES = List.of(
            """
            CREATE TABLE lineitem AS SELECT id % 1500000 AS orderkey,
              CAST(id % 50 + 1 AS DECIMAL(12,2)) AS quantity,
              CAST(id * 7919 % 100000 + 900 AS DECIMAL(12,2)) AS price,
              CAST(id % 11 * 0.01 AS DECIMAL(12,2)) AS discount,
              CAST(id % 9 * 0.01 AS DECIMAL(12,2)) AS tax, substr('ANR', CAST(id % 3 + 1 AS INT), 1) AS flag,
              DATE '1992-01-01' + CAST(id * 31 % 2500 AS INT) AS shipdate FROM range(6000000) AS t(id)""",
            """
            CREATE TABLE orders AS SELECT id AS orderkey, id * 13 % 150000 AS custkey,
              DATE '1992-01-01' + CAST(id * 17 % 2400 AS INT) AS orderdate FROM range(1500000) AS t(id)""",
            "CREATE TABLE customer AS SELECT id AS custkey,"
                    + " concat('S', id % 5) AS segment FROM range(150000) AS t(id)");
    private static final Map<String, String> QUERIES = Map.of("pricing", """
            SELECT flag, sum(quantity), sum(price), sum(price * (1 - discount)),
              sum(price * (1 - discount) * (1 + tax)),
              avg(quantity), avg(price), avg(discount), count(*)
            FROM lineitem WHERE shipdate <= DATE '1998-09-02' GROUP BY flag ORDER BY flag""", "shipping", """
            SELECT l.orderkey, sum(price * (1 - discount)) AS revenue, orderdate
            FROM customer c JOIN orders o ON c.custkey = o.custkey JOIN lineitem l ON l.orderkey = o.orderkey
            WHERE segment = 'S1' AND orderdate < DATE '1995-03-15' AND shipdate > DATE '1995-03-15'
            GROUP BY l.orderkey, orderdate ORDER BY revenue DESC, orderdate LIMIT 10""", "forecast", """
            SELECT sum(price * discount) FROM lineitem
            WHERE shipdate >= DATE '1994-01-01' AND shipdate < DATE '1995-01-01'
              AND discount BETWEEN 0.05 AND 0.07 AND quantity < 24""");

    @Param({"pricing", "shipping", "forecast"})
    public String query = "";

    private final MiniLake lake = MiniLake.start();
    private final BareDuckDb duckDb = new BareDuckDb();

    @Setup
    public void fill() throws SQLException {
        for (String table : TABLES) {
            lake.sql().execute(table);
            duckDb.run(table);
        }
    }

    @Benchmark
    public Object miniLake() {
        return lake.sql().query(Objects.requireNonNull(QUERIES.get(query))).list();
    }

    @Benchmark
    public Object bareDuckDb() throws SQLException {
        return duckDb.run(Objects.requireNonNull(QUERIES.get(query)));
    }

    @TearDown
    public void close() throws SQLException {
        lake.close();
        duckDb.close();
    }
}
