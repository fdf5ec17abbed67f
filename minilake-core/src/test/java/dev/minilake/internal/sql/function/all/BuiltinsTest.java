package dev.minilake.internal.sql.function.all;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.internal.sql.function.Builtin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BuiltinsTest {
    private static final Path PAGE = Path.of("../docs/functions.md");
    private static final int LINE_WIDTH = 120;
    private static final String INTRODUCTION = """
            # Functions

            The built-in functions, by family. They take the arguments and give the types that Databricks' SQL reference
            describes; [sql.md](sql.md) lists the differences. `BuiltinsTest` generates this page from the function
            tables when it is run with `-Dminilake.updateDocs`.
            """;

    @Test
    void noTwoFunctionsShareAName() {
        assertThat(allRows().flatMap(row -> row.names().stream()))
                .doesNotHaveDuplicates()
                .hasSizeGreaterThan(400);
    }

    @Test
    void theManualListsEveryFunction() throws IOException {
        if (System.getProperty("minilake.updateDocs") != null) {
            Files.writeString(PAGE, page());
        }
        assertThat(PAGE).as("run with -Dminilake.updateDocs to regenerate").hasContent(page());
    }

    private static Stream<Builtin> allRows() {
        return Builtins.FAMILIES.stream().flatMap(family -> family.rows().get().stream());
    }

    private static String page() {
        StringBuilder page = new StringBuilder(INTRODUCTION);
        Map<String, List<Builtin>> families = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Builtins.FAMILIES.forEach(
                family -> families.put(family.title(), family.rows().get()));
        families.forEach((title, rows) -> {
            String names = names(rows.stream().filter(row -> row.refusal() == null));
            if (!names.isEmpty()) {
                String lines = names.replaceAll("(.{1," + LINE_WIDTH + "})(?: |$)", "$1\n");
                page.append("\n## ").append(title).append("\n\n").append(lines);
            }
        });
        page.append("\n## Refused\n\n| Functions | MiniLake refuses them because |\n|---|---|\n");
        allRows()
                .filter(row -> row.refusal() != null)
                .map(row -> "| " + names(Stream.of(row)) + " | " + row.refusal() + " |\n")
                .sorted()
                .forEach(page::append);
        return page.toString();
    }

    // A name with a space is a step of some other syntax, and cannot be called.
    private static String names(Stream<Builtin> rows) {
        return rows.flatMap(row -> row.names().stream())
                .filter(name -> !name.contains(" "))
                .sorted()
                .map(name -> "`" + name + "`")
                .collect(Collectors.joining(", "));
    }
}
