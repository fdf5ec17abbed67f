package dev.minilake.internal.statement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.MiniLake;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ExplainTest {
    @AutoClose
    final MiniLake lake = MiniLake.start();

    @Test
    void aWriteIsPlannedAndNotRun() {
        lake.sql().execute("CREATE TABLE t AS SELECT 1 AS a");
        for (String write : List.of(
                "INSERT INTO t VALUES (2)",
                "INSERT WITH SCHEMA EVOLUTION INTO t BY NAME SELECT 2 AS b",
                "INSERT OVERWRITE t SELECT 2",
                "FROM t INSERT INTO t SELECT a INSERT INTO t SELECT a",
                "UPDATE t SET a = 2",
                "DELETE FROM t",
                "TRUNCATE TABLE t",
                "MERGE INTO t USING t AS s ON true WHEN MATCHED THEN DELETE",
                "CREATE OR REPLACE TABLE t AS SELECT 2 AS a",
                "DROP TABLE t")) {
            assertThat(explain(write)).singleElement().asString().startsWith("== Physical Plan ==");
        }
        assertThat(lake.sql().query("TABLE t").list(Integer.class)).containsExactly(1);
        assertThat(lake.sql().query("DESCRIBE HISTORY t").list()).hasSize(1);
    }

    @Test
    void theTextShowsTheOperatorsAndWhoseTheyAre() {
        lake.sql().execute("CREATE TABLE t (a INT)");
        assertThat(explain("EXTENDED SELECT count(*) AS n FROM t LEFT JOIN range(3) ON a = id")
                        .get(0))
                .contains(
                        "== Analyzed Logical Plan ==\nn: bigint", "+- Join LEFT", "Table: main.default.t", "MiniLake");
    }

    @Test
    void anAnalysisErrorIsAResultAndASyntaxErrorIsNot() {
        assertThat(String.join("\n", explain("UPDATE missing SET a = 1")))
                .startsWith("Error occurred during query planning: \n[TABLE_OR_VIEW_NOT_FOUND]");
        assertThatThrownBy(() -> explain("SELECT (")).hasMessageContaining("PARSE_SYNTAX_ERROR");
    }

    @Test
    void whatFailsWhileSparkPlansIsAResult() {
        lake.sql().execute("CREATE TABLE t (a INT)");
        String rows = "SELECT int(s) FROM VALUES ('bad'), ('1') AS v(s)";
        for (String statement :
                List.of(rows, "FORMATTED " + rows, "INSERT INTO t " + rows, "SELECT int('bad') FROM t")) {
            assertThat(String.join("\n", explain(statement)))
                    .startsWith("Error occurred during query planning: \n[CAST_INVALID_INPUT]");
        }
        assertThat(explain("SELECT * FROM VALUES ('bad'), ('1') AS v(s) ORDER BY int(s)"))
                .singleElement()
                .asString()
                .startsWith("== Physical Plan ==");
    }

    private List<String> explain(String statement) {
        return lake.sql().query("EXPLAIN " + statement).list(String.class);
    }
}
