package dev.minilake;

import org.jspecify.annotations.Nullable;

/** A typed view of a resource as it was when read. {@link #doc()} has every field, unknown ones included. */
public abstract class Resource {
    private final Doc doc;

    /** A view of {@code doc}. */
    protected Resource(Doc doc) {
        this.doc = doc;
    }

    /** The resource as the REST API shows it. */
    public final Doc doc() {
        return doc;
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Resource resource && getClass() == resource.getClass() && doc.equals(resource.doc);
    }

    @Override
    public final int hashCode() {
        return doc.hashCode();
    }
}
