package dev.minilake.catalog;

import dev.minilake.Doc;
import java.util.Optional;

/**
 * What can be done to each kind of object in Unity Catalog. A full name is {@code catalog}, {@code catalog.schema} or
 * {@code catalog.schema.name}, without quotes and in any case. Changes made here show in SQL at once, and the reverse.
 *
 * @param <T> the kind of object
 */
public interface Securables<T extends Securable> {
    /** Creates an object from the body of the REST call. Unknown fields are kept. */
    T create(Doc request);

    /** The object; fails if it does not exist. */
    T get(String fullName);

    /** The object, if it exists. */
    Optional<T> find(String fullName);

    /** Whether the object exists. */
    default boolean exists(String fullName) {
        return find(fullName).isPresent();
    }

    /** Changes the given fields, such as {@code comment}, {@code owner} or {@code new_name}. */
    T update(String fullName, Doc changes);

    /** Gives the object another name within its parent. */
    default T rename(String fullName, String newName) {
        return update(fullName, Doc.of("new_name", newName));
    }

    /** Deletes the object; fails if it does not exist, or is a catalog or schema that is not empty. */
    void delete(String fullName);
}
