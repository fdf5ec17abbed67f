package dev.minilake.internal.sql.plan;

/** One term of an ORDER BY. */
public record SortKey(Expr expr, boolean ascending, boolean nullsFirst) {
    public SortKey on(Expr other) {
        return new SortKey(other, ascending, nullsFirst);
    }
}
