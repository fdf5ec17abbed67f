package dev.minilake.servlet.internal.http;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Keeps web pages from driving the lake. A page on another site betrays itself by its {@code Origin}, and one that
 * points its own name at this machine (DNS rebinding) by its {@code Host}.
 */
public final class BrowserGuard {
    private static final String ANY = "*";
    // No page can rebind these: an IP address, a name without a dot, or one under localhost.
    private static final Pattern SAFE_HOST = Pattern.compile(
            "\\d{1,3}(\\.\\d{1,3}){3}|\\[?[0-9a-f]*:[0-9a-f:.]*(%\\w+)?]?|[^.]*|([a-z0-9.-]+\\.)?localhost\\.?");

    // The pattern takes these too, but slowly.
    private static final Set<String> USUAL_HOSTS = Set.of("127.0.0.1", "localhost");

    private final Set<String> origins;
    private final Set<String> hosts;

    /** Both lists are comma-separated. */
    public BrowserGuard(String origins, String hosts) {
        this.origins = entries(origins);
        this.hosts = entries(hosts);
    }

    /** Refuses a foreign request, and gives an allowed cross-origin one its headers. */
    public void admit(HttpServletRequest request, HttpServletResponse response) {
        String host = request.getServerName().toLowerCase(Locale.ROOT);
        if (!USUAL_HOSTS.contains(host) && !SAFE_HOST.matcher(host).matches() && !lists(hosts, host)) {
            throw refusal("Host", host, "MINILAKE_ALLOWED_HOSTS");
        }
        String origin = request.getHeader("Origin");
        if (origin == null || origin.equalsIgnoreCase(request.getScheme() + "://" + request.getHeader("Host"))) {
            return;
        }
        if (!lists(origins, origin.toLowerCase(Locale.ROOT))) {
            throw refusal("Origin", origin, "MINILAKE_CORS_ORIGINS");
        }
        response.setHeader("Access-Control-Allow-Origin", origin);
        response.setHeader("Access-Control-Expose-Headers", "*");
        response.addHeader("Vary", "Origin");
    }

    /** Answers an admitted request if it is a CORS preflight, and says whether it was. */
    public boolean answerPreflight(HttpServletRequest request, HttpServletResponse response) {
        if (!request.getMethod().equals("OPTIONS") || request.getHeader("Access-Control-Request-Method") == null) {
            return false;
        }
        response.setStatus(HttpServletResponse.SC_NO_CONTENT);
        response.setHeader("Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, PATCH, DELETE");
        response.setHeader("Access-Control-Allow-Private-Network", "true");
        response.setHeader("Access-Control-Max-Age", "600");
        String headers = request.getHeader("Access-Control-Request-Headers");
        if (headers != null) {
            response.setHeader("Access-Control-Allow-Headers", headers);
        }
        return true;
    }

    private static boolean lists(Set<String> allowed, String entry) {
        return allowed.contains(entry) || allowed.contains(ANY);
    }

    private static Set<String> entries(String list) {
        return Arrays.stream(list.split(",", -1))
                .map(entry -> entry.strip().toLowerCase(Locale.ROOT).replaceFirst("/$", ""))
                .filter(entry -> !entry.isEmpty())
                .collect(Collectors.toUnmodifiableSet());
    }

    private static MiniLakeException refusal(String header, String value, String variable) {
        return new MiniLakeException(
                ErrorCode.PERMISSION_DENIED,
                "The " + header + " '" + value + "' is not allowed. To allow it, list it in " + variable + ".");
    }
}
