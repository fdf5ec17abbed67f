package dev.minilake.internal.sql.plan;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row's arguments to a {@link JavaBody}, counted from 0. The typed getters are for those known not to be NULL. */
public final class Args {
    private final @Nullable Object[] values;

    public Args(@Nullable Object[] values) {
        this.values = values;
    }

    public int size() {
        return values.length;
    }

    public List<@Nullable Object> all() {
        return Arrays.asList(values);
    }

    public boolean isNull(int index) {
        return values[index] == null;
    }

    public boolean anyNull() {
        for (Object value : values) {
            if (value == null) {
                return true;
            }
        }
        return false;
    }

    public @Nullable Object nullable(int index) {
        return values[index];
    }

    public Object get(int index) {
        return Objects.requireNonNull(values[index]);
    }

    public boolean bool(int index) {
        return (Boolean) get(index);
    }

    public int intAt(int index) {
        return ((Number) get(index)).intValue();
    }

    public long longAt(int index) {
        return ((Number) get(index)).longValue();
    }

    public double doubleAt(int index) {
        return ((Number) get(index)).doubleValue();
    }

    public BigDecimal decimal(int index) {
        return (BigDecimal) get(index);
    }

    public String string(int index) {
        return (String) get(index);
    }

    public byte[] bytes(int index) {
        return (byte[]) get(index);
    }

    public LocalDate date(int index) {
        return (LocalDate) get(index);
    }

    public Instant instant(int index) {
        return (Instant) get(index);
    }

    public LocalDateTime dateTime(int index) {
        return (LocalDateTime) get(index);
    }

    public Period period(int index) {
        return (Period) get(index);
    }

    public Duration duration(int index) {
        return (Duration) get(index);
    }

    /** An array's elements or a struct's fields. */
    public List<?> list(int index) {
        return (List<?>) get(index);
    }

    public Map<?, ?> map(int index) {
        return (Map<?, ?>) get(index);
    }
}
