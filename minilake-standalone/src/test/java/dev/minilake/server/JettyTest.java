package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.MiniLakeException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class JettyTest extends ServletContract {
    @AutoClose
    private static final MiniLakeServer SERVER =
            MiniLakeServer.builder().corsOrigins(ALLOWED_ORIGIN).start();

    @Override
    String host() {
        return SERVER.url();
    }

    @Test
    void aPathThatJettyRejectsGetsAJsonError() throws Exception {
        assertThat(new Http(host()).raw("GET /api/%zz HTTP/1.1", "Host: localhost"))
                .startsWith("HTTP/1.1 400")
                .contains("\"error_code\":\"MALFORMED_REQUEST\"");
    }

    @Test
    void oneConnectionServesRequestsHoweverTheyAreSpacedOrSplit() throws Exception {
        String request =
                "POST /api/2.0/sql/warehouses/none/start HTTP/1.1\r\nHost: localhost\r\nContent-Length: 2\r\n\r\n{}";
        String all = request.repeat(59) + request.replace("Host:", "Connection: close\r\nHost:");
        byte[] bytes = all.getBytes(StandardCharsets.UTF_8);
        Random random = new Random(1);
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), SERVER.port())) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(30_000);
            for (int sent = 0; sent < bytes.length; ) {
                int length = List.of(request.length() - sent % request.length(), request.length() - 1, 250, 7)
                        .get(random.nextInt(4));
                socket.getOutputStream().write(bytes, sent, Math.min(length, bytes.length - sent));
                sent += length;
                Thread.sleep(random.nextInt(9));
            }
            String answers = new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(answers.split("HTTP/1.1 404", -1)).hasSize(61);
        }
    }

    @Test
    void aPortInUseIsNamed() {
        assertThatThrownBy(() -> MiniLakeServer.builder()
                        .lake(SERVER.lake())
                        .port(SERVER.port())
                        .start())
                .isInstanceOf(MiniLakeException.class)
                .hasMessageContaining("port " + SERVER.port());
    }
}
