package dev.minilake.internal.sql.function;

import dev.minilake.internal.sql.plan.Expr;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps the last thing compiled from a text, since a pattern is usually the same on every row. */
public final class Recent<T> {
    private record Entry<T>(String text, T value) {}

    private final Function<String, T> compiler;
    private volatile @Nullable Entry<T> last;

    public Recent(Function<String, T> compiler) {
        this.compiler = compiler;
    }

    public T get(String text) {
        Entry<T> entry = last;
        if (entry == null || !entry.text().equals(text)) {
            entry = new Entry<>(text, compiler.apply(text));
            last = entry;
        }
        return entry.value();
    }

    /** Compiles a literal now, so that a bad one fails even a statement with no rows. */
    public Recent<T> checking(Expr argument) {
        if (argument instanceof Expr.Literal literal && literal.value() instanceof String text) {
            get(text);
        }
        return this;
    }
}
