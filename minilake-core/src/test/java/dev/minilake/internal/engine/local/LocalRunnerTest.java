package dev.minilake.internal.engine.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.DuckDbOnly;
import dev.minilake.internal.Fuzz;
import dev.minilake.internal.sql.SqlFixture;
import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.internal.sql.plan.Exprs;
import dev.minilake.internal.sql.plan.Operator;
import dev.minilake.internal.sql.plan.Plan;
import dev.minilake.sql.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LocalRunnerTest extends SqlFixture {
    private static final Expr.Column ID = new Expr.Column(1, DataType.BIGINT);

    @Test
    void randomQueriesHaveDuckDbsAnswers() throws IOException {
        RandomQueries random = new RandomQueries();
        List<String> differences = new ArrayList<>();
        int answered = 0;
        // With no memory for DuckDB, a query that Java declines fails, and so is not counted.
        try (MiniLake duck = DuckDbOnly.start();
                MiniLake java = MiniLake.builder().memoryLimit("1KB").start()) {
            for (int i = 0; i < Fuzz.tries(500); i++) {
                if (i % 50 == 0) {
                    String tables = random.table("p", 9) + "; " + random.table("q", 5);
                    java.sql().script(tables);
                    duck.sql().script(tables);
                }
                String query = random.query();
                List<String> actual = outcome(java, query);
                if (actual.contains("failed")) {
                    continue;
                }
                answered++;
                List<String> expected = outcome(duck, query);
                if (!actual.equals(expected)) {
                    differences.add("%n%s%n  DuckDB: %s%n  Java:   %s".formatted(query, expected, actual));
                }
            }
        }
        assertThat(differences).isEmpty();
        assertThat(answered).isGreaterThan(Fuzz.tries(350));
    }

    @Test
    void aSmallPlanIsAnsweredAndALargeOrFailingOneDeclined() {
        assertThat(timesRange(2, 3).orElseThrow())
                .containsExactly(new Object[] {0L}, new Object[] {2L}, new Object[] {4L});
        assertThat(timesRange(2, 1_000_000_000)).isEmpty();
        assertThat(timesRange(Long.MAX_VALUE, 3)).isEmpty();
    }

    @Test
    void bytesThatACallerChangesStayAsTheyWereInTheTable() {
        byte[] given = {1, 2};
        run("CREATE TABLE t (b BINARY)");
        lake.sql().query("INSERT INTO t VALUES (:b)").bind("b", given).list();
        given[0] = 9;
        lake.sql().query("TABLE t").one(byte[].class)[1] = 9;

        assertThat(lake.sql().query("TABLE t").one(byte[].class)).containsExactly(1, 2);
    }

    private static Optional<List<Object[]>> timesRange(long factor, long rows) {
        Plan range = new Plan.TableFunction("range", List.of(Exprs.literal(rows)), List.of(ID));
        Expr product = Exprs.call(Operator.MULTIPLY, DataType.BIGINT, List.of(ID, Exprs.literal(factor)));
        return LocalRunner.rows(
                new Plan.Project(range, List.of(new Plan.Computed(new Expr.Column(2, DataType.BIGINT), product))),
                () -> false);
    }

    /** Which of two equal zeros stands for a group is open, as is the order of rows. */
    private static List<String> outcome(MiniLake lake, String query) {
        boolean choosesAZero = query.matches(".*(max|min|least|DISTINCT|.SELECT).*");
        try {
            return lake.sql().query(query).list().stream()
                    .map(row -> IntStream.range(0, row.columns().size())
                            .mapToObj(i -> row.get(i, String.class))
                            .toList()
                            .toString())
                    .map(row -> choosesAZero ? row.replace("-0.0", "0.0") : row)
                    .sorted()
                    .toList();
        } catch (MiniLakeException e) {
            return List.of("failed", e.getMessage());
        }
    }
}
