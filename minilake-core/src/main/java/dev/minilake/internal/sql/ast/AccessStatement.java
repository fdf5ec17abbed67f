package dev.minilake.internal.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Statements about privileges, which are spelled as in the REST API: {@code USE_CATALOG}, {@code ALL_PRIVILEGES}. */
public sealed interface AccessStatement extends Statement {
    /** What a privilege is on. The metastore and ANY FILE have no name. */
    record Securable(ObjectType type, @Nullable Name name) {}

    /** GRANT. */
    record Grant(List<String> privileges, Securable on, String principal) implements AccessStatement {}

    /** REVOKE. */
    record Revoke(List<String> privileges, Securable on, String principal) implements AccessStatement {}

    /** SHOW GRANTS. */
    record ShowGrants(@Nullable String principal, Securable on) implements AccessStatement {}
}
