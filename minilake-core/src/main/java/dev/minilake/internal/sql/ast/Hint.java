package dev.minilake.internal.sql.ast;

import java.util.List;
import java.util.Locale;

/** A hint of a SELECT or a DataFrame. Its name is in upper case. */
public record Hint(String name, List<Expression> arguments) {
    public Hint {
        name = name.toUpperCase(Locale.ROOT);
    }

    public boolean isAboutPartitions() {
        return shuffles() || name.equals("COALESCE");
    }

    public boolean shuffles() {
        return name.matches("REBALANCE|REPARTITION(_BY_RANGE)?");
    }

    /** Whether its columns may be those that the select list left out. */
    public boolean reachesBack() {
        return !name.equals("REBALANCE");
    }
}
