package dev.minilake.internal.engine.local;

import org.jspecify.annotations.Nullable;

/** An expression, ready to be computed for a row. */
@FunctionalInterface
interface Formula {
    @Nullable
    Object of(@Nullable Object[] row);

    default boolean holdsFor(@Nullable Object[] row) {
        return Boolean.TRUE.equals(of(row));
    }

    static @Nullable Object[] all(Formula[] formulas, @Nullable Object[] row) {
        @Nullable Object[] values = new Object[formulas.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = formulas[i].of(row);
        }
        return values;
    }
}
