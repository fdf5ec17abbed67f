package dev.minilake.internal.tables.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.MiniLake;
import dev.minilake.catalog.ManagedTableFormat;
import dev.minilake.internal.sql.SqlFixture;
import dev.minilake.testing.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A temporary lake's tables before their folders are written, and after. */
class HeldTablesTest extends SqlFixture {
    private static final String WRITES = """
        CREATE TABLE t (id INT, p STRING, v VARIANT) PARTITIONED BY (p)
          TBLPROPERTIES (delta.enableChangeDataFeed = true, delta.enableRowTracking = true);
        INSERT INTO t SELECT id, 'p ' || id % 3, parse_json('[' || id || ']') FROM range(9);
        UPDATE t SET id = -id WHERE id IN (1, 5);
        ALTER TABLE t ADD COLUMN more STRUCT<a: INT>;
        INSERT INTO t VALUES (20, NULL, NULL, named_struct('a', 1));
        DELETE FROM t WHERE p = 'p 0' AND id > 0""";

    @Test
    void theHistoryThatIsWrittenLateIsTheOneThatIsWrittenAtOnce() {
        try (MiniLake eager =
                MiniLake.builder().managedTables(ManagedTableFormat.DELTA).start()) {
            run(WRITES);
            eager.sql().script(WRITES);
            for (String query : List.of(
                    "TABLE t",
                    "SELECT * FROM t@v2",
                    "SELECT version, operation, operationMetrics['numFiles'],"
                            + " operationMetrics['numCopiedRows'] FROM (DESCRIBE HISTORY t)",
                    "SELECT * EXCEPT (_commit_timestamp) FROM table_changes('t', 0)",
                    "SELECT id, _metadata.row_id, _metadata.row_commit_version, _metadata.row_index FROM t")) {
                String asText = "SELECT to_json(struct(*)) FROM (" + query + ")";
                assertThat(lake.sql().query(asText).list(String.class))
                        .as(query)
                        .isNotEmpty()
                        .containsExactlyInAnyOrderElementsOf(
                                eager.sql().query(asText).list(String.class));
            }
        }
        assertThat(rows("SELECT operationMetrics['numOutputBytes'] FROM (DESCRIBE HISTORY t) WHERE version = 1"))
                .isEqualTo(rows("SELECT sum(_metadata.file_size) FROM t@v1 WHERE _metadata.row_index = 0"));
    }

    @Test
    void rowsThatJavaHoldsReachDuckDbSnapshotsAndFilesOnceEach() {
        run("""
                CREATE TABLE t (id INT, m MAP<STRING, DATE>);
                INSERT INTO t VALUES (1, map('a', DATE'2024-01-02'));
                INSERT INTO t VALUES (2, NULL), (3, map())""");
        var small = lake.snapshots().take("small");
        run("INSERT INTO t SELECT id + 3, NULL FROM t; INSERT INTO t SELECT id, NULL FROM range(7, 5007)");
        assertThat(rows("SELECT count(*), sum(id) FROM t")).containsExactly("5006,12532521");

        lake.snapshots().restore(small);
        run("CREATE TEMP TABLE copied AS TABLE t; INSERT INTO t VALUES (4, NULL); INSERT OVERWRITE copied TABLE t");
        run("ALTER TABLE t ADD COLUMN more INT; INSERT INTO t VALUES (5, NULL, 1); DELETE FROM t WHERE id = 2");

        assertThat(rows("SELECT id FROM copied")).containsExactly("1", "2", "3", "4");
        assertThat(rows("SELECT id FROM t")).containsExactlyInAnyOrder("1", "3", "4", "5");
        assertThat(rows("SELECT id, m['a'] FROM t@v2")).containsExactlyInAnyOrder("1,2024-01-02", "2,null", "3,null");
    }

    @Test
    void aValueThatDuckDbCannotTakeIsRefusedAndLeavesItsTableReadable() {
        run("CREATE TABLE t (d DATE, z TIMESTAMP); INSERT INTO t VALUES (NULL, NULL)");
        run("CREATE TABLE deep (a %sDATE%s); INSERT INTO deep VALUES (NULL)"
                .formatted("ARRAY<".repeat(17), ">".repeat(17)));

        assertFails("INSERT INTO t VALUES (DATE'+5881580-07-11', NULL)", "DATETIME_OVERFLOW");
        assertFails("INSERT INTO t VALUES (NULL, timestamp_micros(9223372036854775807))", "DATETIME_OVERFLOW");
        assertFails("INSERT INTO deep VALUES (array())", "FAILED_TO_PARSE_TOO_COMPLEX");

        assertThat(rows("SELECT count(*) FROM t, deep WHERE rand() < 2")).containsExactly("1");
    }

    @Test
    void aTimestampThatNoFileCanTakeIsRefusedWhenItIsWritten() {
        String first = "timestamp_micros(-9223372022400000000)";
        for (String shape : List.of(
                "%s",
                "%s::TIMESTAMP_NTZ", "array(NULL, %s)", "map(%s, 1)", "named_struct('a', 1, 'b', map(1, array(%s)))")) {
            for (String layout : List.of("", "PARTITIONED BY (p)")) {
                String early = shape.formatted("timestamp_micros(-9223372022400000001)");
                run("DROP TABLE IF EXISTS t; CREATE TABLE t %s AS SELECT 1 p, %s v"
                        .formatted(layout, shape.formatted(first)));

                assertFails("INSERT INTO t SELECT 1, " + early, "DATETIME_OVERFLOW");
                assertFails(
                        "INSERT INTO t SELECT id, %s FROM range(2) WHERE rand() < 2".formatted(early),
                        "DATETIME_OVERFLOW");
                assertFails("UPDATE t SET v = " + early, "DATETIME_OVERFLOW");

                assertThat(rows("SELECT v::STRING FROM t@v0"))
                        .isEqualTo(rows("SELECT " + shape.formatted(first) + "::STRING"));
            }
        }
    }

    @Test
    void manySmallInsertsOutgrowJavaWithoutALoss() {
        run("CREATE TABLE t (id BIGINT)");
        for (int i = 0; i < 8; i++) {
            run("INSERT INTO t SELECT id FROM range(%d, %d)".formatted(i * 1000, i * 1000 + 1000));
            assertThat(rows("SELECT count(*), max(id) + 1 FROM t"))
                    .containsExactly("%1$d,%1$d".formatted(i * 1000 + 1000));
        }
        run("INSERT OVERWRITE t SELECT max(id) FROM t; INSERT OVERWRITE t SELECT id + 1 FROM t");

        assertThat(rows("TABLE t")).containsExactly("8000");
    }

    @Test
    void aPathLeadsToTheFilesHoweverTheLocationWasLearnt() {
        run("CREATE TABLE t AS SELECT 1 AS id; INSERT INTO t VALUES (2); CREATE TABLE u AS SELECT 3 AS id");
        List<String> places = rows("SELECT storage_path FROM information_schema.tables"
                + " WHERE table_schema = 'default' ORDER BY table_name");
        assertThat(rows("TABLE delta.`" + places.get(0).replace("s3:", "s3a:") + "/`"))
                .containsExactly("1", "2");
        assertThat(rows("TABLE parquet.`" + places.get(1) + "/*.parquet`")).containsExactly("3");
    }

    @Test
    void aWriteMayItselfHaveTheFolderWritten() {
        run("CREATE TABLE t AS SELECT 1L AS n; INSERT INTO t SELECT _metadata.file_size FROM t");
        run("CREATE TABLE u AS SELECT 1L AS n; UPDATE u SET n = (SELECT max(version) + 7 FROM (DESCRIBE HISTORY u))");
        assertThat(rows("SELECT n > 100 FROM t")).containsExactly("false", "true");
        assertThat(rows("SELECT n, operationMetrics['numRemovedBytes'] > 100 FROM u, (DESCRIBE HISTORY u LIMIT 1)"))
                .containsExactly("7,true");
    }

    @Test
    void writersLoseNothingWhileAReaderHasTheFolderWritten() {
        for (int round = 0; round < 5; round++) {
            run("CREATE TABLE t" + round + " AS SELECT 0 AS n");
            String table = "t" + round;
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() ->
                    IntStream.range(0, 10).forEach(i -> lake.sql().execute("UPDATE " + table + " SET n = n + 1")));
            IntStream.range(0, 3 * round)
                    .forEach(i -> assertThat(rows("TABLE " + table)).hasSize(1));
            lake.tables().get("main.default." + table);
            writer.join();
            assertThat(rows("SELECT n FROM " + table + "@v10 UNION ALL SELECT n FROM " + table + "@v4"))
                    .containsExactly("10", "4");
        }
    }

    @Test
    void aSnapshotKeepsRowsAndHistoryWhateverBecomesOfTheTable() {
        run("CREATE TABLE t AS SELECT 1 AS n; UPDATE t SET n = 2");
        Snapshot snapshot = lake.snapshots().take("s");
        for (String later : List.of("INSERT INTO t VALUES (3)", "DESCRIBE HISTORY t", "DROP TABLE t")) {
            run(later);
            lake.reset();
            lake.snapshots().restore(snapshot);
            assertThat(rows("TABLE t")).containsExactly("2");
        }
        lake.snapshots().delete(snapshot);
        run("INSERT INTO t VALUES (4)");
        assertThat(rows("TABLE t UNION ALL SELECT * FROM t@v0")).containsExactlyInAnyOrder("2", "4", "1");
    }

    @Test
    void expiredCommitsGoAtACheckpoint() {
        run("CREATE TABLE t (n INT) TBLPROPERTIES (delta.checkpointInterval = 2); INSERT INTO t VALUES (1)");
        run("DESCRIBE DETAIL t; INSERT INTO t VALUES (2); INSERT INTO t VALUES (3)");
        lake.clock().advance(Duration.ofDays(29));
        run("INSERT INTO t VALUES (4)");
        assertThat(rows("SELECT min(version) FROM (DESCRIBE HISTORY t)")).containsExactly("0");
        lake.clock().advance(Duration.ofDays(3));
        run("INSERT INTO t VALUES (5); INSERT INTO t VALUES (6)");
        assertThat(rows("SELECT version FROM (DESCRIBE HISTORY t)")).containsExactly("6", "5", "4");
        assertThat(rows("SELECT sum(n) FROM t@v4")).containsExactly("10");
        assertFails("SELECT * FROM t@v3", "DELTA_VERSION_NOT_FOUND");
    }

    @Test
    void rowsKeepTheirIdsInLargePiecesAfterAFailedWriteAndInAReusedStore() {
        String create = "CREATE TABLE t (id BIGINT NOT NULL) TBLPROPERTIES (delta.enableRowTracking = true)";
        run(create + "; INSERT INTO t VALUES (-1), (-2)");
        lake.reset();
        run(create + "; INSERT INTO t SELECT * FROM range(5); INSERT INTO t SELECT * FROM range(5, 140000)");
        assertFails("INSERT INTO t SELECT nullif(id, 130000) FROM range(140000)", "NOT NULL");
        run("INSERT INTO t VALUES (140000), (140001); DELETE FROM t WHERE id IN (1, 7, 140000)");
        assertThat(rows("SELECT count(*), count_if(id = _metadata.row_id) FROM t"))
                .containsExactly("139999,139999");
    }
}
