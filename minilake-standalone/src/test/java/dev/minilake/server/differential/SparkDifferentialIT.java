package dev.minilake.server.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.minilake.MiniLake;
import dev.minilake.server.Programs;
import dev.minilake.sql.SqlSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the same statements on MiniLake and on Spark with Delta: those that {@link Templates} generates from {@code
 * src/test/resources/differential}, and the case files of core. {@code -Dminilake.seed} picks other rows.
 */
@Tag("interop")
class SparkDifferentialIT {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Path MODULE = Programs.ROOT.resolve("minilake-standalone");
    private static final Path TEMPLATES = MODULE.resolve("src/test/resources/differential");
    private static final Path CASES = Programs.ROOT.resolve("minilake-core/src/test/resources/sql");

    @TestFactory
    List<DynamicTest> answersAsSparkDoes(@TempDir Path work) throws Exception {
        Map<String, List<String>> scripts = scripts();
        List<List<Answer>> answers = askSpark(List.copyOf(scripts.values()), work);
        List<DynamicTest> tests = new ArrayList<>();
        scripts.forEach((name, statements) -> {
            List<Answer> expected = answers.get(tests.size());
            tests.add(DynamicTest.dynamicTest(name, () -> compare(name, statements, expected)));
        });
        return tests;
    }

    private static Map<String, List<String>> scripts() throws IOException {
        Map<String, List<String>> scripts = new LinkedHashMap<>();
        Templates templates = new Templates(Long.getLong("minilake.seed", 1));
        templates.expand(Files.readAllLines(TEMPLATES.resolve("pools.def")));
        for (Path file : textFiles(TEMPLATES)) {
            scripts.put("generated " + file.getFileName(), templates.expand(Files.readAllLines(file)));
        }
        for (Path file : textFiles(CASES)) {
            if (!file.getFileName().toString().startsWith("databricks-")) {
                List<String> statements = Files.readAllLines(file).stream()
                        .filter(line -> line.startsWith("> "))
                        .map(line -> line.substring(2))
                        .toList();
                scripts.put("recorded " + file.getFileName(), statements);
            }
        }
        return scripts;
    }

    private static List<Path> textFiles(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".txt"))
                    .sorted()
                    .toList();
        }
    }

    private static List<List<Answer>> askSpark(List<List<String>> scripts, Path work) throws Exception {
        Path questions = work.resolve("scripts.json");
        Path answers = work.resolve("answers.json");
        JSON.writeValue(questions.toFile(), scripts);
        Programs.python(
                Map.of("SPARK_LOCAL_IP", "127.0.0.1"),
                MODULE.resolve("src/test/python/differential/spark_answers.py").toString(),
                questions.toString(),
                answers.toString(),
                MODULE.resolve("target/delta").toString(),
                work.toString());
        return JSON.readValue(answers.toFile(), new TypeReference<>() {});
    }

    private static void compare(String name, List<String> statements, List<Answer> expected) {
        List<String> differences = new ArrayList<>();
        try (MiniLake lake = MiniLake.start();
                SqlSession session = lake.sql().openSession()) {
            for (int i = 0; i < statements.size(); i++) {
                String difference = Answer.of(session, statements.get(i)).differenceFrom(expected.get(i));
                if (difference != null) {
                    differences.add(statements.get(i) + "\n    " + difference);
                }
            }
        }
        long answered =
                expected.stream().filter(answer -> answer.error() == null).count();
        System.out.printf("%s: %d statements, %d answered by Spark%n", name, statements.size(), answered);
        assertThat(answered).as("statements that Spark answered").isPositive();
        assertThat(differences)
                .withFailMessage(() -> String.join("\n", differences))
                .isEmpty();
    }
}
