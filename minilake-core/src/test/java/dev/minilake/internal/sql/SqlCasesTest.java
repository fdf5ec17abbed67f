package dev.minilake.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import dev.minilake.catalog.ManagedTableFormat;
import dev.minilake.internal.DuckDbOnly;
import dev.minilake.internal.base.value.ValueText;
import dev.minilake.sql.Result;
import dev.minilake.sql.Row;
import dev.minilake.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the files of {@code src/test/resources/sql}, each in a session of its own. A case is a line {@code > statement}
 * and indented lines under it: the columns and then each row, with cells cast to strings; or {@code error CLASS}; or
 * nothing, when it only has to succeed. Rows are in any order unless the statement ends with an ORDER BY. The answers
 * are Spark 4.1's, except in files named {@code databricks-*}, which follow Databricks' SQL reference.
 */
class SqlCasesTest {
    private static final ObjectMapper JSON = new ObjectMapper();

    @AutoClose
    static final MiniLake LAKE = MiniLake.start();

    @AutoClose
    static final MiniLake DUCKDB_LAKE = DuckDbOnly.start();

    @AutoClose
    static final MiniLake DELTA_LAKE =
            MiniLake.builder().managedTables(ManagedTableFormat.DELTA).start();

    @TestFactory
    List<DynamicNode> cases() throws IOException {
        return cases(LAKE, ".txt");
    }

    @TestFactory
    List<DynamicNode> casesOnDuckDbAlone() throws IOException {
        return cases(DUCKDB_LAKE, ".txt");
    }

    @TestFactory
    List<DynamicNode> writesOnDeltaTables() throws IOException {
        return cases(DELTA_LAKE, "databricks-writes.txt");
    }

    private static List<DynamicNode> cases(MiniLake lake, String ending) throws IOException {
        List<DynamicNode> containers = new ArrayList<>();
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/sql"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(ending))
                    .sorted()
                    .toList()) {
                SqlSession session = lake.sql().openSession();
                Stream<DynamicTest> tests = Arrays.stream(("\n" + Files.readString(file)).split("\\R> ", -1))
                        .skip(1)
                        .map(text -> text.lines().toList())
                        .map(lines -> DynamicTest.dynamicTest(lines.get(0), () -> check(session, lines)));
                containers.add(
                        DynamicContainer.dynamicContainer(file.getFileName().toString(), tests));
            }
        }
        return containers;
    }

    private static void check(SqlSession session, List<String> lines) throws IOException {
        String statement = lines.get(0);
        List<String> expected = lines.stream()
                .filter(line -> line.startsWith("  "))
                .map(line -> line.substring(2))
                .toList();
        if (!expected.isEmpty() && expected.get(0).startsWith("error ")) {
            assertThatThrownBy(() -> session.execute(statement), statement.replace("%", "%%"))
                    .isInstanceOf(MiniLakeException.class)
                    .hasMessageStartingWith("[" + expected.get(0).substring("error ".length()));
            return;
        }
        Result result = session.execute(statement);
        if (expected.isEmpty()) {
            return;
        }
        List<List<?>> rows = new ArrayList<>();
        for (String row : expected.subList(1, expected.size())) {
            rows.add(JSON.readValue(row, List.class));
        }
        List<List<?>> actual =
                result.rows().stream().<List<?>>map(SqlCasesTest::cells).toList();
        if (statement.matches("(?i).* ORDER BY [^()]*(\\([^()]*\\)[^()]*)*")) {
            assertThat(actual).as("%s", statement).isEqualTo(rows);
        } else {
            assertThat(actual).as("%s", statement).containsExactlyInAnyOrderElementsOf(rows);
        }
        String columns = result.columns().stream()
                .map(column -> column.name() + " <" + column.type() + ">")
                .collect(Collectors.joining(" | "));
        assertThat(columns).as("%s", statement).isEqualTo(expected.get(0));
    }

    private static List<?> cells(Row row) {
        return IntStream.range(0, row.columns().size())
                .mapToObj(i -> row.get(i) == null
                        ? null
                        : ValueText.of(row.get(i), row.columns().get(i).type(), ZoneOffset.UTC))
                .toList();
    }
}
