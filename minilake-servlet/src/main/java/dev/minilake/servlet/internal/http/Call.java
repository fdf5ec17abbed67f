package dev.minilake.servlet.internal.http;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import dev.minilake.Page;
import dev.minilake.PageRequest;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The arguments of one request. */
public final class Call {
    private static final int MAX_BODY_BYTES = 32 << 20;
    private static final int MAX_QUERY_DEPTH = 8;

    private final HttpServletRequest request;
    private final Address address;
    private final List<String> template;
    private @Nullable Doc body;
    private @Nullable Doc arguments;
    private boolean tooLarge;

    public Call(HttpServletRequest request, Address address, List<String> template) {
        this.request = request;
        this.address = address;
        this.template = template;
    }

    /** The segment that the route calls {@code {name}}. */
    public String path(String name) {
        return address.path().get(template.indexOf("{" + name + "}"));
    }

    /** The segments that the route's last variable matched, as an absolute path. */
    public String rest() {
        List<String> path = address.path();
        return "/"
                + String.join("/", Routes.segments(String.join("/", path.subList(template.size() - 1, path.size()))));
    }

    /** Whether the route's path starts with these segments. */
    public boolean isUnder(String prefix) {
        return Collections.indexOfSubList(template, Routes.segments(prefix)) == 0;
    }

    public long pathNumber(String name) {
        return Doc.of(name, path(name)).number(name);
    }

    /** The JSON object that was sent, whatever its content type; no body is the empty object. */
    public Doc body() {
        if (body == null) {
            String text = hasBody(request) ? readBody() : "";
            body = text.isBlank() ? Doc.EMPTY : Doc.parse(text);
        }
        return body;
    }

    /** The query's parameters over the body's fields: clients send the arguments of a GET or DELETE either way. */
    public Doc arguments() {
        if (arguments == null) {
            arguments = body().merge(query());
        }
        return arguments;
    }

    /** The body, the query and the path's variables as one document. Dotted names nest; repeated ones are lists. */
    public Doc fields() {
        Doc fields = body();
        for (Map.Entry<String, List<String>> parameter :
                parameters(queryString()).entrySet()) {
            List<String> values = parameter.getValue();
            fields = nested(
                    fields,
                    List.of(parameter.getKey().split("\\.", MAX_QUERY_DEPTH)),
                    values.size() == 1 ? values.get(0) : values);
        }
        for (int i = 0; i < template.size(); i++) {
            String segment = template.get(i);
            if (segment.startsWith("{")) {
                fields = fields.with(
                        segment.substring(1, segment.length() - 1),
                        address.path().get(i));
            }
        }
        return fields;
    }

    private static Doc nested(Doc doc, List<String> path, Object value) {
        String name = path.get(0);
        return doc.with(
                name,
                path.size() == 1
                        ? value
                        : nested(doc.findDoc(name).orElse(Doc.EMPTY), path.subList(1, path.size()), value));
    }

    public Doc query() {
        return request.getQueryString() == null ? Doc.EMPTY : form(queryString());
    }

    private String queryString() {
        return Objects.requireNonNullElse(request.getQueryString(), "");
    }

    public static Doc form(String encoded) {
        Map<String, String> last = new LinkedHashMap<>();
        parameters(encoded).forEach((name, values) -> last.put(name, values.get(values.size() - 1)));
        return Doc.from(last);
    }

    private static Map<String, List<String>> parameters(String encoded) {
        Map<String, List<String>> parameters = new LinkedHashMap<>();
        for (String pair : encoded.split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0 && equals < pair.length() - 1) {
                parameters
                        .computeIfAbsent(Address.decode(pair.substring(0, equals)), name -> new ArrayList<>())
                        .add(Address.decode(pair.substring(equals + 1)));
            }
        }
        return parameters;
    }

    /** The body as it arrives. */
    public InputStream stream() {
        String encoding = request.getHeader("Content-Encoding");
        // The JDBC driver names gzip on its downloads, which have no body.
        if (encoding != null
                && !encoding.equalsIgnoreCase("identity")
                && !request.getMethod().equals("GET")) {
            throw new MiniLakeException(
                    ErrorCode.MALFORMED_REQUEST, "Send the body without Content-Encoding " + encoding + ".");
        }
        try {
            return request.getInputStream();
        } catch (IOException e) {
            throw new MiniLakeException(ErrorCode.MALFORMED_REQUEST, "The request body cannot be read.", e);
        }
    }

    /** Skips the rest of the body: a client that is still sending would not hear the answer. */
    public void drain() {
        if (tooLarge) {
            return;
        }
        try {
            request.getInputStream().transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            LoggerFactory.getLogger(Call.class).debug("The client left before its body ended", e);
        }
    }

    /**
     * Reads what an early refusal left of a body, or else says that the connection ends. A container would close it
     * without a word, and the client's next request on it would be lost.
     */
    public static void finish(HttpServletRequest request, HttpServletResponse response) {
        long declared = request.getContentLengthLong();
        if (declared <= 0 && request.getHeader("Transfer-Encoding") == null) {
            return;
        }
        try {
            ServletInputStream rest = request.getInputStream();
            if (rest.isFinished() || (declared <= MAX_BODY_BYTES && rest.skip(MAX_BODY_BYTES + 1L) <= MAX_BODY_BYTES)) {
                return;
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Call.class).debug("The client left before its body ended", e);
        }
        response.setHeader("Connection", "close");
    }

    public String text(String name) {
        return arguments().text(name);
    }

    public long number(String name) {
        return arguments().number(name);
    }

    public boolean flag(String name) {
        return arguments().findFlag(name).orElse(false);
    }

    /** The page that is asked for, by a service that calls its size {@code sizeName}. */
    public PageRequest page(String sizeName) {
        return page(sizeName, PageSize.UNSTATED);
    }

    public PageRequest page(String sizeName, PageSize size) {
        return PageRequest.of(
                size.of(sizeName, arguments().findNumber(sizeName).orElse(0L)),
                arguments().findText("page_token").orElse(null));
    }

    public HttpServletRequest request() {
        return request;
    }

    /** The path of the servlet's root: empty, or such as {@code /app/lake}. */
    public String mountPoint() {
        return address.mountPoint();
    }

    /** The URL of the servlet's root, as the caller knows it. */
    public String baseUrl() {
        return request.getScheme() + "://" + request.getServerName() + ":" + request.getServerPort() + mountPoint();
    }

    /** The answer of a listing: its items under {@code key}, and the token of the next page. */
    public static Doc listing(String key, Page<Doc> page) {
        return Doc.of(key, page.items())
                .withOptional("next_page_token", page.nextPageToken().orElse(null));
    }

    /** The whole body. Memory is taken as bytes arrive, whatever length was declared. */
    public byte[] bytes() {
        long declared = request.getContentLengthLong();
        requireWithinLimit(declared);
        try {
            byte[] bytes = stream().readNBytes(declared < 0 ? MAX_BODY_BYTES + 1 : (int) declared);
            requireWithinLimit(bytes.length);
            return bytes;
        } catch (IOException e) {
            throw new MiniLakeException(ErrorCode.MALFORMED_REQUEST, "The request body ended early.", e);
        }
    }

    private String readBody() {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes()))
                    .toString();
        } catch (CharacterCodingException e) {
            throw new MiniLakeException(ErrorCode.MALFORMED_REQUEST, "The request body is not UTF-8.", e);
        }
    }

    private void requireWithinLimit(long size) {
        if (size > MAX_BODY_BYTES) {
            tooLarge = true;
            throw new MiniLakeException(
                    ErrorCode.BAD_REQUEST,
                    "The request body is larger than the limit of " + (MAX_BODY_BYTES >> 20) + " MiB.");
        }
    }

    /** Most GETs have none, which HTTP/1 says in the headers. */
    private static boolean hasBody(HttpServletRequest request) {
        return !request.getMethod().equals("GET")
                || request.getContentLengthLong() > 0
                || request.getHeader("Transfer-Encoding") != null
                || !request.getProtocol().startsWith("HTTP/1");
    }
}
