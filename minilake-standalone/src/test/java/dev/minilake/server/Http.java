package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.Doc;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;

/** A bare HTTP client, for what the SDKs hide or cannot send. */
public record Http(String base) {
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    public HttpResponse<String> send(String verb, String path, String body, String... headers) throws Exception {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).method(verb, HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    public Doc get(String path) throws Exception {
        return succeeded(send("GET", path, ""));
    }

    public Doc post(String path, Doc body) throws Exception {
        return succeeded(send("POST", path, body.toJson()));
    }

    /** Runs a statement on the first warehouse. */
    public Doc sql(String statement, Object... options) throws Exception {
        String warehouse =
                get("/api/2.0/sql/warehouses").docs("warehouses").get(0).text("id");
        Doc reply = post(
                "/api/2.0/sql/statements",
                Doc.of(options).with("statement", statement).with("warehouse_id", warehouse));
        assertThat(reply.text("status", "state"))
                .as(reply.doc("status").toJson())
                .isEqualTo("SUCCEEDED");
        return reply;
    }

    /** Sends a request line and headers as they are, and returns the whole answer. */
    public String raw(String... lines) throws IOException {
        URI uri = URI.create(base);
        try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
            String request = String.join("\r\n", lines) + "\r\nConnection: close\r\n\r\n";
            socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static Doc succeeded(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Doc.parse(response.body());
    }
}
