package dev.minilake.internal.sql;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;

/** A lake and a folder for each test. In statements, {@code $/} stands for the folder. */
public abstract class SqlFixture {
    @AutoClose
    protected final MiniLake lake = MiniLake.start();

    @TempDir
    protected Path folder;

    protected String expand(String statement) {
        return statement.replace("$/", folder + "/");
    }

    protected void run(String script) {
        lake.sql().script(expand(script));
    }

    /** Each row as its cells with commas between them. */
    protected List<String> rows(String query) {
        return lake.sql().query(expand(query)).list().stream()
                .map(row -> IntStream.range(0, row.columns().size())
                        .mapToObj(i -> row.get(i, String.class))
                        .collect(Collectors.joining(",")))
                .toList();
    }

    protected void assertFails(String statement, String... parts) {
        assertThatThrownBy(() -> run(statement))
                .isInstanceOf(MiniLakeException.class)
                .hasMessageContainingAll(parts);
    }
}
