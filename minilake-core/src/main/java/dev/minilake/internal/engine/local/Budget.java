package dev.minilake.internal.engine.local;

import java.util.function.BooleanSupplier;

/** Ends an attempt in Java at about the cost of asking DuckDB, which is the faster for anything larger. */
final class Budget {
    /** A step is one operator of an expression on one row, one cell of a row, or 32 characters of a computed text. */
    private static final long STEPS = 40_000;

    private final BooleanSupplier cancelled;
    private long left = STEPS;

    Budget(BooleanSupplier cancelled) {
        this.cancelled = cancelled;
    }

    void spend(long steps) {
        left -= steps;
        Declined.unless(left >= 0, "size");
        // A function may take far longer than its steps say.
        Declined.unless(!cancelled.getAsBoolean(), "a cancel");
    }
}
