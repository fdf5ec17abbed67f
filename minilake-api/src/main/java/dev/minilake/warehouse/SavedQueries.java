package dev.minilake.warehouse;

import dev.minilake.Doc;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import java.util.List;

/** The saved queries of a lake. */
public interface SavedQueries {
    /** Saves statements, separated by semicolons, and attaches them to the oldest warehouse. */
    SavedQuery create(String name, String text);

    /** Saves the {@code query} object of the REST call. Unknown fields are kept. */
    SavedQuery create(Doc query);

    /** The query, even if it is in the trash; fails if it does not exist. */
    SavedQuery get(String id);

    /** The queries that are not in the trash. */
    List<SavedQuery> list();

    /** A page of {@link #list()}. */
    Page<SavedQuery> list(PageRequest page);

    /** Changes the given fields; a null removes one. A new {@code owner_user_name} needs {@code CAN_MANAGE}. */
    SavedQuery update(String id, Doc changes);

    /** Moves the query to the trash, where jobs can no longer run it. */
    void delete(String id);
}
