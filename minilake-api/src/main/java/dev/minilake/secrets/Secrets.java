package dev.minilake.secrets;

import dev.minilake.Doc;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Secret scopes, their secrets and their access lists. Tasks read secrets through {@code dbutils.secrets} and {@code
 * {{secrets/scope/key}}}, and their values are redacted in logs. A durable lake stores them unencrypted.
 *
 * <pre>{@code
 * lake.secrets().createScope("db");
 * lake.secrets().put("db", "password", "s3cret");
 * }</pre>
 */
public interface Secrets {
    /** Creates a scope, which its creator may manage. */
    default void createScope(String scope) {
        createScope(Doc.of("scope", scope));
    }

    /** Creates a scope from the body of the REST call. */
    void createScope(Doc request);

    /** Deletes a scope with all that is in it. */
    void deleteScope(String scope);

    /** Each scope's {@code name} and {@code backend_type}. */
    List<Doc> scopes();

    /** Sets a secret to UTF-8 text. */
    default void put(String scope, String key, String value) {
        put(scope, key, value.getBytes(StandardCharsets.UTF_8));
    }

    /** Sets a secret, of at most 128 KiB. */
    void put(String scope, String key, byte[] value);

    /** The value of a secret; fails if it does not exist. */
    byte[] get(String scope, String key);

    /** Deletes a secret; fails if it does not exist. */
    void delete(String scope, String key);

    /** The {@code key} and {@code last_updated_timestamp} of each secret in a scope. */
    List<Doc> list(String scope);

    /** Gives a user, group or service principal {@code READ}, {@code WRITE} or {@code MANAGE} on a scope. */
    void putAcl(String scope, String principal, String permission);

    /** The {@code principal} and its {@code permission}; fails if it has none. */
    Doc getAcl(String scope, String principal);

    /** Takes a principal's permission away; fails if it has none. */
    void deleteAcl(String scope, String principal);

    /** The access list of a scope. */
    List<Doc> acls(String scope);
}
