package dev.minilake.server;

import dev.minilake.LakeSettings;
import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** {@code java -jar minilake.jar}. */
final class Main {
    private static final String VERSION =
            Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(development build)");

    // Less than the ten seconds after which Docker kills.
    private static final int SHUTDOWN_SECONDS = 8;

    private Main() {}

    public static void main(String[] arguments) {
        boolean serves = arguments.length == 0 || !arguments[0].equals("sql");
        if (serves) {
            Relaunch.ifPlain(arguments);
        }
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.eclipse.jetty", "warn");
        System.getProperties().putIfAbsent("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        JitScope.narrow();
        PythonMinilake.warnings(System.getenv()).forEach(System.err::println);
        CommandSpec spec = CommandSpec.create().name("java -jar minilake.jar").version("MiniLake " + VERSION);
        spec.interpolateVariables(false);
        spec.usageMessage().sortOptions(false).width(100);
        if (!serves) {
            SqlCommand sql = new SqlCommand(spec.name(spec.name() + " sql"));
            execute(spec, Arrays.copyOfRange(arguments, 1, arguments.length), sql::run);
            return;
        }
        spec.usageMessage()
                .description(
                        "Serves the Databricks REST API from this machine.",
                        "To run SQL without a server, see: java -jar minilake.jar sql --help")
                .footer(
                        "",
                        "MINILAKE_CORS_ORIGINS lists the origins whose web pages may call the server, and",
                        "MINILAKE_ALLOWED_HOSTS more names for a server on loopback. Both are comma-separated.");
        Options options = Options.ofServer(spec);
        execute(spec, arguments, () -> serve(options, spec.commandLine().getOut()));
    }

    private static void execute(CommandSpec spec, String[] arguments, Runnable work) {
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        spec.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Show the version.")
                .build());

        CommandLine command = new CommandLine(spec).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
        command.setExecutionStrategy(
                parsed -> CommandLine.printHelpIfRequested(parsed) ? 0 : statusOf(work, command.getErr()));
        int status = command.execute(arguments);
        if (status != 0) {
            System.exit(status);
        }
    }

    private static int statusOf(Runnable work, PrintWriter errors) {
        try {
            work.run();
            return 0;
        } catch (MiniLakeException e) {
            errors.println(e.getMessage());
            return 1;
        }
    }

    private static void serve(Options options, PrintWriter out) {
        MiniLakeServer.Builder settings = options.server();
        MiniLake lake = options.lake().start();
        Runtime.getRuntime().addShutdownHook(new Thread(lake::close, "minilake-shutdown"));
        Runtime.getRuntime().addShutdownHook(new Thread(Main::limitShutdown, "minilake-shutdown-limit"));
        options.init().forEach(file -> SqlScripts.seed(lake, file));
        MiniLakeServer server = settings.lake(lake).start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server), "minilake-server-shutdown"));
        printBanner(server, out);
        if (options.stopsWithStdin()) {
            exitAtEndOfInput();
        }
    }

    private static void stop(MiniLakeServer server) {
        server.close();
        // Whoever waits for the port or the data directory has them first.
        server.lake().close();
        ClassArchive.save();
    }

    private static void exitAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            System.err.println("The standard input broke: " + e);
        }
        System.exit(0);
    }

    /** Ends the process even if some work cannot be stopped. A lake loses nothing by that, as by {@code kill -9}. */
    private static void limitShutdown() {
        CompletableFuture.delayedExecutor(SHUTDOWN_SECONDS, TimeUnit.SECONDS, Runnable::run)
                .execute(() -> {
                    System.err.println("MiniLake did not stop within " + SHUTDOWN_SECONDS + " s, and ends now.");
                    Runtime.getRuntime().halt(1);
                });
    }

    private static void printBanner(MiniLakeServer server, PrintWriter out) {
        String url = server.url();
        LakeSettings settings = server.lake().settings();
        out.println("MiniLake " + VERSION + " is listening on " + url);
        server.httpsUrl()
                .ifPresent(https -> out.println("  HTTPS:     " + https + ", trust "
                        + server.certificateFile().orElseThrow()));
        out.println("  Console:   " + url + "/ui/");
        server.mcpUrl().ifPresent(mcp -> out.println("  MCP:       " + mcp));
        out.println("  Data:      "
                + settings.dataDirectory()
                        .map(directory -> directory.toAbsolutePath().toString())
                        .orElse("temporary; keep it with --data-dir"));
        out.println("  Shell:     export DATABRICKS_HOST=" + url + " DATABRICKS_TOKEN=" + settings.adminToken());
        out.println("  Python:    WorkspaceClient(host=\"" + url + "\", token=\"" + settings.adminToken() + "\")");
        server.lake().warehouses().list().stream().findFirst().ifPresent(warehouse -> {
            out.println("  Warehouse: " + warehouse.id());
            out.println("  PySpark:   export SPARK_REMOTE='" + server.sparkRemote() + "'");
            out.println("  JDBC:      " + server.jdbcUrl());
        });
    }
}
