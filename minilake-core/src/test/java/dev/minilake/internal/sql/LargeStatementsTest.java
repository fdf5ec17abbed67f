package dev.minilake.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.MiniLake;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LargeStatementsTest {
    @AutoClose
    static final MiniLake LAKE = MiniLake.start();

    private static String joined(int count, String separator, IntFunction<String> part) {
        return IntStream.range(0, count).mapToObj(part).collect(Collectors.joining(separator));
    }

    private static long number(String statement) {
        return LAKE.sql().query(statement).one(Long.class);
    }

    @Test
    void tenThousandRowsOfValuesAreOrdinaryInput() {
        String rows = joined(10_000, ", ", i -> "(" + i + ", 'it''s " + i + "', DATE'2024-01-01', " + i + ".5)");
        assertThat(number("SELECT sum(col1) FROM VALUES " + rows + " WHERE col2 LIKE 'it%' AND col4 > col1"))
                .isEqualTo(49_995_000);
    }

    @Test
    void twoThousandAlternativesAreOrdinaryInput() {
        assertThat(number("SELECT count(*) FROM range(5000) WHERE " + joined(2000, " OR ", i -> "id = " + 2 * i)))
                .isEqualTo(2000);
        assertThat(number("SELECT count(*) FROM range(50) WHERE " + joined(2000, " OR ", i -> "10 / (id + 1) = " + i)))
                .isEqualTo(4);
    }

    @Test
    void aThousandInputsOfAUnionAreOrdinaryInput() {
        assertThat(number("SELECT sum(n) FROM (" + joined(1000, " UNION ALL ", i -> "SELECT " + i + " AS n") + ")"))
                .isEqualTo(499_500);
    }

    @Test
    void nestingFunctionsThatReadAnArgumentTwiceDoesNotExplode() {
        assertThat(number("SELECT " + "nullif(".repeat(40) + "id" + ", 9)".repeat(40) + " FROM range(3, 4)"))
                .isEqualTo(3);
        assertThat(number("SELECT " + "100 div (".repeat(40) + "id" + ")".repeat(40) + " FROM range(5, 6)"))
                .isEqualTo(5);
    }

    @Test
    void aChainOfOperatorsPastTheLimitIsRefused() {
        assertThat(number("SELECT " + joined(300, " + ", i -> "id") + " FROM range(1, 2)"))
                .isEqualTo(300);
        assertThatThrownBy(() -> number("SELECT " + joined(50_000, " + ", i -> "id") + " FROM range(1)"))
                .hasMessageStartingWith("[FAILED_TO_PARSE_TOO_COMPLEX]");
    }

    @Test
    void anErrorPointsAtTheUsersText() {
        assertThatThrownBy(() -> number("SELECT id,\n  1 + idd FROM range(1)"))
                .hasMessageContaining("Did you mean one of the following? [`id`]")
                .hasMessageEndingWith("SQLSTATE: 42703; line 2 pos 6");
    }

    @Test
    void anErrorInALateRowIsReported() {
        assertThatThrownBy(() -> LAKE.sql()
                        .query("SELECT 1 / (id - 2000000) FROM range(2000001)")
                        .forEach(row -> {}))
                .hasMessageStartingWith("[DIVIDE_BY_ZERO]");
    }
}
