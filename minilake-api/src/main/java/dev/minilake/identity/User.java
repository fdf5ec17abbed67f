package dev.minilake.identity;

import dev.minilake.Doc;
import dev.minilake.Resource;

/** A user: a view of a SCIM {@code User}. */
public final class User extends Resource {
    /** A view of {@code doc}. */
    public User(Doc doc) {
        super(doc);
    }

    /** The id, a string of digits. */
    public String id() {
        return doc().text("id");
    }

    /** The name that owners and creators are shown by. */
    public String userName() {
        return doc().text("userName");
    }

    @Override
    public String toString() {
        return "User[" + userName() + "]";
    }
}
