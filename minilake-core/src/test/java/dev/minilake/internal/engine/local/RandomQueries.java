package dev.minilake.internal.engine.local;

import dev.minilake.internal.Fuzz;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tables of awkward values, and queries of them whose rows do not depend on any order that SQL leaves open. */
final class RandomQueries {
    private static final Pattern HOLE = Pattern.compile("<([a-z]+)>");
    private static final List<String> COLUMNS = List.of("i", "l", "y", "d", "f", "m", "s", "b", "t", "z", "a");

    private final Map<String, List<String>> grammar = new HashMap<>();
    private final Fuzz fuzz = new Fuzz();
    private String same = "i";

    RandomQueries() throws IOException {
        for (String line : Files.readAllLines(Path.of("src/test/resources/random-queries.txt"))) {
            if (!line.isEmpty() && !line.startsWith("#")) {
                String[] rule = line.split(": ", 2);
                grammar.computeIfAbsent(rule[0], name -> new ArrayList<>()).addAll(List.of(rule[1].split("; ", -1)));
            }
        }
    }

    String table(String name, int rows) {
        String columns = COLUMNS.stream()
                .map(column -> column + " " + pick("type " + column))
                .collect(Collectors.joining(", "));
        String values = IntStream.range(0, rows)
                .mapToObj(id ->
                        COLUMNS.stream().map(this::constant).collect(Collectors.joining(", ", "(" + id + ", ", ")")))
                .collect(Collectors.joining(", "));
        return "DROP TABLE IF EXISTS %1$s; CREATE TABLE %1$s (id INT, %2$s); INSERT INTO %1$s VALUES %3$s"
                .formatted(name, columns, values);
    }

    String query() {
        same = fuzz.pick(COLUMNS);
        return fill("<query>", 2);
    }

    private String fill(String template, int depth) {
        return HOLE.matcher(template)
                .replaceAll(hole -> Matcher.quoteReplacement(
                        switch (hole.group(1)) {
                            case "any" -> expression(fuzz.pick(COLUMNS), depth);
                            case "same" -> expression(same, depth);
                            case "column" -> fuzz.pick(COLUMNS);
                            default ->
                                grammar.containsKey(hole.group(1))
                                        ? fill(pick(hole.group(1)), depth)
                                        : expression(hole.group(1), depth);
                        }));
    }

    private String expression(String type, int depth) {
        boolean number = "ilydfm".contains(type);
        String form = switch (fuzz.pick(depth == 0 ? List.of(0, 0, 0, 1) : List.of(0, 2, 2, 2, 3, 4))) {
            case 0 -> type;
            case 1 -> constant(type);
            case 2 -> pick("form " + type);
            case 3 -> pick(number ? "of numbers" : "form " + type);
            default -> pick("of all");
        };
        return fill(form.replace("#", "<" + type + ">"), depth - 1);
    }

    private String constant(String type) {
        return fuzz.pick(List.of(true, false, false, false, false))
                ? "CAST(NULL AS " + pick("type " + type) + ")"
                : pick("value " + type);
    }

    private String pick(String name) {
        return fuzz.pick(grammar.get(name));
    }
}
