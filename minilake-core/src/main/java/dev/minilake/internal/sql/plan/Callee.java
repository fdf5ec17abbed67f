package dev.minilake.internal.sql.plan;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an {@link Expr.Call} computes. */
public sealed interface Callee permits Operator, Callee.Native, Callee.Java {
    /** Whether the same arguments always give the same value. */
    boolean deterministic();

    /**
     * A function that DuckDB has, as its row in the table of functions spells it: {@code $1} is an argument, {@code $*}
     * all of them, and {@code $T} the result type. Only the lowering reads the spelling. It never holds users' text.
     *
     * @param inJava the same function, for queries that are too small for DuckDB; it may fail where it is unsure
     */
    record Native(
            String spelling,
            boolean deterministic,
            @Nullable JavaBody inJava) implements Callee {
        public Native(String spelling, boolean deterministic) {
            this(spelling, deterministic, null);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Native that && spelling.equals(that.spelling);
        }

        @Override
        public int hashCode() {
            return spelling.hashCode();
        }
    }

    /**
     * The identity of a Java function that asks a model or users' code: once for each row, though it may stand where
     * rand may not.
     */
    record Asked(Object question) {}

    /**
     * The identity of a Java function that draws or counts, and does nothing else that anyone could notice.
     *
     * @param start gives a body that begins with the first value, whatever other bodies have drawn
     */
    record Drawn(String function, Supplier<JavaBody> start, boolean mayFail) {}

    /** A function that DuckDB calls back into Java for. {@code identity} stands for the body in {@code equals}. */
    record Java(Object identity, JavaBody body, boolean deterministic) implements Callee {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Java that && identity.equals(that.identity);
        }

        @Override
        public int hashCode() {
            return identity.hashCode();
        }
    }
}
