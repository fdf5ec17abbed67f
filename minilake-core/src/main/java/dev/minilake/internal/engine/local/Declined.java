package dev.minilake.internal.engine.local;

/** Says that a plan is one for DuckDB. It is no failure, and never leaves this package. */
final class Declined extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Declined(String what) {
        super(what, null, false, false);
    }

    static void unless(boolean supported, String what) {
        if (!supported) {
            throw new Declined(what);
        }
    }
}
