package dev.minilake.testing;

import dev.minilake.Doc;
import java.util.List;

/** The last 5,000 requests and statements, oldest first, without secrets and tokens. A reset empties it. */
public interface Journal {
    /** Requests and statements, in the order in which they ended. */
    List<JournalEntry> entries();

    /** The HTTP requests, those that got 501 included. */
    List<JournalEntry> requests();

    /** The SQL statements, from any client. */
    List<JournalEntry> statements();

    /** Forgets all entries. */
    void clear();

    /** For what serves HTTP: adds a request, given by its {@code method}, {@code path}, {@code status} and the like. */
    void addRequest(Doc request);
}
