package dev.minilake.identity;

/** Who is calling, and which workspace answers. */
public interface Identity {
    /** The caller: the user {@code minilake-user}. */
    User me();

    /** The id of the workspace. It is the same for every lake, since clients cache it and record it in their state. */
    long workspaceId();
}
