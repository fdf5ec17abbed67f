package dev.minilake.internal.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import dev.minilake.internal.Fuzz;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SmallParsersFuzzTest {
    @AutoClose
    MiniLake lake;

    private final Fuzz fuzz = new Fuzz();

    @BeforeEach
    void start(@TempDir Path root) {
        lake = MiniLake.builder().allowedRoots(root).start();
    }

    @Test
    void json() {
        feed(3000, List.of("{\"a\": [1, -2.5e3, \"\\u00e9\\n\", null], \"b\": {\"c\": true}}"), text -> {
            Doc read = Doc.parse(text);
            assertThat(Doc.parse(read.toJson())).isEqualTo(read);
        });
    }

    @Test
    void cron() {
        feed(
                600,
                List.of(
                        "0 0/5 1-3,22 L-2 JAN-MAR ? 2030",
                        "59 59 23 ? * FRI#5",
                        "0 0 0 31W 2/3 ?",
                        "* * * ? 12 6L 1970-2199/7"),
                text -> lake.jobs()
                        .delete(lake.jobs()
                                .create(Doc.of(
                                        "schedule",
                                        Doc.of("quartz_cron_expression", text, "timezone_id", "America/Sao_Paulo")))
                                .id()));
    }

    @Test
    void types() {
        feed(
                400,
                List.of(
                        "STRUCT<`a b`: MAP<STRING, ARRAY<DECIMAL(10, 2)>> COMMENT 'c', d: VARCHAR(3)>",
                        "INTERVAL DAY TO SECOND"),
                text -> lake.sql().execute("SELECT CAST(NULL AS " + text + ")"));
    }

    @Test
    void paths() {
        lake.sql().execute("CREATE VOLUME v");
        List<Consumer<String>> uses = List.of(
                path -> lake.files().write(path, "a"),
                path -> lake.files().readText(path),
                path -> lake.dbfs().readText(path),
                path -> lake.dbfs().delete(path, true),
                path -> lake.workspace().write(path, "a"),
                path -> lake.workspace().list(path),
                path -> lake.sql().execute("LIST '" + path + "'"),
                path -> lake.sql().execute("SELECT * FROM read_files('" + path + "', format => 'csv')"),
                path -> lake.sql().execute("SELECT * FROM delta.`" + path + "`"));
        feed(
                1500,
                List.of(
                        "/Volumes/main/default/v/a/b.csv",
                        "dbfs:/Volumes/main/default/v/{a,[b-c]}/*",
                        "/Workspace/Shared/a",
                        "s3://b/k%20/a",
                        "abfss://c@account/a"),
                path -> fuzz.pick(uses).accept(path));
    }

    private void feed(int tries, List<String> good, Consumer<String> parser) {
        List<String> words = Fuzz.tokens(String.join(" ", good));
        for (int i = 0; i < Fuzz.tries(tries); i++) {
            String text = fuzz.damage(fuzz.pick(good), words);
            fuzz.attempt(text, () -> parser.accept(text));
        }
        fuzz.assertOnlyClearRefusals();
    }
}
