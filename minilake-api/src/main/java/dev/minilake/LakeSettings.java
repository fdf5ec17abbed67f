package dev.minilake;

import dev.minilake.catalog.ManagedTableFormat;
import dev.minilake.identity.Auth;
import dev.minilake.jobs.JobExecution;
import dev.minilake.sql.Dialect;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The choices that a lake was started with. {@link MiniLake.Builder} explains each. */
public interface LakeSettings {
    /** The directory of a durable lake; empty for a temporary one. */
    Optional<Path> dataDirectory();

    /** How long a cluster takes to start, restart or resize. */
    Duration clusterStartDelay();

    /** How long a cluster takes to terminate. */
    Duration clusterTerminateDelay();

    /** The language of statements. */
    Dialect dialect();

    /** Where managed tables keep their rows. */
    ManagedTableFormat managedTables();

    /** Where the code of jobs runs. */
    JobExecution jobExecution();

    /** The source that {@link MiniLake#clock()} follows. */
    Clock clock();

    /** The local folders that SQL may read and write. */
    List<Path> allowedRoots();

    /** The most memory that queries may use together, if limited. */
    Optional<String> memoryLimit();

    /** Whether tokens identify callers. */
    Auth auth();

    /** A token that is always the admin's. */
    String adminToken();
}
