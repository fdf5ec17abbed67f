package dev.minilake.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.minilake.Doc;
import dev.minilake.MiniLake;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
    private static Doc metadata(MiniLakeServer server) throws Exception {
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        try (InputStream pem = Files.newInputStream(server.certificateFile().orElseThrow())) {
            trusted.setCertificateEntry(
                    "lake", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        URI uri = URI.create(server.httpsUrl().orElseThrow() + "/.well-known/databricks-config");
        return Doc.parse(HttpClient.newBuilder()
                .sslContext(context)
                .build()
                .send(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString())
                .body());
    }

    @Test
    void aTemporaryCertificateServesBothSchemesAndIsDeleted() throws Exception {
        Path file;
        try (MiniLakeServer server = MiniLakeServer.builder().httpsPort(0).start()) {
            assertThat(metadata(server).text("oidc_endpoint"))
                    .isEqualTo(server.httpsUrl().orElseThrow() + "/oidc");
            assertThat(new Http(server.url()).get("/health").text("status")).isEqualTo("ok");
            file = server.certificateFile().orElseThrow();
        }
        assertThat(file.getParent()).doesNotExist();
    }

    @Test
    void aDurableLakeKeepsItsCertificate(@TempDir Path folder) throws Exception {
        Set<String> seen = new HashSet<>();
        for (int start = 0; start < 2; start++) {
            try (MiniLake lake = MiniLake.builder().dataDirectory(folder).start();
                    MiniLakeServer server =
                            MiniLakeServer.builder().lake(lake).httpsPort(0).start()) {
                lake.reset();
                seen.add(Files.readString(server.certificateFile().orElseThrow()));
            }
        }
        assertThat(seen).hasSize(1);
    }

    @Test
    void givenFilesAreReadAsWindowsSavesThemAndMustMatch(@TempDir Path folder) throws Exception {
        Certificates one = Certificates.selfSigned(folder.resolve("one"), List.of("127.0.0.1"));
        Certificates other = Certificates.selfSigned(folder.resolve("other"), List.of("127.0.0.1"));
        Files.writeString(
                one.keyFile(), "\uFEFF" + Files.readString(one.keyFile()).replace("\n", "\r\n"));
        try (MiniLakeServer server = MiniLakeServer.builder()
                .httpsPort(0)
                .certificate(one.chainFile(), one.keyFile())
                .start()) {
            assertThat(metadata(server).text("workspace_id")).isNotEmpty();
        }
        assertThat(one.keyFile()).exists();
        assertThatThrownBy(() -> MiniLakeServer.builder()
                        .httpsPort(0)
                        .certificate(one.chainFile(), other.keyFile())
                        .start())
                .hasMessageContaining("the key is not the certificate's");
    }
}
