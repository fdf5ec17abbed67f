package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import dev.minilake.junit.WithMiniLake;
import java.net.URI;
import org.junit.jupiter.api.RepeatedTest;

@WithMiniLake
class InjectedServerTest {
    @RepeatedTest(2)
    void theServerServesTheTestsOwnCleanLake(MiniLake lake, MiniLakeServer server, URI url) throws Exception {
        new Http(url.toString()).post("/api/2.1/unity-catalog/catalogs", Doc.of("name", "sales"));

        assertThat(lake.catalogs().exists("sales")).isTrue();
        assertThat(url).hasToString(server.url());
    }
}
