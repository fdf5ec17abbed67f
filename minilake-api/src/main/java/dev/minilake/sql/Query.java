package dev.minilake.sql;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A statement with its parameters. It is immutable, runs each time rows are asked for, and needs no closing.
 *
 * <pre>{@code
 * record Order(long id, String customer) {}
 * List<Order> orders = sql.query("SELECT * FROM orders WHERE amount > :least").bind("least", 100).list(Order.class);
 * }</pre>
 *
 * <p>The methods that take a class convert each row as {@link Row#as} does.
 */
public interface Query {
    /** This query with a value for {@code :name}. Its Java class gives the type; see {@link DataType.Kind}. */
    Query bind(String name, @Nullable Object value);

    /** This query with a value for {@code :name}, cast to {@code type}. */
    Query bind(String name, @Nullable Object value, DataType type);

    /** This query with a value for each {@code ?}, in order. */
    Query args(@Nullable Object... values);

    /** Runs the statement and returns its columns and all its rows. */
    Result execute();

    /** Passes each row to {@code action} as it arrives, so that a result of any size fits in memory. */
    void forEach(Consumer<? super Row> action);

    /** The only row; fails if there is none or more than one. */
    Row one();

    /** The only row, converted; fails if there is none or more than one, or if it converts to NULL. */
    <T> T one(Class<T> type);

    /** The only row, if there is one; fails if there are more. */
    Optional<Row> findOne();

    /** The only row, converted; empty if there is none, or if it converts to NULL. Fails if there are more. */
    <T> Optional<T> findOne(Class<T> type);

    /** All rows. */
    default List<Row> list() {
        return execute().rows();
    }

    /** All rows, converted. A NULL in a single column is a null element. */
    default <T> List<T> list(Class<T> type) {
        return execute().as(type);
    }
}
