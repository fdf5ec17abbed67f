package dev.minilake.internal.engine;

import dev.minilake.ErrorCode;
import dev.minilake.LakeSettings;
import dev.minilake.MiniLakeException;
import dev.minilake.internal.base.disk.LakeDirectory;
import dev.minilake.internal.base.disk.Leftovers;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.engine.duckdb.DeepStack;
import dev.minilake.internal.engine.duckdb.DuckErrors;
import dev.minilake.internal.engine.duckdb.DuckTypes;
import dev.minilake.internal.engine.duckdb.JavaFunctions;
import dev.minilake.sql.Dialect;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A lake's DuckDB instance. It opens in the background, since loading the native library takes half a second. */
final class Database implements AutoCloseable {
    private static final Pattern SIZE =
            Pattern.compile("\\d{1,15}(\\.\\d+)? ?([KMGT]i?)?B|\\d{1,15}(\\.\\d+)?[KMGT]", Pattern.CASE_INSENSITIVE);

    private final JavaFunctions functions = new JavaFunctions();
    private final CompletableFuture<DuckDBConnection> root;
    private final LakeDirectory directory;
    private final DeepStack stack;
    private final Object commits = new Object();
    private final boolean runsLocally = !Boolean.getBoolean("minilake.duckdbOnly");
    private volatile @Nullable String doubt;

    Database(LakeSettings settings, LakeDirectory directory) {
        settings.memoryLimit().filter(SIZE.asMatchPredicate().negate()).ifPresent(limit -> {
            throw new MiniLakeException(
                    ErrorCode.INVALID_PARAMETER_VALUE,
                    "The memory limit '" + limit + "' is not a size such as 512MB or 2GiB.");
        });
        this.directory = directory;
        stack = new DeepStack(settings.dialect());
        root = CompletableFuture.supplyAsync(() -> open(settings, directory), task -> {
            Thread loader = new Thread(task, "minilake-engine-start");
            loader.setDaemon(true);
            loader.start();
        });
    }

    /** A new connection, with its own transaction and temporary tables. */
    Connection connect() {
        try {
            return root.join().duplicate();
        } catch (CompletionException e) {
            throw new MiniLakeException(ErrorCode.INTERNAL_ERROR, "The SQL engine did not start: " + e.getCause(), e);
        } catch (SQLException e) {
            throw DuckErrors.translate(e);
        }
    }

    /** Fails if DuckDB did not start. It does not wait for the start. */
    void requireStarted() {
        if (root.isCompletedExceptionally()) {
            connect();
        }
    }

    LakeDirectory directory() {
        return directory;
    }

    /** Why the files of catalogs must be opened again before the next write, if they must. */
    Optional<String> doubt() {
        return Optional.ofNullable(doubt);
    }

    void notice(Throwable failure) {
        if (directory.durable() && doubt == null && DuckErrors.putsFilesInDoubt(failure)) {
            // DuckDB's account is of another statement's commit, so others are told only its cause.
            doubt = String.valueOf(failure.getMessage()).replaceFirst("(?s).*Original error: ", "");
            LoggerFactory.getLogger(Database.class)
                    .error("The catalogs will be opened again: {}", failure.getMessage());
        }
    }

    void requireTrusted() {
        if (doubt != null) {
            throw SqlError.of("TASK_WRITE_FAILED", "The catalogs are not open again since this failure: %s", doubt);
        }
    }

    void reopened() {
        doubt = null;
    }

    /** One commit at a time reaches the files, so that none follows a checkpoint that failed. */
    void commit(Statement statement) throws SQLException {
        synchronized (directory.durable() ? commits : statement) {
            requireTrusted();
            try {
                statement.execute("COMMIT");
            } catch (SQLException e) {
                notice(e);
                if (!DuckErrors.isAfterCommit(e)) {
                    throw e;
                }
            }
        }
    }

    boolean runsLocally() {
        return runsLocally;
    }

    DeepStack stack() {
        return stack;
    }

    JavaFunctions functions() {
        return functions;
    }

    @Override
    public void close() {
        DuckDBConnection connection = root.exceptionally(failure -> null).join();
        try (stack) {
            if (connection != null) {
                connection.close();
            }
        } catch (SQLException e) {
            throw new MiniLakeException(ErrorCode.INTERNAL_ERROR, "The SQL engine did not close: " + e, e);
        }
    }

    private static DuckDBConnection open(LakeSettings settings, LakeDirectory directory) {
        Properties options = new Properties();
        options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        // The first turns sum(x + 1) into sum(x) + count(x), which hides an overflow that Spark reports. The next two
        // take time with the cube of a statement's depth, or worse. The last loses the order of a ROLLUP's input.
        options.setProperty(
                "disabled_optimizers",
                "aggregate_function_rewriter,common_subplan,common_subexpressions,grouping_sets");
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        options.setProperty("allow_persistent_secrets", "false");
        // The compiler has limits of its own. Text in DuckDB's dialect has DuckDB's.
        options.setProperty("max_expression_depth", settings.dialect() == Dialect.DUCKDB ? "1000" : "10000");
        // Or one internal error would end every statement, and lose all that is held in memory.
        options.setProperty("disable_database_invalidation", "true");
        // A commit is always logged before its checkpoint, so that it stands or falls whatever becomes of that.
        options.setProperty("auto_checkpoint_skip_wal_threshold", Long.toString(Long.MAX_VALUE));
        // A database is detached to be deleted, or because it cannot be trusted.
        options.setProperty("checkpoint_on_detach", "DISABLED");
        // A COPY that is cancelled or fails deadlocks with the thread that writes its file in the background.
        options.setProperty("async_threads", "0");
        options.setProperty("temp_directory", directory.spill().toString());
        settings.memoryLimit().ifPresent(limit -> options.setProperty("memory_limit", limit));
        try {
            // Not through DriverManager, which does not see a webapp's drivers.
            Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", options);
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET GLOBAL TimeZone = 'UTC'");
                // Otherwise a locale such as th_TH picks another calendar.
                statement.execute("SET GLOBAL Calendar = 'gregorian'");
                if (settings.dialect() == Dialect.DUCKDB) {
                    confine(statement, Stream.concat(settings.allowedRoots().stream(), Stream.of(directory.root())));
                }
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
            Leftovers.sweep(directory);
            return (DuckDBConnection) connection;
        } catch (SQLException e) {
            throw new CompletionException(e);
        }
    }

    /** Users' own text reaches DuckDB only in its dialect, and then DuckDB must do the guarding. */
    private static void confine(Statement statement, Stream<Path> roots) throws SQLException {
        statement.execute(roots.map(root -> root.toAbsolutePath().normalize().toString())
                .map(DuckTypes::text)
                .collect(Collectors.joining(", ", "SET GLOBAL allowed_directories = [", "]")));
        statement.execute("SET GLOBAL enable_external_access = false");
        statement.execute("SET GLOBAL lock_configuration = true");
    }
}
