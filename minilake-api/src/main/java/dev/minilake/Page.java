package dev.minilake;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Part of a listing.
 *
 * @param <T> the type of the items
 */
public final class Page<T> {
    private final List<T> items;
    private final @Nullable String nextPageToken;

    private Page(List<T> items, @Nullable String nextPageToken) {
        this.items = List.copyOf(items);
        this.nextPageToken = nextPageToken;
    }

    /** A page; the last one has no token. */
    public static <T> Page<T> of(List<T> items, @Nullable String nextPageToken) {
        return new Page<>(items, nextPageToken);
    }

    /** The items of this page, in order. */
    public List<T> items() {
        return items;
    }

    /** What to pass to {@link PageRequest#of} for the next page, if there is one. */
    public Optional<String> nextPageToken() {
        return Optional.ofNullable(nextPageToken);
    }

    /** This page with each item converted. */
    public <R> Page<R> map(Function<? super T, ? extends R> converter) {
        return new Page<>(items.stream().<R>map(converter).toList(), nextPageToken);
    }

    @Override
    public String toString() {
        return "Page" + items + (nextPageToken == null ? "" : ", and more");
    }
}
