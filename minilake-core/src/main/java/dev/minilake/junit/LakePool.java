package dev.minilake.junit;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLake;
import dev.minilake.MiniLakeException;
import dev.minilake.testing.Snapshot;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The lakes that tests take turns with, since a reset is cheaper than a start. */
@SuppressWarnings("deprecation") // Before JUnit 5.13, a store closes only a CloseableResource.
final class LakePool implements AutoCloseable, ExtensionContext.Store.CloseableResource {
    private static final Snapshot FIXTURE = new Snapshot("junit-fixture");

    private final @Nullable Consumer<MiniLake> fixture;
    private final MiniLake.Builder builder;
    private final Deque<MiniLake> idle = new ConcurrentLinkedDeque<>();

    LakePool(MiniLake.Builder builder, @Nullable Consumer<MiniLake> fixture) {
        this.fixture = fixture;
        this.builder = builder;
    }

    /** A fresh lake, for one test alone until the lease is closed. */
    Lease lease() {
        MiniLake lake = idle.poll();
        return new Lease(lake == null ? start() : lake);
    }

    private MiniLake start() {
        MiniLake lake = builder.start();
        try {
            if (fixture != null) {
                fixture.accept(lake);
                // The first test, like the later ones, starts with a new session and an empty journal.
                lake.restore(lake.snapshots().take(FIXTURE.name()));
            }
            return lake;
        } catch (RuntimeException | Error e) {
            lake.close();
            throw e;
        }
    }

    @Override
    public void close() {
        for (MiniLake lake = idle.poll(); lake != null; lake = idle.poll()) {
            lake.close();
        }
    }

    /** One test's lake, and its server if it asked for one. */
    final class Lease implements AutoCloseable, ExtensionContext.Store.CloseableResource {
        private final MiniLake lake;
        private @Nullable AutoCloseable server;
        private boolean returned;

        private Lease(MiniLake lake) {
            this.lake = lake;
        }

        MiniLake lake() {
            return lake;
        }

        synchronized AutoCloseable server(ServerProvider provider) {
            if (server == null) {
                server = provider.start(lake);
            }
            return server;
        }

        @Override
        public synchronized void close() throws Exception {
            if (returned) {
                return;
            }
            returned = true;
            try {
                // A port of its own keeps a client that one test left running away from the next test's lake.
                if (server != null) {
                    server.close();
                }
            } finally {
                giveBack();
            }
        }

        private void giveBack() {
            try {
                if (fixture == null) {
                    lake.reset();
                } else {
                    lake.restore(FIXTURE);
                }
                lake.snapshots().list().stream()
                        .filter(other -> !other.equals(FIXTURE))
                        .forEach(lake.snapshots()::delete);
                idle.push(lake);
            } catch (MiniLakeException e) {
                lake.close();
                // INVALID_STATE means that the test closed the lake itself.
                if (e.errorCode() != ErrorCode.INVALID_STATE) {
                    throw e;
                }
            }
        }
    }
}
