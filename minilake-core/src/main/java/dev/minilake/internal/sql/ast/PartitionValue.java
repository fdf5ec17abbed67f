package dev.minilake.internal.sql.ast;

import org.jspecify.annotations.Nullable;

/** An entry of {@code PARTITION (a = 1, b)}; a dynamic one has no value. */
public record PartitionValue(String column, @Nullable Expression value) {}
