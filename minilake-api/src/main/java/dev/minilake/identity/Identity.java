package dev.minilake.identity;

/**
 * Who is calling, and the short ways to make others. The full documents are in {@code lake.resources(kind)}, for the
 * kinds {@code users}, {@code groups}, {@code service-principals}, {@code tokens}, {@code permissions} and {@code
 * grants}.
 *
 * <pre>{@code
 * lake.identity().createUser("ana@example.com");
 * lake.identity().createGroup("analysts", "ana@example.com");
 * String token = lake.as("ana@example.com").identity().createToken();
 * }</pre>
 */
public interface Identity {
    /** The caller: {@code minilake-user}, the admin, unless {@code lake.as(...)} names another. */
    User me();

    /** The id of the workspace. It is the same for every lake, since clients cache it and record it in their state. */
    long workspaceId();

    /** Adds a user, who has no privileges yet. */
    User createUser(String userName);

    /** Adds a group of users, groups and service principals, given by name. */
    void createGroup(String name, String... members);

    /** A new personal access token of the caller, which does not expire. */
    String createToken();

    /** The name of the principal whom a token identifies; fails with {@code UNAUTHENTICATED} if there is none. */
    String authenticate(String token);
}
