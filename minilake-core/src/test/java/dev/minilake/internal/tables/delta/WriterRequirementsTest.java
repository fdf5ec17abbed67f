package dev.minilake.internal.tables.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What Delta's protocol asks of a writer, as the log and the files show it. */
class WriterRequirementsTest extends TableFixture {
    @Test
    void requiredElementsAndValuesTakeNoNull() throws IOException {
        create("a ARRAY<INT>, m MAP<INT, ARRAY<INT>>, s STRUCT<a: ARRAY<INT>>", "");
        Doc metadata = actions(0, "metaData").get(0);
        commit(
                1,
                Doc.of(
                        "metaData",
                        metadata.with(
                                "schemaString",
                                metadata.text("schemaString").replace("ontainsNull\":true", "ontainsNull\":false"))));
        run("INSERT INTO t VALUES (array(1), map(1, array(2)), struct(array(3))), (NULL, NULL, NULL)");
        run("ALTER TABLE t ADD COLUMN more INT");

        for (String set :
                List.of("a = array(1, NULL)", "m = map(1, NULL)", "m = map(1, array(NULL))", "s.a = array(NULL)")) {
            assertFails("UPDATE t SET " + set, "DELTA_NOT_NULL_CONSTRAINT_VIOLATED");
        }
        assertFails("INSERT WITH SCHEMA EVOLUTION INTO t BY NAME SELECT array(int(NULL)) AS a, 1 AS b", "a.element");
    }

    @Test
    void theMetadataThatOthersGaveNestedFieldsOutlivesChanges() throws IOException {
        create("s STRUCT<a: INT>, xs ARRAY<STRUCT<a: INT>>, m MAP<INT, STRUCT<a: INT>>", "");
        Doc metadata = actions(0, "metaData").get(0);
        String marks = "\"pii\":[1,2.5],\"__theirs\":true";
        String field = "\"integer\",\"nullable\":true,\"metadata\":{";
        commit(
                1,
                Doc.of(
                        "metaData",
                        metadata.with(
                                "schemaString", metadata.text("schemaString").replace(field, field + marks))));

        run("ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')");
        run("ALTER TABLE t ADD COLUMN s.b INT");
        run("ALTER TABLE t RENAME COLUMN xs.element.a TO c");
        run("ALTER TABLE t ALTER COLUMN s.a COMMENT 'kept'");
        assertThat(actions(5, "metaData").get(0).text("schemaString").split(Pattern.quote(marks), -1))
                .hasSize(4);

        run("ALTER TABLE t DROP COLUMN s.a");
        run("ALTER TABLE t ADD COLUMN s.a INT");
        assertThat(actions(7, "metaData").get(0).text("schemaString").split(Pattern.quote(marks), -1))
                .hasSize(3);
    }

    @Test
    void notNullListsItsFeature() throws IOException {
        create("s STRUCT<a: INT>, at TIMESTAMP_NTZ", "");
        commit(1, Doc.of("protocol", actions(0, "protocol").get(0).with("writerFeatures", List.of("timestampNtz"))));
        run("ALTER TABLE t ALTER COLUMN s.a SET NOT NULL");

        assertThat(actions(2, "protocol").get(0).texts("writerFeatures")).contains("invariants");
    }

    @Test
    void voidIsLeftOutOfFilesUntilItGetsAType() throws IOException {
        run("CREATE TABLE " + byPath() + " AS SELECT 1 AS a, NULL AS b, named_struct('c', NULL, 'd', 2) AS s");
        assertThat(rows("TABLE parquet.`" + dataFiles().get(0) + "`")).containsExactly("1,{2}");

        run("ALTER TABLE " + byPath() + " ALTER COLUMN b TYPE DATE");
        run("INSERT WITH SCHEMA EVOLUTION INTO " + byPath()
                + " BY NAME SELECT 2 AS a, named_struct('c', 'x', 'd', 3) AS s");
        assertThat(rows("SELECT b, s.c, s.d FROM " + byPath() + " ORDER BY a"))
                .containsExactly("null,null,2", "null,x,3");
    }

    @Test
    void clusteringFollowsEveryChangeOfDefinition() throws IOException {
        create("a INT, s STRUCT<b: INT>", "CLUSTER BY (a) TBLPROPERTIES ('delta.columnMapping.mode' = 'name')");
        String first = clustering(0);
        assertThat(first).startsWith("[[col-");

        run("ALTER TABLE t CLUSTER BY (s.b); ALTER TABLE t RENAME COLUMN s TO r");
        assertThat(actions(2, "domainMetadata")).isEmpty();
        assertThat(clusteredBy(byPath())).isEqualTo("[r.b]");
        assertFails("ALTER TABLE t DROP COLUMN r", "DELTA_UNSUPPORTED_DROP_CLUSTERING_COLUMN");

        run("CREATE TABLE delta.`s3://b/copy` SHALLOW CLONE t; RESTORE t TO VERSION AS OF 0");
        assertThat(clusteredBy("delta.`s3://b/copy`")).isEqualTo("[r.b]");
        assertThat(clustering(3)).isEqualTo(first);
        assertThat(clusteredBy("t")).isEqualTo("[a]");

        run("CREATE OR REPLACE TABLE t CLUSTER BY (z) AS SELECT 1 AS z; CREATE OR REPLACE TABLE t AS SELECT 1 AS z");
        assertThat(List.of(clustering(4), clustering(5))).containsExactly("[[z]]", "[]");
        assertFails("CREATE OR REPLACE TABLE t (a INT, p INT) PARTITIONED BY (p)", "DELTA_CLUSTERING_REPLACE_TABLE");
    }

    @Test
    void statisticsAreKeptOfTheListedColumnsUnderTheirNewNames() throws IOException {
        create("a INT, b INT, c INT", "TBLPROPERTIES (delta.dataSkippingStatsColumns = 'b, c')");
        run("ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name'); ALTER TABLE t DROP COLUMN b");
        run("ALTER TABLE t RENAME COLUMN c TO `c d`; INSERT INTO t VALUES (1, 2)");

        assertThat(Doc.parse(actions(4, "add").get(0).text("stats")).doc("minValues"))
                .isEqualTo(Doc.of("c", 2));
        assertThat(lake.tables().get("main.default.t").properties())
                .containsEntry("delta.dataSkippingStatsColumns", "`c d`");
    }

    @Test
    void rowsGetIdsWhenTrackingBeginsAndKeepThemWhenTheyMove() throws IOException {
        create("a INT", "TBLPROPERTIES ('delta.feature.rowTracking' = 'supported', delta.rowTrackingSuspended = true)");
        run("INSERT INTO t VALUES (10), (11), (12)");
        commit(1, Doc.of("add", actions(1, "add").get(0).without("stats")));
        run("ALTER TABLE t SET TBLPROPERTIES (delta.enableRowTracking = true, delta.rowTrackingSuspended = false)");
        assertThat(actions(2, "add").get(0).number("baseRowId")).isZero();

        run("INSERT INTO t VALUES (13); UPDATE t SET a = 21 WHERE a = 11; DELETE FROM t WHERE a = 10; OPTIMIZE t");
        assertThat(rows("TABLE parquet.`$/" + actions(6, "add").get(0).text("path") + "`"))
                .containsExactlyInAnyOrder("21,1,4", "12,2,2", "13,3,3");
    }

    @Test
    void statisticsSurviveACheckpointThatHoldsThemOnlyAsStructs() throws IOException {
        create(
                "n DECIMAL(38, 2), s STRUCT<at: TIMESTAMP, `it's`: STRING>, l ARRAY<INT>, p DATE",
                "PARTITIONED BY (p) TBLPROPERTIES (delta.checkpointInterval = 1,"
                        + " delta.checkpoint.writeStatsAsJson = false)");
        run("INSERT INTO t SELECT 12345678901234567890.12, struct(timestamp_millis(1), 'x'), array(1),"
                + " DATE'2024-01-02'");
        Doc written = Doc.parse(actions(1, "add").get(0).text("stats"));
        assertThat(rows("SELECT add.stats, add.stats_parsed.numRecords, add.partitionValues_parsed.p FROM "
                        + checkpoint(1)))
                .containsExactly("null,1,2024-01-02");

        try (MiniLake other = MiniLake.start()) {
            other.sql().execute("ALTER TABLE " + byPath() + " UNSET TBLPROPERTIES (delta.checkpoint.writeStatsAsJson)");
        }
        assertThat(rows("SELECT add.stats FROM " + checkpoint(2)).get(0).replace(".001000Z", ".001Z"))
                .satisfies(kept -> assertThat(Doc.parse(kept)).isEqualTo(written));
    }

    @Test
    void inCommitTimestampsPrevailOverTheTimesOfCopiedFiles() throws IOException {
        create("a INT", "");
        run("ALTER TABLE t SET TBLPROPERTIES (delta.enableInCommitTimestamps = true)");
        run("INSERT INTO t VALUES (1); INSERT INTO t VALUES (2); CREATE TABLE other LIKE t");
        long time = actions(2, "commitInfo").get(0).number("inCommitTimestamp");
        for (int version = 0; version <= 3; version++) {
            Files.setLastModifiedTime(logFile(version, ".json"), FileTime.fromMillis(time + 1_000_000));
        }

        assertThat(rows("SELECT a FROM t TIMESTAMP AS OF timestamp_millis(" + time + ")"))
                .containsExactly("1");
        assertThat(rows("SELECT unix_millis(timestamp) FROM (DESCRIBE HISTORY t) WHERE version = 2"))
                .containsExactly(Long.toString(time));
        assertThat(lake.tables().get("main.default.other").properties())
                .doesNotContainKey("delta.inCommitTimestampEnablementVersion");
    }

    @Test
    void droppingAColumnChangesNoRow() {
        create(
                "a INT, b INT",
                "TBLPROPERTIES (delta.enableChangeDataFeed = true, 'delta.columnMapping.mode' = 'name')");
        run("INSERT INTO t VALUES (1, 2); ALTER TABLE t DROP COLUMN b");

        assertThat(rows("SELECT * FROM table_changes('t', 2)")).isEmpty();
    }

    @Test
    void variantsAreWrittenToSeveralPartitionsAtOnce() {
        create("v VARIANT, p INT", "PARTITIONED BY (p) TBLPROPERTIES (delta.writePartitionColumnsToParquet = true)");
        run("INSERT INTO t VALUES (parse_json('null'), 1), (NULL, 2)");

        assertThat(rows("SELECT p, v IS NULL FROM t")).containsExactlyInAnyOrder("1,false", "2,true");
    }

    private String checkpoint(long version) throws IOException {
        Path copy = Files.copy(logFile(version, ".checkpoint.parquet"), folder.resolve("checkpoint" + version));
        return "parquet.`" + copy + "` WHERE add IS NOT NULL";
    }

    private String clustering(long version) throws IOException {
        return String.valueOf(
                Doc.parse(actions(version, "domainMetadata").get(0).text("configuration"))
                        .get("clusteringColumns"));
    }

    private String clusteredBy(String table) {
        return rows("SELECT string(clusteringColumns) FROM (DESCRIBE DETAIL " + table + ")")
                .get(0);
    }
}
