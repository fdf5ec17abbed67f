package dev.minilake.internal.sql.analyzer;

import dev.minilake.Doc;
import dev.minilake.internal.base.value.FieldMetadata;
import dev.minilake.internal.sql.function.Argument;
import dev.minilake.internal.sql.plan.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What a DataFrame's columns keep from step to step: which column each is, and its metadata. */
final class Lineage {
    static final Doc UNNAMED = Doc.of(FieldMetadata.UNNAMED, "true");

    private Map<Long, List<Scope>> frames = new HashMap<>();
    private final List<List<Scope>> joins = new ArrayList<>();
    private final Map<Integer, Integer> origins = new HashMap<>();
    private final Map<Integer, Doc> metadata = new HashMap<>();

    /** A frame that is used twice is analyzed twice, and so has two scopes with different columns. */
    void tag(long frame, Scope scope) {
        frames.computeIfAbsent(frame, unused -> new ArrayList<>(1)).add(scope);
    }

    List<Scope> scopesOf(long frame) {
        return frames.getOrDefault(frame, List.of());
    }

    /** Notes the sides of a join, where it joins DataFrames. */
    void join(Scope left, Scope right) {
        if (!frames.isEmpty()) {
            joins.add(List.of(left, right));
        }
    }

    /** Whether two of these columns have met as the sides of a join, one of them being {@code column}. */
    boolean hasMet(Expr.Column column, List<Expr.Column> candidates) {
        return candidates.size() > 1
                && joins.stream()
                        .anyMatch(sides -> sides.stream().anyMatch(side -> shows(side, column))
                                && sides.stream()
                                        .allMatch(side ->
                                                candidates.stream().anyMatch(candidate -> shows(side, candidate))));
    }

    private boolean shows(Scope scope, Expr.Column column) {
        return scope.columns().stream().anyMatch(entry -> origin(entry.column()) == origin(column));
    }

    /** Analyzes frames through which later steps cannot name columns. */
    <T> T apart(Supplier<T> work) {
        Map<Long, List<Scope>> known = frames;
        frames = new HashMap<>();
        try {
            return work.get();
        } finally {
            frames = known;
        }
    }

    /** Notes that {@code copy} is {@code source}, passed on. */
    void pass(Expr.Column source, Expr.Column copy) {
        origins.put(copy.id(), origin(source));
        describeLike(source, copy);
    }

    int origin(Expr.Column column) {
        return origins.getOrDefault(column.id(), column.id());
    }

    void describeLike(Expr.Column source, Expr.Column copy) {
        describe(copy, metadata(source));
    }

    void describe(Expr.Column column, Doc facts) {
        metadata.compute(column.id(), (id, old) -> facts.isEmpty() ? null : facts);
    }

    /** With its column's metadata, if it is a column and has none of its own. */
    Argument described(Argument value) {
        Doc own = value.metadata() == null && value.expr() instanceof Expr.Column column
                ? metadata.get(column.id())
                : null;
        return own == null ? value : value.described(own);
    }

    /** Whether a value has the metadata of the column that it comes to, as a cast to the same type has not. */
    boolean agrees(Argument value, Expr.Column column) {
        return value.metadata() == null || value.metadata().equals(metadata(column));
    }

    /** The result of a function or an operator has no metadata, even where it comes to just its operand. */
    static Argument computed(Argument result) {
        return result.metadata() == null && result.expr() instanceof Expr.Column ? result.described(Doc.EMPTY) : result;
    }

    Doc metadata(Expr.Column column) {
        return metadata.getOrDefault(column.id(), Doc.EMPTY);
    }
}
