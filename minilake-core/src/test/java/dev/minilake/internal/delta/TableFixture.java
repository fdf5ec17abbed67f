package dev.minilake.internal.delta;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** A lake for each test, and a folder for the external Delta table that it calls {@code t}. */
abstract class TableFixture {
    @AutoClose
    final MiniLake lake = MiniLake.start();

    @TempDir
    Path folder;

    void create(String columns, String clauses) {
        run("CREATE TABLE t (" + columns + ") " + clauses + " LOCATION '" + folder + "'");
    }

    String byPath() {
        return "delta.`" + folder + "`";
    }

    void run(String script) {
        lake.sql().script(script);
    }

    /** Each row as its cells with commas between them. */
    List<String> rows(String query) {
        return lake.sql().query(query).list().stream()
                .map(row -> IntStream.range(0, row.columns().size())
                        .mapToObj(i -> row.get(i, String.class))
                        .collect(Collectors.joining(",")))
                .toList();
    }

    void assertFails(String statement, String... parts) {
        assertThatThrownBy(() -> run(statement))
                .isInstanceOf(MiniLakeException.class)
                .hasMessageContainingAll(parts);
    }

    Path logFile(long version, String suffix) {
        return folder.resolve("_delta_log/" + "%020d".formatted(version) + suffix);
    }

    List<Doc> actions(long version, String kind) throws IOException {
        return Files.readAllLines(logFile(version, ".json")).stream()
                .flatMap(line -> Doc.parse(line).findDoc(kind).stream())
                .toList();
    }

    /** Commits as another writer would. */
    void commit(long version, Doc... actions) throws IOException {
        Files.write(
                logFile(version, ".json"),
                Arrays.stream(actions).map(Doc::toJson).toList());
    }

    List<Path> dataFiles() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(".snappy.parquet"))
                    .sorted()
                    .toList();
        }
    }
}
