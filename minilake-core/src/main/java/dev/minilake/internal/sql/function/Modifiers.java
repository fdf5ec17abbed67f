package dev.minilake.internal.sql.function;

import dev.minilake.internal.sql.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a call to an aggregate or window function says beside its arguments.
 *
 * @param ignoreNulls null unless IGNORE NULLS or RESPECT NULLS is written
 */
public record Modifiers(boolean distinct, @Nullable Boolean ignoreNulls, List<SortKey> withinGroup) {
    public static final Modifiers NONE = new Modifiers(false, null, List.of());
}
