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
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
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
        Expr product = Exprs.call(Operator.MULTIPLY, DataType.BIGINT, List.of(ID, Exprs.literal(factor)));
        return LocalRunner.rows(overRange(product, rows), () -> false);
    }

    private static Plan overRange(Expr item, long rows) {
        Plan range = new Plan.TableFunction("range", List.of(Exprs.literal(rows)), List.of(ID));
        return new Plan.Project(range, List.of(new Plan.Computed(new Expr.Column(2, item.type()), item)));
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

    @Test
    void aCancelEndsARunAtTheNextFunctionCall() {
        AtomicInteger calls = new AtomicInteger();
        Expr counted = Exprs.java("counted", DataType.BIGINT, row -> calls.incrementAndGet(), List.of(ID));

        assertThat(LocalRunner.rows(overRange(counted, 100), () -> calls.get() > 0))
                .isEmpty();
        assertThat(calls).hasValue(1);
    }

    @Test
    void aLargeValueIsPaidForEachTimeThatItIsRead() {
        Expr large = Exprs.literal(Collections.nCopies(10_000, 1), DataType.array(DataType.INT));
        Expr reading = Exprs.java("reading", DataType.BIGINT, row -> 1, List.of(large, ID));
        Expr doubled = ID;
        for (int i = 0; i < 20; i++) {
            Expr.Variable half = new Expr.Variable("half", doubled.typing());
            doubled =
                    new Expr.Let(List.of(half), List.of(doubled), Exprs.array(half.type(), List.of(half, half)), true);
        }

        assertThat(LocalRunner.rows(overRange(reading, 1), () -> false)).isPresent();
        assertThat(LocalRunner.rows(overRange(reading, 100), () -> false)).isEmpty();
        assertThat(LocalRunner.rows(overRange(Exprs.isNull(doubled), 1), () -> false))
                .isEmpty();
    }

    @Test
    void aTestThatSparkMovesBelowASetOperationFailsOnRowsThatItDrops() {
        for (String rest : List.of("INTERSECT SELECT 2", "EXCEPT SELECT 0")) {
            assertFails("SELECT * FROM (SELECT id FROM range(3) " + rest + ") WHERE 1 / id > 0", "DIVIDE_BY_ZERO");
        }
    }
}
