package dev.minilake.internal.sql.function.all;

import dev.minilake.internal.sql.function.Functions;
import dev.minilake.internal.sql.function.operator.Arithmetic;
import dev.minilake.internal.sql.function.operator.Comparisons;
import dev.minilake.internal.sql.function.operator.Conditionals;
import java.util.List;

/** Every family of built-in functions. */
public final class Builtins {
    /** The families, those that statements use most first. */
    public static final List<Functions.Family> FAMILIES = List.of(
            new Functions.Family("Arithmetic", Arithmetic::rows),
            new Functions.Family("Comparison and logic", Comparisons::rows),
            new Functions.Family("Conditional", Conditionals::rows));

    public static final Functions ALL = new Functions(FAMILIES);

    private Builtins() {}
}
