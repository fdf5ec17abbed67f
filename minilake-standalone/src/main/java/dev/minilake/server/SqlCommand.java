package dev.minilake.server;

import dev.minilake.MiniLake;
import dev.minilake.sql.Query;
import dev.minilake.sql.Row;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code java -jar minilake.jar sql}: runs statements on a lake, with no server. */
final class SqlCommand {
    private enum Format {
        TABLE,
        CSV
    }

    private final CommandSpec spec;
    private final Options options;
    private final PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);

    SqlCommand(CommandSpec spec) {
        this.spec = spec;
        spec.usageMessage().description("Runs statements separated by semicolons, and prints their results.");
        spec.addPositional(PositionalParamSpec.builder()
                .paramLabel("SQL")
                .arity("0..1")
                .index("0")
                .type(String.class)
                .description("The statements.")
                .build());
        spec.addOption(OptionSpec.builder("-f", "--file")
                .paramLabel("FILE")
                .type(Path.class)
                .description("Read them from a file; - is the standard input.")
                .build());
        spec.addOption(OptionSpec.builder("--format")
                .paramLabel("NAME")
                .type(Format.class)
                .defaultValue("table")
                .description("table, with the first 100 rows, or csv, with all. Default: table.")
                .build());
        this.options = Options.ofLake(spec);
    }

    void run() {
        String text = spec.positionalParameters().get(0).getValue();
        Path file = spec.findOption("--file").getValue();
        if ((text == null) == (file == null)) {
            throw new CommandLine.ParameterException(spec.commandLine(), "Give either the SQL or -f FILE.");
        }
        String script = file == null ? Objects.requireNonNull(text) : SqlScripts.read(file);
        boolean csv = spec.findOption("--format").getValue() == Format.CSV;
        MiniLake lake = options.lake().start();
        Runtime.getRuntime().addShutdownHook(new Thread(lake::close, "minilake-shutdown"));
        try (lake) {
            options.init().forEach(seed -> SqlScripts.seed(lake, seed));
            SqlScripts.run(
                    lake, script, file == null ? "the SQL" : file.toString(), csv ? this::printCsv : this::printTable);
        } finally {
            out.flush();
        }
    }

    private void printTable(Query query) {
        out.println(query.execute().toString().strip());
        out.flush();
    }

    private void printCsv(Query query) {
        AtomicBoolean first = new AtomicBoolean(true);
        query.forEach(row -> {
            if (first.getAndSet(false)) {
                printLine(row, i -> row.columns().get(i).name());
            }
            printLine(row, i -> row.get(i, String.class));
        });
    }

    private void printLine(Row row, IntFunction<@Nullable String> cell) {
        out.println(IntStream.range(0, row.columns().size())
                .mapToObj(i -> field(cell.apply(i)))
                .collect(Collectors.joining(",")));
    }

    /** NULL is nothing, and the empty string is quoted. */
    private static String field(@Nullable String text) {
        if (text == null) {
            return "";
        }
        boolean plain = !text.isEmpty() && text.chars().noneMatch(c -> ",\"\r\n".indexOf(c) >= 0);
        return plain ? text : '"' + text.replace("\"", "\"\"") + '"';
    }
}
