package dev.minilake.internal.sql.session;

import org.jspecify.annotations.Nullable;

/** The way into SQL for every protocol. A session is cheap, and holds nothing between statements but its state. */
public interface Sessions {
    /** Opens a session. Null means {@code main} or {@code default}; neither name has to exist yet. */
    Session open(@Nullable String catalog, @Nullable String schema);
}
