package dev.minilake.internal.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table constraint. Options such as NOT ENFORCED and RELY are kept in upper case. */
public sealed interface Constraint {
    @Nullable
    String name();

    /** CHECK. */
    record Check(@Nullable String name, Sourced<Expression> condition) implements Constraint {}

    /** PRIMARY KEY. */
    record PrimaryKey(@Nullable String name, List<String> columns, List<String> options) implements Constraint {}

    /** UNIQUE. */
    record Unique(@Nullable String name, List<String> columns, List<String> options) implements Constraint {}

    /** FOREIGN KEY; without parent columns it refers to the parent's primary key. */
    record ForeignKey(
            @Nullable String name, List<String> columns, Name parent, List<String> parentColumns, List<String> options)
            implements Constraint {}
}
