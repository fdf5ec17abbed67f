package dev.minilake.internal.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CronTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 30 9 * * ?        | UTC           | 2024-03-01T09:30:00Z | 2024-03-02T09:30:00Z
            0 0/20 * * * ?      | UTC           | 2024-03-01T09:41:00Z | 2024-03-01T10:00:00Z
            0 0 0 ? * fri-mon   | UTC           | 2024-03-04T01:00:00Z | 2024-03-08T00:00:00Z
            0 0 0 L * ?         | UTC           | 2024-02-01T00:00:00Z | 2024-02-29T00:00:00Z
            0 0 0 L-2 * ?       | UTC           | 2024-02-01T00:00:00Z | 2024-02-27T00:00:00Z
            0 0 0 LW * ?        | UTC           | 2024-03-01T00:00:00Z | 2024-03-29T00:00:00Z
            0 0 0 1W * ?        | UTC           | 2024-05-20T00:00:00Z | 2024-06-03T00:00:00Z
            0 0 0 ? * 6#3       | UTC           | 2024-03-01T00:00:00Z | 2024-03-15T00:00:00Z
            0 0 0 ? JUL 2L 2025 | UTC           | 2024-03-01T00:00:00Z | 2025-07-28T00:00:00Z
            0 30 2 * * ?        | Europe/Berlin | 2024-03-30T12:00:00Z | 2024-04-01T00:30:00Z
            """)
    void findsTheNextTime(String expression, ZoneId zone, Instant after, Instant expected) {
        assertThat(new Cron(expression).next(after, zone)).contains(expected);
    }

    @Test
    void aDayThatNeverComesHasNoNextTime() {
        assertThat(new Cron("0 0 0 30 2 ?").next(Instant.EPOCH, ZoneOffset.UTC)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"* * * * *", "0 0 0 * * *", "60 0 0 * * ?", "0 0 0 ? * 8", "0 0 0 1,,2 * ?", "0 0 0 ? FOO 1"})
    void refusesWhatQuartzRefuses(String expression) {
        assertThatThrownBy(() -> new Cron(expression)).hasMessageContaining(expression);
    }

    @Property(seed = "5", tries = 100)
    void aStepOfMinutesGivesTheNextMultiple(
            @ForAll @IntRange(min = 1, max = 59) int step, @ForAll @LongRange(max = 4_000_000_000L) long after) {
        long expected = after / 60 + 1;
        while (expected % 60 % step != 0) {
            expected++;
        }
        assertThat(new Cron("0 */" + step + " * * * ?").next(Instant.ofEpochSecond(after), ZoneOffset.UTC))
                .contains(Instant.ofEpochSecond(expected * 60));
    }
}
