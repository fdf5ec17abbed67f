package dev.minilake.server;

import dev.minilake.MiniLakeException;
import jakarta.servlet.GenericServlet;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Keeps a servlet's refusal of its settings from Jetty, which would log it with a stack trace. */
final class CheckedServlet extends GenericServlet {
    private static final long serialVersionUID = 1L;

    private final transient Servlet servlet;
    private volatile @Nullable MiniLakeException refusal;

    CheckedServlet(Servlet servlet) {
        this.servlet = servlet;
    }

    @Override
    public void init() throws ServletException {
        try {
            servlet.init(getServletConfig());
        } catch (MiniLakeException e) {
            refusal = e;
        }
    }

    /** Throws the refusal, if there was one. */
    void requireInitialized() {
        MiniLakeException failure = refusal;
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public void service(ServletRequest request, ServletResponse response) throws ServletException, IOException {
        servlet.service(request, response);
    }

    @Override
    public void destroy() {
        servlet.destroy();
    }
}
