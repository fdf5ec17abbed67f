package dev.minilake.server;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.jobs.JobExecution;
import jakarta.servlet.Servlet;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.alpn.server.ALPNServerConnectionFactory;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.MetaData;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.http2.server.AbstractHTTP2ServerConnectionFactory;
import org.eclipse.jetty.http2.server.HTTP2CServerConnectionFactory;
import org.eclipse.jetty.http2.server.HTTP2ServerConnectionFactory;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.io.ManagedSelector;
import org.eclipse.jetty.io.RateControl;
import org.eclipse.jetty.io.SocketChannelEndPoint;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.Connector;
import org.eclipse.jetty.server.CustomRequestLog;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** An embedded Jetty, in which one servlet has every path that no other has. */
final class JettyHost {
    private static final int MAX_THREADS = 400;
    private static final int IDLE_MILLIS = 300_000;
    private static final int SILENT_CALL_MILLIS = 3_600_000;
    private static final int STOP_MILLIS = 1_000;

    private final Server server;
    private final InetAddress address;
    private final int port;

    private JettyHost(Server server, InetAddress address, int port) {
        this.server = server;
        this.address = address;
        this.port = port;
    }

    static JettyHost start(
            Servlet servlet,
            Map<String, String> initParameters,
            Map<String, Servlet> othersByPath,
            InetAddress address,
            int port,
            @Nullable Https https,
            boolean logRequests) {
        QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 2);
        threads.setName("minilake-http");
        threads.setStopTimeout(STOP_MILLIS);
        Server server = new Server(threads);
        server.setErrorHandler(JettyHost::answerRejected);

        HttpConfiguration plain = http();
        listen(server, address, port, new HttpConnectionFactory(plain), patient(new PriorKnowledge(plain)));
        if (https != null) {
            SslContextFactory.Server tls = new SslContextFactory.Server();
            tls.setSslContext(https.certificates().context());
            HttpConfiguration secure = http();
            // Whether the name fits the certificate is for the client to say.
            secure.addCustomizer(new SecureRequestCustomizer(false));
            // Only a client that offers nothing else, as gRPC's do, gets HTTP/2.
            ALPNServerConnectionFactory alpn = new ALPNServerConnectionFactory("http/1.1", "h2");
            alpn.setDefaultProtocol("http/1.1");
            listen(
                    server,
                    address,
                    https.port(),
                    new SslConnectionFactory(tls, alpn.getProtocol()),
                    alpn,
                    new HttpConnectionFactory(secure),
                    patient(new HTTP2ServerConnectionFactory(secure)));
        }

        CheckedServlet checked = new CheckedServlet(servlet);
        ServletHolder holder = new ServletHolder(checked);
        holder.setInitParameters(initParameters);
        holder.setInitOrder(0);
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(holder, "/*");
        othersByPath.forEach((path, other) -> context.addServlet(new ServletHolder(other), path));
        context.getServletHandler().setDecodeAmbiguousURIs(true);
        server.setHandler(context);
        if (logRequests) {
            // Without the query, which may hold a token.
            server.setRequestLog(new CustomRequestLog(LoggerFactory.getLogger("minilake")::info, "%m %U %s %{ms}T ms"));
        }
        try {
            server.start();
            checked.requireInitialized();
            return new JettyHost(server, address, portOf(server, 0));
        } catch (MiniLakeException refused) {
            stop(server);
            throw refused;
        } catch (Exception e) {
            stop(server);
            String cause = Objects.requireNonNullElse(e.getCause(), e).getMessage();
            throw new MiniLakeException(
                    ErrorCode.INVALID_STATE,
                    "Cannot listen on " + address.getHostAddress() + " port " + port
                            + (https == null ? "" : " or " + https.port()) + ": " + cause + ".",
                    e);
        }
    }

    private static void listen(Server server, InetAddress address, int port, ConnectionFactory... protocols) {
        ServerConnector connector = new ServerConnector(server, 1, 1, protocols) {
            @Override
            protected SocketChannelEndPoint newEndPoint(
                    SocketChannel channel, ManagedSelector selector, SelectionKey key) {
                SocketChannelEndPoint socket = new LingeringEndPoint(channel, selector, key, getScheduler());
                socket.setIdleTimeout(getIdleTimeout());
                return socket;
            }
        };
        connector.setHost(address.getHostAddress());
        connector.setPort(port);
        connector.setIdleTimeout(IDLE_MILLIS);
        server.addConnector(connector);
    }

    /** A DataFrame's query may be silent for long, and its client may pause between batches. */
    private static ConnectionFactory patient(AbstractHTTP2ServerConnectionFactory http2) {
        http2.setStreamIdleTimeout(SILENT_CALL_MILLIS);
        // Clients ping and cancel as often as their tests are quick.
        http2.setRateControlFactory(new RateControl.Factory() {});
        return http2;
    }

    private static int portOf(Server server, int connector) {
        return ((ServerConnector) server.getConnectors()[connector]).getLocalPort();
    }

    int port() {
        return port;
    }

    String url() {
        return "http://" + host() + ":" + port;
    }

    String httpsUrl() {
        return "https://" + host() + ":" + portOf(server, 1);
    }

    private String host() {
        String host = address.isAnyLocalAddress() ? "127.0.0.1" : address.getHostAddress();
        return host.contains(":") ? "[" + host + "]" : host;
    }

    /** Where a task reaches this server. In a container of its own, it cannot use the loopback address. */
    String reachableUrl(JobExecution tasks) {
        if (!address.isAnyLocalAddress()
                || (tasks.dockerNetwork().equals("host") && tasks.sparkMaster().isEmpty())) {
            return url();
        }
        try {
            return "http://" + InetAddress.getLocalHost().getHostAddress() + ":" + port;
        } catch (UnknownHostException e) {
            return url();
        }
    }

    /**
     * Cleartext HTTP/2 for clients that begin with it, as gRPC's do. One that only offers to upgrade keeps HTTP/1.1.
     */
    private static final class PriorKnowledge extends HTTP2CServerConnectionFactory {
        PriorKnowledge(HttpConfiguration http) {
            super(http);
        }

        @Override
        public @Nullable Connection upgradeConnection(
                Connector connector, EndPoint endPoint, MetaData.Request request, HttpFields.Mutable response101) {
            return "PRI".equals(request.getMethod())
                    ? super.upgradeConnection(connector, endPoint, request, response101)
                    : null;
        }
    }

    void stop() {
        stop(server);
    }

    private static void stop(Server server) {
        try {
            server.stop();
        } catch (Exception e) {
            throw new MiniLakeException(ErrorCode.INTERNAL_ERROR, "The server did not stop: " + e, e);
        }
    }

    private static HttpConfiguration http() {
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        // Names in paths hold any character. The servlet splits the raw path itself and maps none of it to files.
        http.setUriCompliance(UriCompliance.DEFAULT.with(
                "names",
                UriCompliance.Violation.AMBIGUOUS_EMPTY_SEGMENT,
                UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
                UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
                UriCompliance.Violation.ILLEGAL_PATH_CHARACTERS,
                UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS));
        return http;
    }

    /** Gives a request that never reached the servlet the same form of error as one that did. */
    private static boolean answerRejected(Request request, Response response, Callback callback) {
        ErrorCode code = response.getStatus() >= 500 ? ErrorCode.INTERNAL_ERROR : ErrorCode.MALFORMED_REQUEST;
        String message = String.valueOf(request.getAttribute(ErrorHandler.ERROR_MESSAGE));
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
        // Jetty closes the connection next, and a client that is not told would lose its next request on it.
        response.getHeaders().put(HttpHeader.CONNECTION, "close");
        Content.Sink.write(
                response,
                true,
                Doc.of("error_code", code.name(), "message", message).toJson(),
                callback);
        return true;
    }
}
