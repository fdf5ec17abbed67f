package dev.minilake.internal.sql.function.all;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.DuckDbOnly;
import dev.minilake.internal.Fuzz;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Calls every function with arguments of any type, at the edges of their ranges. */
class FunctionFuzzTest {
    private static final List<String> ARGUMENTS = List.of(
            "NULL",
            "0",
            "-1",
            "1",
            "3",
            "-2147483648",
            "-9223372036854775808L",
            "127Y",
            "0.5",
            "-1e308",
            "double('NaN')",
            "float('inf')",
            "99999999999999999999999999999999999999BD",
            "''",
            "'a'",
            "'('",
            "'%'",
            "'1'",
            "'\\u0000'",
            "'$'",
            "'\uD83D\uDE00'",
            "X''",
            "X'ff'",
            "true",
            "DATE'0001-01-01'",
            "TIMESTAMP'9999-12-31 23:59:59'",
            "TIMESTAMP_NTZ'2024-02-29'",
            "INTERVAL '-1' MONTH",
            "INTERVAL '0' SECOND",
            "make_interval(1, 1, 1)",
            "array()",
            "array(NULL)",
            "array(1, NULL)",
            "array('a')",
            "array(array(1))",
            "map()",
            "map('a', 1)",
            "named_struct('a', 1)",
            "parse_json('[1]')",
            "x -> x",
            "(x, y) -> x",
            "id",
            "s",
            "*");

    private static final String OF_THE_MOMENT = "current_\\w+|now|getdate|localtimestamp|unix_timestamp";

    @Test
    void aCallGivesANamedErrorOrOneValueInJavaAndDuckDb() {
        Fuzz fuzz = new Fuzz();
        List<String> names = Builtins.FAMILIES.stream()
                .flatMap(family -> family.rows().get().stream())
                .flatMap(row -> row.names().stream())
                .filter(name -> name.matches("\\w+"))
                .toList();
        List<String> differences = new ArrayList<>();
        int compared = 0;
        // With no memory for DuckDB, the second lake answers only what Java can.
        try (MiniLake lake = DuckDbOnly.start(MiniLake.builder().memoryLimit("512MB"));
                MiniLake java = MiniLake.builder().memoryLimit("1KB").start()) {
            lake.sql().execute("CREATE TABLE t AS SELECT 1 AS id, 'a' AS s");
            java.sql().execute("CREATE TABLE t AS SELECT 1 AS id, 'a' AS s");
            fuzz.attempt("a double beyond all microseconds", () -> lake.sql().execute("SELECT timestamp(-1e308)"));
            for (String name : names) {
                for (int i = 0; i < Fuzz.tries(8); i++) {
                    List<String> arguments = Stream.generate(() -> fuzz.pick(ARGUMENTS))
                            .limit(fuzz.pick(List.of(0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4)))
                            .map(argument -> argument.matches(".*(->|\\*).*") || fuzz.pick(List.of(true, false))
                                    ? argument
                                    : "if(id = 1, " + argument + ", NULL)")
                            .toList();
                    String query = "SELECT %s(%s)%s FROM t"
                            .formatted(name, String.join(", ", arguments), i % 8 == 7 ? " OVER (ORDER BY id)" : "");
                    fuzz.attempt(query, () -> lake.sql().execute(query));
                    Optional<String> local = answer(java, query);
                    compared += local.isPresent() ? 1 : 0;
                    if (local.isPresent() && !local.equals(answer(lake, query)) && !name.matches(OF_THE_MOMENT)) {
                        differences.add(query + ": " + local + " in Java, " + answer(lake, query));
                    }
                }
            }
        }
        fuzz.assertOnlyClearRefusals();
        assertThat(differences).isEmpty();
        assertThat(compared).isGreaterThan(Fuzz.tries(200));
    }

    private static Optional<String> answer(MiniLake lake, String query) {
        try {
            return Optional.of(lake.sql().query(query).list().stream()
                    .map(row -> row.get(0, String.class))
                    .toList()
                    .toString());
        } catch (MiniLakeException refused) {
            return Optional.empty();
        }
    }
}
