package dev.minilake.internal.sql.function;

import dev.minilake.internal.sql.plan.Expr;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What functions may know of the statement that calls them. */
public interface FunctionContext {
    /** The session time zone. */
    ZoneId zone();

    /** The statement's start on the lake's clock, the same on every call. */
    Instant now();

    String currentCatalog();

    String currentSchema();

    String currentUser();

    /** The groups that hold the current user, directly or not. */
    List<String> currentGroups();

    /** The value of a constant expression that is not a literal; {@code DuckRunner.evaluate} computes it. */
    @Nullable
    Object evaluate(Expr constant);
}
