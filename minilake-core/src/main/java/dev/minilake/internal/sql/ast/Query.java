package dev.minilake.internal.sql.ast;

import dev.minilake.internal.base.error.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query with the clauses that apply to its whole result. SORT BY becomes {@code orderBy}, and CLUSTER BY both that
 * and {@code distributeBy}. ORDER BY ALL is one key, the column {@code ALL}.
 * FROM-first queries and pipe operators arrive as ordinary nested queries.
 */
public record Query(
        @Nullable With with,
        QueryBody body,
        List<Expression> distributeBy,
        List<SortItem> orderBy,
        @Nullable Expression limit,
        @Nullable Expression offset,
        Position position)
        implements QueryBody {
    public static Query of(QueryBody body) {
        return body instanceof Query query
                ? query
                : new Query(null, body, List.of(), List.of(), null, null, body.position());
    }

    /** Whether it is no more than its body. */
    public boolean isBare() {
        return with == null && distributeBy.isEmpty() && orderBy.isEmpty() && limit == null && offset == null;
    }

    /** A WITH clause. */
    public record With(boolean recursive, List<CommonTable> tables) {}

    /** One named query of a WITH clause. {@code maxRecursion} is its MAX RECURSION LEVEL. */
    public record CommonTable(
            String name,
            List<String> columns,
            Query query,
            @Nullable Integer maxRecursion,
            Position position) {}
}
