package dev.minilake;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says which {@link Page} of a listing is wanted. */
public final class PageRequest {
    private final int maxResults;
    private final @Nullable String token;

    private PageRequest(int maxResults, @Nullable String token) {
        this.maxResults = maxResults;
        this.token = token;
    }

    /** The first page, of at most {@code maxResults} items; 0 leaves the size to the listing. */
    public static PageRequest first(int maxResults) {
        return of(maxResults, null);
    }

    /** The page that {@code token} names, or the first if it is null or empty. */
    public static PageRequest of(long maxResults, @Nullable String token) {
        if (maxResults < 0) {
            throw new MiniLakeException(
                    ErrorCode.INVALID_PARAMETER_VALUE, "max_results must not be negative, but is " + maxResults + ".");
        }
        int size = (int) Math.min(maxResults, Integer.MAX_VALUE);
        return new PageRequest(size, token == null || token.isEmpty() ? null : token);
    }

    /** The most items wanted, or 0 for the listing's own page size. */
    public int maxResults() {
        return maxResults;
    }

    /** The token of the page, unless it is the first. */
    public Optional<String> token() {
        return Optional.ofNullable(token);
    }
}
