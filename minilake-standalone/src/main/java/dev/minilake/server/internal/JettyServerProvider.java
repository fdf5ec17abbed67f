package dev.minilake.server.internal;

import dev.minilake.MiniLake;
import dev.minilake.junit.ServerProvider;
import dev.minilake.server.MiniLakeServer;
import java.net.URI;

/** Lets the JUnit extension give a test a server. */
public final class JettyServerProvider implements ServerProvider {
    @Override
    public Class<MiniLakeServer> serverType() {
        return MiniLakeServer.class;
    }

    @Override
    public MiniLakeServer start(MiniLake lake) {
        return MiniLakeServer.start(lake);
    }

    @Override
    public URI url(AutoCloseable server) {
        return URI.create(((MiniLakeServer) server).url());
    }
}
