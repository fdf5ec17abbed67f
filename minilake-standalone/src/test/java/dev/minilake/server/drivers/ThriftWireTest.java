package dev.minilake.server.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.server.MiniLakeServer;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Messages that no driver sends. */
class ThriftWireTest {
    private static final int STRING = 11;
    private static final int STRUCT = 12;
    private static final int MAP = 13;
    private static final int LIST = 15;

    @AutoClose
    private static final MiniLakeServer SERVER = MiniLakeServer.start();

    private static final String PATH =
            "/sql/1.0/warehouses/" + SERVER.lake().warehouses().list().get(0).id();
    private static final HttpClient CLIENT = HttpClient.newHttpClient();

    @Test
    void everyTruncationIsRefused() throws Exception {
        byte[] whole = openSession();
        assertThat(post(whole).statusCode()).isEqualTo(200);

        for (int length = 0; length < whole.length; length++) {
            HttpResponse<String> answer = post(Arrays.copyOf(whole, length));
            assertThat(answer.statusCode()).isEqualTo(400);
            assertThat(answer.body()).contains("MALFORMED_REQUEST");
        }
    }

    @Test
    void damageNeverFailsTheServer() throws Exception {
        Random random = new Random(7);
        for (int i = 0; i < 300; i++) {
            byte[] message = openSession();
            message[random.nextInt(message.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt(17) : random.nextInt());

            assertThat(post(message).statusCode())
                    .as(HexFormat.of().formatHex(message))
                    .isIn(200, 400);
        }
    }

    @Test
    void lengthsAreNotTrusted() throws Exception {
        ByteBuffer deep = call("OpenSession");
        IntStream.range(0, 1000).forEach(level -> field(deep, STRUCT, 1));

        for (ByteBuffer message : List.of(
                field(call("OpenSession"), STRING, 1).putInt(Integer.MAX_VALUE),
                field(call("OpenSession"), STRING, 1).putInt(-1),
                field(call("OpenSession"), LIST, 1).put((byte) STRUCT).putInt(Integer.MAX_VALUE),
                ByteBuffer.allocate(8).putInt(0x80010001).putInt(Integer.MAX_VALUE),
                deep)) {
            assertThat(post(bytes(message)).body()).contains("not a whole Thrift message");
        }
    }

    @Test
    void anOversizedMessageIsRefusedBeforeItArrives() throws Exception {
        try (Socket socket = new Socket("127.0.0.1", SERVER.port())) {
            socket.setSoTimeout(10_000);
            String head = "POST " + PATH + " HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 2000000000\r\n\r\nx";
            socket.getOutputStream().write(head.getBytes(StandardCharsets.UTF_8));

            assertThat(new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8))
                    .isEqualTo("HTTP/1.1 400");
        }
    }

    @Test
    void unknownCallsAndHandlesAreNamed() throws Exception {
        assertThat(post(bytes(call("GetDelegationToken").put((byte) 0))).body())
                .contains("does not implement GetDelegationToken");
        assertThat(post(bytes(call("FetchResults").put((byte) 0))).body()).contains("The handle is not one");
    }

    private static byte[] openSession() {
        ByteBuffer message = field(field(call("OpenSession"), STRUCT, 1), MAP, 4);
        text(text(message.put((byte) STRING).put((byte) STRING).putInt(1), "timezone"), "UTC");
        return bytes(
                text(field(field(message, STRUCT, 0x504), STRING, 1), "main").put(new byte[3]));
    }

    private static ByteBuffer call(String method) {
        return text(ByteBuffer.allocate(4096).putInt(0x80010001), method).putInt(1);
    }

    private static ByteBuffer field(ByteBuffer message, int type, int id) {
        return message.put((byte) type).putShort((short) id);
    }

    private static ByteBuffer text(ByteBuffer message, String text) {
        return message.putInt(text.length()).put(text.getBytes(StandardCharsets.UTF_8));
    }

    private static byte[] bytes(ByteBuffer message) {
        return Arrays.copyOf(message.array(), message.position());
    }

    private static HttpResponse<String> post(byte[] body) throws Exception {
        return CLIENT.send(
                HttpRequest.newBuilder(URI.create(SERVER.url() + PATH))
                        .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
