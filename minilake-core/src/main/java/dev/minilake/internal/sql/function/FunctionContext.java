package dev.minilake.internal.sql.function;

import dev.minilake.internal.sql.plan.Expr;
import dev.minilake.testing.ModelCall;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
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

    /** The value of a constant expression that is not a literal. */
    @Nullable
    Object evaluate(Expr constant);

    /** The value of a secret, if it exists and the caller may read it. */
    default Optional<String> secret(String scope, String key) {
        return Optional.empty();
    }

    /** What answers in place of the model behind an {@code ai_} function, if anything does. */
    default Optional<Function<ModelCall, @Nullable Object>> model(String function) {
        return Optional.empty();
    }

    default String currentMetastore() {
        return "";
    }

    default boolean isOnWarehouse() {
        return false;
    }

    /** Whether the last of equal keys stands in a map, rather than being an error. */
    default boolean keepsLastMapKey() {
        return false;
    }
}
