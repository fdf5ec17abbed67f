package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.Doc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Keeps docs/coverage.md equal to the route table. With {@code -Dminilake.update=true} it rewrites the page. */
class CoveragePageTest {
    private static final String INTRODUCTION = """
            # Coverage

            The routes of each service. Any other verb or path is 501. A group that **executes** has the effect that
            it has on Databricks. One that is **stored only** is validated, kept and read back, but starts no machine,
            calls no cloud and sends nothing; [control-plane.md](control-plane.md) has the details. A path is shown
            under its newest version.

            This page is generated from `GET /_minilake/routes`:

            ```sh
            mvn test -Dtest=CoveragePageTest -Dsurefire.failIfNoSpecifiedTests=false -Dminilake.update=true
            ```
            """;

    @AutoClose
    private final MiniLakeServer server = MiniLakeServer.builder().services().start();

    @Test
    void thePageListsEveryRoute() throws Exception {
        Map<String, Map<String, Set<String>>> groups = new TreeMap<>();
        for (Doc route : new Http(server.url()).get("/_minilake/routes").docs("routes")) {
            String title = route.text("service") + (route.flag("executes") ? ": executes" : ": stored only");
            groups.computeIfAbsent(title, key -> new TreeMap<>())
                    .computeIfAbsent(route.texts("paths").get(0), key -> new TreeSet<>())
                    .add(route.text("method"));
        }
        StringBuilder text = new StringBuilder(INTRODUCTION);
        groups.forEach((title, paths) -> {
            text.append("\n## ").append(title).append("\n\n| Path | Methods |\n|---|---|\n");
            paths.forEach((path, methods) -> text.append("| `" + path + "` | " + String.join(", ", methods) + " |\n"));
        });
        Path page = Programs.ROOT.resolve("docs/coverage.md");
        if (Boolean.getBoolean("minilake.update")) {
            Files.writeString(page, text);
        }

        assertThat(page).as("Out of date; the page says how to generate it").hasContent(text.toString());
    }
}
