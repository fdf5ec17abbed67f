package dev.minilake.servlet.internal.http;

import dev.minilake.Doc;
import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** The answer to a call. */
public interface Reply {
    void send(HttpServletResponse response) throws IOException;

    static Reply json(Doc doc) {
        return bytes("application/json", doc.toJson().getBytes(StandardCharsets.UTF_8));
    }

    /** An object whose last value, at any depth, is an empty array, with the JSON of another in its place. */
    static Reply jsonAround(Doc envelope, byte[] array) {
        String json = envelope.toJson();
        int place = json.lastIndexOf("[]");
        byte[] before = json.substring(0, place).getBytes(StandardCharsets.UTF_8);
        byte[] after = json.substring(place + 2).getBytes(StandardCharsets.UTF_8);
        return bytes(
                "application/json",
                ByteBuffer.allocate(before.length + array.length + after.length)
                        .put(before)
                        .put(array)
                        .put(after)
                        .array());
    }

    static Reply json(int status, Doc doc) {
        return response -> {
            response.setStatus(status);
            json(doc).send(response);
        };
    }

    static Reply bytes(String contentType, byte[] body) {
        return response -> {
            response.setContentType(contentType);
            response.setContentLength(body.length);
            response.getOutputStream().write(body);
        };
    }

    /** Sends a stream as bytes that no browser will render, and closes it. */
    static Reply download(InputStream content) {
        return response -> {
            try (InputStream in = content) {
                response.setContentType("application/octet-stream");
                in.transferTo(response.getOutputStream());
            }
        };
    }

    static Reply error(int status, ErrorCode code, String message) {
        return response -> {
            response.setStatus(status);
            if (status == 429 || status == 501 || status == 503) {
                // SDKs retry these, the Java SDK even a 501. This spares a test their seconds of sleep.
                response.setHeader("Retry-After", "0");
            }
            json(Doc.of("error_code", code, "message", message)).send(response);
        };
    }

    /** An error with the status that makes each SDK throw the matching exception. */
    static Reply error(MiniLakeException e) {
        return error(status(e.errorCode()), e.errorCode(), e.getMessage());
    }

    static int status(ErrorCode code) {
        return switch (code) {
            case UNAUTHENTICATED -> 401;
            case PERMISSION_DENIED -> 403;
            case CANCELLED -> 499;
            case RESOURCE_EXHAUSTED -> 429;
            case INTERNAL_ERROR -> 500;
            case NOT_IMPLEMENTED -> 501;
            case TEMPORARILY_UNAVAILABLE -> 503;
            case DEADLINE_EXCEEDED -> 504;
            default -> statusByName(code.name());
        };
    }

    private static int statusByName(String code) {
        if (code.endsWith("NOT_FOUND") || code.endsWith("DOES_NOT_EXIST")) {
            return 404;
        }
        return code.endsWith("ALREADY_EXISTS") || code.equals("ABORTED") ? 409 : 400;
    }
}
