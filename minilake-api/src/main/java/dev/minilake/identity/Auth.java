package dev.minilake.identity;

/** How a server tells who is calling. */
public enum Auth {
    /** Any token, or none, is the admin. */
    OPEN,
    /** A token identifies a user or service principal, whose privileges are checked. An unknown one is refused. */
    ENFORCE
}
