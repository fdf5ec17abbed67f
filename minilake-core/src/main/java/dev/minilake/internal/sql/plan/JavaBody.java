package dev.minilake.internal.sql.plan;

import org.jspecify.annotations.Nullable;

/** Computes a function for one row. DuckDB calls it from several threads at once. It fails by throwing SqlError. */
@FunctionalInterface
public interface JavaBody {
    /** The result, in the Java class of the result type; any {@link Number} will do for a numeric type. */
    @Nullable
    Object apply(Args args);
}
