package dev.minilake.servlet.internal.http;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.MappingMatch;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Where a request was sent. The path is split before it is decoded, so that a name may hold any character.
 *
 * @param mountPoint the context path and the servlet's own prefix, as they were sent
 * @param path the decoded segments below the mount point
 */
public record Address(String mountPoint, List<String> path) {
    // A mapping to one of the API's own paths selects routes, and is no prefix.
    private static final Pattern OWN_PATHS =
            Pattern.compile("/api(/\\d\\.\\d(/.*)?)?|/\\.well-known|/_minilake|/dbfs|/ui|/sql/1\\.0(/.*)?");

    public static Address of(HttpServletRequest request) {
        boolean hasPrefix = !request.getServletPath().isEmpty()
                && request.getHttpServletMapping().getMappingMatch() == MappingMatch.PATH
                && !OWN_PATHS.matcher(request.getServletPath()).matches();
        String mount = request.getContextPath() + (hasPrefix ? request.getServletPath() : "");
        List<String> segments = Routes.segments(request.getRequestURI());
        int depth = mount.isEmpty() ? 0 : Math.min(Routes.segments(mount).size(), segments.size());
        List<String> below = segments.subList(depth, segments.size());
        // A returned path starts with the mount point. A client that appends it to its host sends that twice.
        if (below.size() > depth
                && below.get(depth).equals("api")
                && below.subList(0, depth).equals(segments.subList(0, depth))) {
            below = below.subList(depth, below.size());
        }
        List<String> path = new ArrayList<>();
        for (String segment : below) {
            path.add(segment.indexOf('%') < 0 ? segment : decode(segment.replace("+", "%2B")));
        }
        return new Address(depth == 0 ? "" : "/" + String.join("/", segments.subList(0, depth)), path);
    }

    static String decode(String encoded) {
        try {
            return URLDecoder.decode(encoded, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            throw new MiniLakeException(ErrorCode.MALFORMED_REQUEST, "Bad percent-encoding in '" + encoded + "'.", e);
        }
    }
}
