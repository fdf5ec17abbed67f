package dev.minilake.internal.lake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import dev.minilake.junit.WithMiniLake;
import dev.minilake.sql.Sql;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@WithMiniLake
@Timeout(120)
class ConcurrencyTest {
    private static final String ENDLESS = "SELECT max(id % 7) AS m FROM range(1000000000000000)";

    private final ExecutorService threads = Executors.newCachedThreadPool();

    @AfterEach
    void stopThreads() {
        threads.shutdownNow();
    }

    @Test
    void writersOfOneRowLoseNoUpdate(Sql sql) throws Exception {
        sql.execute("CREATE TABLE counter AS SELECT 0 AS n");
        Callable<Long> bump = () -> sql.execute("UPDATE counter SET n = n + 1").affectedRows();
        for (Future<Long> done : threads.invokeAll(Collections.nCopies(40, bump))) {
            assertThat(done.get()).isEqualTo(1);
        }
        assertThat(sql.query("TABLE counter").one(int.class)).isEqualTo(40);
    }

    @Test
    void readersSeeOneShapeOrTheOtherWhileATableIsReplaced(Sql sql) throws Exception {
        sql.execute("CREATE TABLE t AS SELECT 1 AS a");
        Future<?> replacing = threads.submit(() -> {
            for (int i = 0; i < 60; i++) {
                sql.script("CREATE OR REPLACE TABLE t AS SELECT 'x' AS a, 2 AS b;"
                        + " CREATE OR REPLACE TABLE t AS SELECT 1 AS a");
            }
        });
        do {
            assertThat(sql.query("TABLE t").one().values()).isIn(List.of(1), List.of("x", 2));
        } while (!replacing.isDone());
        replacing.get();
    }

    @Test
    void aResetStopsQueriesWritesAndOpenResults(MiniLake lake) throws Exception {
        lake.sql().script("CREATE SCHEMA s; USE s; CREATE TABLE t (m BIGINT)");
        List<Future<?>> running = Stream.of(ENDLESS, "INSERT INTO t " + ENDLESS, "INSERT INTO t " + ENDLESS)
                .<Future<?>>map(statement -> threads.submit(() -> lake.sql().execute(statement)))
                .toList();
        Thread.sleep(300);
        assertThatThrownBy(() ->
                        lake.sql().query("SELECT * FROM range(1000000000000)").forEach(row -> lake.reset()))
                .hasMessage("The statement was cancelled.");
        // One that had not yet begun would start on the fresh lake, so reset until all have ended.
        while (!running.stream().allMatch(Future::isDone)) {
            lake.reset();
        }
        running.forEach(statement -> assertThatThrownBy(statement::get).hasCauseInstanceOf(MiniLakeException.class));
        assertThat(lake).hasToString("MiniLake[temporary, main.default]");
        assertThat(lake.schemas().exists("main.s")).isFalse();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aResultOutlivesItsCatalog(boolean durable, @TempDir Path folder) {
        try (MiniLake lake = durable ? MiniLake.builder().dataDirectory(folder).start() : MiniLake.start()) {
            lake.sql().execute("CREATE TABLE t AS SELECT * FROM range(1500000)");
            AtomicLong rows = new AtomicLong();
            lake.sql().query("TABLE t").forEach(row -> {
                if (rows.getAndIncrement() == 0) {
                    lake.sql().script("DROP CATALOG main CASCADE; CREATE CATALOG main; CREATE TABLE t AS SELECT 7 a");
                }
            });
            assertThat(rows).hasValue(1_500_000);
            assertThat(lake.sql().query("TABLE t").one(int.class)).isEqualTo(7);
        }
    }

    @Test
    void aTimedOutWriteLeavesNothing(Sql sql) {
        sql.execute("SET STATEMENT_TIMEOUT = 1");
        assertThatThrownBy(() -> sql.execute("CREATE TABLE t AS " + ENDLESS))
                .hasMessageStartingWith("[QUERY_EXECUTION_TIMEOUT_EXCEEDED]");
        sql.script("RESET; CREATE TABLE t AS SELECT 1 AS a");
        assertThat(sql.query("TABLE t").one(int.class)).isEqualTo(1);
    }

    @Test
    void aClosedLakeSaysSo(MiniLake lake) {
        lake.close();
        lake.close();
        assertThatThrownBy(() -> lake.sql().execute("SELECT 1")).hasMessage("The lake is closed.");
        assertThatThrownBy(() -> lake.catalogs().list()).hasMessage("The lake is closed.");
    }
}
