package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.Doc;
import dev.minilake.MiniLakeException;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;

class ServicesTest {
    @Test
    void onlyTheNamedServicesAnswer() throws Exception {
        try (MiniLakeServer server =
                MiniLakeServer.builder().services("clusters", " jobs").start()) {
            Http http = new Http(server.url());

            assertThat(http.get("/_minilake/services").doc("services").keys()).containsExactly("clusters", "jobs");
            assertThat(http.get("/api/2.0/clusters/list").docs("clusters")).isEmpty();
            assertThat(http.get("/.well-known/databricks-config").has("workspace_id"))
                    .isTrue();
            HttpResponse<String> refused = http.send("GET", "/api/2.1/unity-catalog/catalogs", "");
            assertThat(refused.statusCode()).isEqualTo(501);
            assertThat(refused.body()).contains("unity_catalog", "MINILAKE_SERVICES");
        }
    }

    @Test
    void anUnknownServiceIsNamed() {
        assertThatThrownBy(() -> MiniLakeServer.builder().services("job").start())
                .isInstanceOf(MiniLakeException.class)
                .hasMessageContaining("no service 'job'")
                .hasMessageNotContaining("Cannot listen");
    }

    @Test
    void noRouteFailsInsideOnARequestWithoutArguments() throws Exception {
        try (MiniLakeServer server = MiniLakeServer.builder().services().start()) {
            Http http = new Http(server.url());
            for (Doc route : http.get("/_minilake/routes").docs("routes")) {
                String path = route.texts("paths").get(0).replaceAll("\\{[^}]*}", "9");
                HttpResponse<String> answer = http.send(route.text("method"), path, "");

                assertThat(answer.statusCode())
                        .as("%s: %s", route, answer.body())
                        .isNotEqualTo(500);
            }
        }
    }
}
