package dev.minilake.internal.sql.function.all;

import dev.minilake.MiniLake;
import dev.minilake.internal.Fuzz;
import java.util.List;
import java.util.stream.Collectors;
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

    @Test
    void aCallGivesAValueOrANamedError() {
        Fuzz fuzz = new Fuzz();
        List<String> names = Builtins.FAMILIES.stream()
                .flatMap(family -> family.rows().get().stream())
                .flatMap(row -> row.names().stream())
                .filter(name -> name.matches("\\w+"))
                .toList();
        try (MiniLake lake = MiniLake.builder().memoryLimit("512MB").start()) {
            lake.sql().execute("CREATE TABLE t AS SELECT 1 AS id, 'a' AS s");
            fuzz.attempt("a double beyond all microseconds", () -> lake.sql().execute("SELECT timestamp(-1e308)"));
            for (String name : names) {
                for (int i = 0; i < Fuzz.tries(8); i++) {
                    String arguments = Stream.generate(() -> fuzz.pick(ARGUMENTS))
                            .limit(fuzz.pick(List.of(0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 4)))
                            .collect(Collectors.joining(", "));
                    String query = "SELECT %s(%s)%s FROM t"
                            .formatted(name, arguments, i % 8 == 7 ? " OVER (ORDER BY id)" : "");
                    fuzz.attempt(query, () -> lake.sql().execute(query));
                }
            }
        }
        fuzz.assertOnlyClearRefusals();
    }
}
