package dev.minilake.catalog;

import dev.minilake.Doc;
import dev.minilake.Resource;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** What all objects of Unity Catalog have. Names ignore case, and are shown in lower case. */
public abstract class Securable extends Resource {
    Securable(Doc doc) {
        super(doc);
    }

    /** The name within the parent. */
    public String name() {
        return doc().text("name");
    }

    /** The name with those of the parents, joined by dots. */
    public String fullName() {
        return doc().text("full_name");
    }

    /** The owning user or group. */
    public String owner() {
        return doc().text("owner");
    }

    /** The description. */
    public Optional<String> comment() {
        return doc().findText("comment");
    }

    /** The key-value properties. */
    public Map<String, String> properties() {
        return doc().textMap("properties");
    }

    /** When the object was created. */
    public Instant createdAt() {
        return Instant.ofEpochMilli(doc().number("created_at"));
    }

    @Override
    public String toString() {
        return getClass().getSimpleName() + "[" + fullName() + "]";
    }
}
