package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.MiniLakeException;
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
    void aPortInUseIsNamed() {
        assertThatThrownBy(() -> MiniLakeServer.builder()
                        .lake(SERVER.lake())
                        .port(SERVER.port())
                        .start())
                .isInstanceOf(MiniLakeException.class)
                .hasMessageContaining("port " + SERVER.port());
    }
}
