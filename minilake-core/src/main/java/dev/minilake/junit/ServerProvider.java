package dev.minilake.junit;

import dev.minilake.MiniLake;
import java.net.URI;

/** How {@link MiniLakeExtension} finds minilake-standalone through {@link java.util.ServiceLoader}. Not for users. */
public interface ServerProvider {
    /** The class of the servers that this starts. */
    Class<? extends AutoCloseable> serverType();

    /** Serves {@code lake} on a free loopback port. Closing the server leaves the lake open. */
    AutoCloseable start(MiniLake lake);

    /** The workspace URL of a server that this started. */
    URI url(AutoCloseable server);
}
