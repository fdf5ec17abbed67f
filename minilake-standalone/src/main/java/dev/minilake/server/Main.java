package dev.minilake.server;

import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import dev.minilake.catalog.ManagedTableFormat;
import dev.minilake.jobs.JobExecution;
import dev.minilake.sql.Dialect;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** {@code java -jar minilake.jar}. The options are built by calls, since scanning annotations slows start-up. */
final class Main {
    private static final String VERSION =
            Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(development build)");

    private enum DeltaWrites {
        NATIVE,
        SPARK
    }

    private Main() {}

    public static void main(String[] arguments) {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.eclipse.jetty", "warn");
        System.getProperties().putIfAbsent("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        CommandLine command = new CommandLine(options());
        command.setExpandAtFiles(false);
        command.setCaseInsensitiveEnumValuesAllowed(true);
        command.setExecutionStrategy(Main::serve);
        int status = command.execute(arguments);
        if (status != 0) {
            System.exit(status);
        }
    }

    private static CommandSpec options() {
        CommandSpec spec = CommandSpec.create().name("java -jar minilake.jar").version("MiniLake " + VERSION);
        spec.interpolateVariables(false);
        spec.usageMessage()
                .sortOptions(false)
                .width(100)
                .description("Serves the Databricks REST API from this machine.")
                .footer(
                        "",
                        "MINILAKE_CORS_ORIGINS lists the origins whose web pages may call the server, and",
                        "MINILAKE_ALLOWED_HOSTS more names for a server on loopback. Both are comma-separated.");
        spec.addOption(option("--port", "MINILAKE_PORT", "The port; 0 takes a free one. Default: 8000.")
                .type(int.class)
                .paramLabel("PORT")
                .initialValue(8000)
                .build());
        spec.addOption(option("--host", "MINILAKE_BIND_HOST", "The address to listen on. Default: 127.0.0.1.")
                .type(String.class)
                .paramLabel("HOST")
                .initialValue("127.0.0.1")
                .build());
        spec.addOption(option("--data-dir", "MINILAKE_DATA_DIR", "Keep the lake here. Default: a temporary lake.")
                .type(Path.class)
                .paramLabel("DIR")
                .build());
        spec.addOption(option("--dialect", "MINILAKE_DIALECT", "databricks or duckdb. Default: databricks.")
                .type(Dialect.class)
                .paramLabel("NAME")
                .initialValue(Dialect.DATABRICKS)
                .build());
        spec.addOption(option("--managed-tables", "MINILAKE_MANAGED_TABLES", "duckdb or delta. Default: duckdb.")
                .type(ManagedTableFormat.class)
                .paramLabel("NAME")
                .initialValue(ManagedTableFormat.DUCKDB)
                .build());
        spec.addOption(option(
                        "--allowed-roots",
                        "MINILAKE_ALLOWED_ROOTS",
                        "Local folders that SQL may use, comma-separated. Default: the temporary and working ones.")
                .type(String.class)
                .paramLabel("DIRS")
                .build());
        spec.addOption(option("--memory-limit", "MINILAKE_DUCKDB_MEMORY_LIMIT", "For all queries, such as 2GB.")
                .type(String.class)
                .paramLabel("SIZE")
                .build());
        spec.addOption(option("--spark-master", "MINILAKE_SPARK_MASTER", "Send Spark tasks to this cluster.")
                .type(String.class)
                .paramLabel("URL")
                .build());
        spec.addOption(option("--delta-writes", "MINILAKE_DELTA_WRITES", "native or spark. Default: native.")
                .type(DeltaWrites.class)
                .paramLabel("WRITER")
                .initialValue(DeltaWrites.NATIVE)
                .build());
        spec.addOption(option("--services", "MINILAKE_SERVICES", "Serve only these, comma-separated. Default: all.")
                .type(String.class)
                .paramLabel("NAMES")
                .initialValue("")
                .build());
        spec.addOption(option("--cluster-start-delay", "MINILAKE_CLUSTER_START_DELAY", "Default: 0.")
                .type(double.class)
                .paramLabel("SECONDS")
                .initialValue(0.0)
                .build());
        spec.addOption(option("--cluster-terminate-delay", "MINILAKE_CLUSTER_TERMINATE_DELAY", "Default: 0.")
                .type(double.class)
                .paramLabel("SECONDS")
                .initialValue(0.0)
                .build());
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        return spec.addOption(OptionSpec.builder("-V", "--version")
                .versionHelp(true)
                .description("Show the version.")
                .build());
    }

    private static OptionSpec.Builder option(String flag, String variable, String description) {
        OptionSpec.Builder option = OptionSpec.builder(flag).description(description, "Variable: " + variable);
        String value = System.getenv(variable);
        return value == null || value.isBlank() ? option : option.defaultValue(value.strip());
    }

    private static int serve(ParseResult parsed) {
        if (CommandLine.printHelpIfRequested(parsed)) {
            return 0;
        }
        CommandSpec spec = parsed.commandSpec();
        Path directory = spec.findOption("--data-dir").getValue();
        try {
            MiniLakeServer.Builder server = MiniLakeServer.builder()
                    .services(spec.findOption("--services").<String>getValue())
                    .host(spec.findOption("--host").getValue())
                    .port(spec.findOption("--port").getValue());
            MiniLake lake = startLake(spec);
            Runtime.getRuntime().addShutdownHook(new Thread(lake::close, "minilake-shutdown"));
            String storage = directory == null
                    ? "temporary; keep it with --data-dir"
                    : directory.toAbsolutePath().toString();
            printBanner(server.lake(lake).start(), storage, spec.commandLine().getOut());
            return 0;
        } catch (MiniLakeException e) {
            spec.commandLine().getErr().println(e.getMessage());
            return 1;
        }
    }

    private static MiniLake startLake(CommandSpec spec) {
        MiniLake.Builder lake =
                MiniLake.builder().dialect(spec.findOption("--dialect").getValue());
        Optional.<Path>ofNullable(spec.findOption("--data-dir").getValue()).ifPresent(lake::dataDirectory);
        Optional.<String>ofNullable(spec.findOption("--memory-limit").getValue())
                .ifPresent(lake::memoryLimit);
        Optional.<String>ofNullable(spec.findOption("--allowed-roots").getValue())
                .ifPresent(roots -> lake.allowedRoots(Arrays.stream(roots.split(","))
                        .filter(root -> !root.isBlank())
                        .map(root -> Path.of(root.strip()))
                        .toArray(Path[]::new)));
        lake.clusterStartDelay(seconds(spec, "--cluster-start-delay"));
        lake.clusterTerminateDelay(seconds(spec, "--cluster-terminate-delay"));
        lake.managedTables(spec.findOption("--managed-tables").getValue());
        JobExecution jobs = JobExecution.fromEnvironment()
                .withDeltaWritesInSpark(spec.findOption("--delta-writes").getValue() == DeltaWrites.SPARK);
        String master = spec.findOption("--spark-master").getValue();
        return lake.jobExecution(master == null ? jobs : jobs.withSparkMaster(master))
                .start();
    }

    private static Duration seconds(CommandSpec spec, String flag) {
        return Duration.ofMillis(Math.round(1000 * spec.findOption(flag).<Double>getValue()));
    }

    private static void printBanner(MiniLakeServer server, String storage, PrintWriter out) {
        String url = server.url();
        out.println("MiniLake " + VERSION + " is listening on " + url);
        out.println("  Data:      " + storage);
        out.println("  Shell:     export DATABRICKS_HOST=" + url + " DATABRICKS_TOKEN=dev");
        out.println("  Python:    WorkspaceClient(host=\"" + url + "\", token=\"dev\")");
        server.lake().warehouses().list().stream().findFirst().ifPresent(warehouse -> {
            out.println("  Warehouse: " + warehouse.id());
            out.println("  JDBC:      " + server.jdbcUrl());
        });
    }
}
