package dev.minilake.internal.sql.ast;

import dev.minilake.sql.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements that read or change the state of a session. */
public sealed interface SessionStatement extends Statement {
    /** USE CATALOG and SET CATALOG. */
    record UseCatalog(Name name) implements SessionStatement {}

    /** USE SCHEMA; {@code explicit} is false for a bare USE, whose name may also be a catalog's. */
    record UseSchema(Name name, boolean explicit) implements SessionStatement {}

    /** {@code SET key = value}; without a value it shows one setting, and without a key all of them. */
    record SetOption(@Nullable String key, @Nullable String value) implements SessionStatement {}

    /** RESET of one setting, or of all. */
    record ResetOption(@Nullable String key) implements SessionStatement {}

    /** SET TIME ZONE; an interval is given as its offset, and LOCAL as null. */
    record SetTimeZone(@Nullable String zone) implements SessionStatement {}

    /** DECLARE VARIABLE. */
    record DeclareVariable(
            List<Name> names,
            boolean orReplace,
            @Nullable DataType type,
            @Nullable Sourced<Expression> defaultValue) implements SessionStatement {}

    /** {@code SET VAR a = 1, b = DEFAULT}. */
    record SetVariables(List<DataStatement.Assignment> assignments) implements SessionStatement {}

    /** {@code SET VAR (a, b) = (query)}. */
    record SetVariablesFromQuery(List<Name> names, Query query) implements SessionStatement {}

    /** EXECUTE IMMEDIATE. An argument for a named parameter is an {@link Expression.Alias} or a variable. */
    record ExecuteImmediate(Expression text, List<Name> into, List<Expression> using) implements SessionStatement {}
}
