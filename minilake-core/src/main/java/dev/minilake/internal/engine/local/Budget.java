package dev.minilake.internal.engine.local;

/** Ends an attempt in Java at about the cost of asking DuckDB, which is the faster for anything larger. */
final class Budget {
    /** A step is one operator of an expression on one row, one cell of a row, or 32 characters of a computed text. */
    private static final long STEPS = 40_000;

    private long left = STEPS;

    void spend(long steps) {
        left -= steps;
        Declined.unless(left >= 0, "size");
    }
}
