package dev.minilake.junit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.MiniLake;
import dev.minilake.sql.Sql;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@WithMiniLake
@Execution(ExecutionMode.CONCURRENT)
class MiniLakeExtensionTest {
    @BeforeEach
    void createTable(Sql sql) {
        sql.execute("CREATE TABLE t (n INT)");
    }

    @RepeatedTest(8)
    void eachTestHasAFreshLakeThatItsSetUpShares(MiniLake lake, RepetitionInfo repetition) {
        lake.sql()
                .query("INSERT INTO t VALUES (?)")
                .args(repetition.getCurrentRepetition())
                .execute();
        assertThat(lake.sql().query("TABLE t").one(int.class)).isEqualTo(repetition.getCurrentRepetition());
    }
}
