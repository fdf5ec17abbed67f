package dev.minilake.server;

import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.Queue;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.ConnectionMetaData;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.Invocable;
import org.eclipse.jetty.util.thread.Scheduler;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A socket whose thread, having answered a plain HTTP/1 request, waits a moment for the next. Tests make one call after
 * another, and passing each from Jetty's selector to a worker and back takes about as long as a small answer.
 */
final class LingeringEndPoint extends SocketChannelEndPoint {
    private static final int LINGER_MILLIS = 5;

    // On a thread that serves this socket: what the connection wants run when the next request comes.
    private final ThreadLocal<Queue<Callback>> waiting = new ThreadLocal<>();

    LingeringEndPoint(SocketChannel channel, ManagedSelector selector, SelectionKey key, Scheduler scheduler) {
        super(channel, selector, key, scheduler);
    }

    @Override
    public @Nullable Runnable onSelected() {
        Runnable task = super.onSelected();
        boolean mayWait = task != null && Invocable.getInvocationType(task) == Invocable.InvocationType.BLOCKING;
        return mayWait && speaksPlainHttp1() ? () -> serve(task) : task;
    }

    /** Jetty asks for the next request with this method, and for the rest of a body with another. */
    @Override
    public void fillInterested(Callback reader) {
        Queue<Callback> own = waiting.get();
        if (own != null && speaksPlainHttp1()) {
            own.add(reader);
        } else {
            super.fillInterested(reader);
        }
    }

    private boolean speaksPlainHttp1() {
        return getConnection() instanceof ConnectionMetaData http && http.getHttpVersion() != HttpVersion.HTTP_2;
    }

    private void serve(Runnable first) {
        Queue<Callback> own = new ArrayDeque<>(1);
        waiting.set(own);
        try {
            first.run();
            if (!own.isEmpty()) {
                linger(own);
            }
        } finally {
            waiting.remove();
            own.forEach(super::fillInterested);
        }
    }

    private void linger(Queue<Callback> own) {
        try (Selector selector = Selector.open()) {
            getChannel().register(selector, SelectionKey.OP_READ);
            while (!own.isEmpty() && selector.select(ready -> {}, LINGER_MILLIS) > 0) {
                own.remove().succeeded();
            }
        } catch (IOException | CancelledKeyException e) {
            LoggerFactory.getLogger(LingeringEndPoint.class).debug("Jetty's selector takes the socket back", e);
        }
    }
}
