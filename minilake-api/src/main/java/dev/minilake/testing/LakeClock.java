package dev.minilake.testing;

import java.time.Duration;
import java.time.Instant;

/**
 * The time in a lake: behind {@code current_timestamp()}, schedules, cluster states, the expiry of tokens and results,
 * and Delta's history. It follows its source until a test moves it, and again after a reset.
 *
 * <pre>{@code
 * lake.clock().freeze(Instant.parse("2025-01-01T00:00:00Z"));
 * lake.clock().advance(Duration.ofDays(1));
 * }</pre>
 */
public interface LakeClock {
    /** The lake's time. */
    Instant now();

    /** Moves the time forward. A frozen clock stays frozen. */
    void advance(Duration time);

    /** Stops the clock at an instant between the years 1970 and 9999. */
    void freeze(Instant time);

    /** Lets a frozen clock run on from where it stands. */
    void resume();
}
