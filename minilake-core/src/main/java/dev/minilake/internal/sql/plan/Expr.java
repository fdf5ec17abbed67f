package dev.minilake.internal.sql.plan;

import dev.minilake.sql.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A typed expression, with every name resolved and every coercion explicit. Equal expressions compute the same value,
 * which is how a select list is matched with GROUP BY. Build them with {@link Exprs}.
 */
public sealed interface Expr {
    DataType type();

    default List<Expr> children() {
        return List.of();
    }

    /** A copy with each direct child replaced. */
    default Expr mapChildren(UnaryOperator<Expr> change) {
        return this;
    }

    /** Top down: where {@code rule} gives a replacement, that is taken as it is. */
    default Expr rewrite(Function<Expr, @Nullable Expr> rule) {
        Expr replacement = rule.apply(this);
        return replacement != null ? replacement : mapChildren(child -> child.rewrite(rule));
    }

    /** Whether this or any part passes the test. The plans of subqueries are not searched. */
    default boolean contains(Predicate<Expr> test) {
        if (test.test(this)) {
            return true;
        }
        for (Expr child : children()) {
            if (child.contains(test)) {
                return true;
            }
        }
        return false;
    }

    default boolean contains(Class<? extends Expr> kind) {
        return contains(kind::isInstance);
    }

    /** The first part of that kind, which must exist. */
    default <T extends Expr> T find(Class<T> kind) {
        return kind.isInstance(this)
                ? kind.cast(this)
                : children().stream()
                        .filter(child -> child.contains(kind))
                        .findFirst()
                        .orElseThrow()
                        .find(kind);
    }

    private static List<Expr> map(List<Expr> list, UnaryOperator<Expr> change) {
        List<Expr> changed = new ArrayList<>(list.size());
        for (Expr item : list) {
            changed.add(change.apply(item));
        }
        return changed;
    }

    private static List<SortKey> mapKeys(List<SortKey> keys, UnaryOperator<Expr> change) {
        return keys.stream().map(key -> key.on(change.apply(key.expr()))).toList();
    }

    /** A value of the Java class that {@link DataType.Kind} names. */
    record Literal(@Nullable Object value, DataType type) implements Expr {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Literal that && type.equals(that.type) && Objects.deepEquals(value, that.value);
        }

        @Override
        public int hashCode() {
            return value instanceof byte[] ? 0 : Objects.hashCode(value);
        }
    }

    /** A column of a {@link Plan}. Ids are unique in a statement, so no name can be captured. */
    record Column(int id, DataType type) implements Expr {}

    /** A parameter of an enclosing {@link Lambda}. */
    record Variable(String name, DataType type) implements Expr {}

    /** An argument for DuckDB's list functions. */
    record Lambda(List<Variable> parameters, Expr body) implements Expr {
        @Override
        public DataType type() {
            return body.type();
        }

        @Override
        public List<Expr> children() {
            return List.of(body);
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new Lambda(parameters, change.apply(body));
        }
    }

    /**
     * DuckDB SQL. In the template {@code $1} is an argument, {@code $*} all of them, and {@code $T} the result type.
     * Templates never hold users' text; that goes in as a {@link Literal}.
     */
    record Native(String template, List<Expr> args, DataType type, boolean deterministic) implements Expr {
        @Override
        public List<Expr> children() {
            return args;
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new Native(template, map(args, change), type, deterministic);
        }
    }

    /** A function that DuckDB calls back into Java for. {@code identity} stands for the body in {@code equals}. */
    record Java(Object identity, JavaBody body, List<Expr> args, DataType type, boolean deterministic) implements Expr {
        @Override
        public List<Expr> children() {
            return args;
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new Java(identity, body, map(args, change), type, deterministic);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Java that
                    && identity.equals(that.identity)
                    && type.equals(that.type)
                    && args.equals(that.args);
        }

        @Override
        public int hashCode() {
            return Objects.hash(identity, args);
        }
    }

    /**
     * One of DuckDB's aggregate or window functions. Its value may be wider than {@code type}, so the function that
     * builds it casts the result.
     */
    record Aggregate(
            String function,
            List<Expr> args,
            DataType type,
            boolean distinct,
            boolean ignoreNulls,
            @Nullable Expr filter,
            List<SortKey> order)
            implements Expr {
        @Override
        public List<Expr> children() {
            List<Expr> all = new ArrayList<>(args);
            if (filter != null) {
                all.add(filter);
            }
            order.forEach(key -> all.add(key.expr()));
            return all;
        }

        @Override
        public Aggregate mapChildren(UnaryOperator<Expr> change) {
            Expr kept = filter == null ? null : change.apply(filter);
            return new Aggregate(
                    function, map(args, change), type, distinct, ignoreNulls, kept, mapKeys(order, change));
        }

        /** Over the rows that also pass {@code condition}. */
        public Aggregate where(Expr condition) {
            Expr both = filter == null ? condition : Exprs.and(List.of(filter, condition));
            return new Aggregate(function, args, type, distinct, ignoreNulls, both, order);
        }
    }

    /** A function over a window. {@code frame} is a template whose arguments are {@code bounds}, or empty. */
    record Window(Aggregate function, List<Expr> partition, List<SortKey> order, String frame, List<Expr> bounds)
            implements Expr {
        @Override
        public DataType type() {
            return function.type();
        }

        @Override
        public List<Expr> children() {
            List<Expr> all = new ArrayList<>(function.children());
            all.addAll(partition);
            order.forEach(key -> all.add(key.expr()));
            return all;
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new Window(
                    function.mapChildren(change), map(partition, change), mapKeys(order, change), frame, bounds);
        }
    }

    /**
     * A query inside an expression. The template is as in {@link Native}, with {@code $Q} for the query; {@code outer}
     * are the columns of enclosing queries that it reads.
     */
    record Subquery(String template, Plan plan, List<Expr> args, List<Column> outer, DataType type) implements Expr {
        @Override
        public List<Expr> children() {
            return args;
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new Subquery(template, plan, map(args, change), outer, type);
        }
    }

    /** Rows for the analyzer to unnest: {@code rows} is an array of structs, one field for each column. */
    record Generator(Expr rows) implements Expr {
        @Override
        public DataType type() {
            return rows.type().elementType();
        }

        @Override
        public List<Expr> children() {
            return List.of(rows);
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new Generator(change.apply(rows));
        }

        /** Gives one row of NULLs where this gives none. */
        public Generator outer() {
            return new Generator(Exprs.sql(rows.type(), "CASE WHEN len($1) > 0 THEN $1 ELSE [NULL] END", rows));
        }
    }
}
