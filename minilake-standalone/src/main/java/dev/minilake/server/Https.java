package dev.minilake.server;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.LoggerFactory;

/** A server's HTTPS port and its certificate. {@code temporary} says that the files go when the server stops. */
record Https(int port, Certificates certificates, boolean temporary) {
    /** A durable lake keeps its certificate, so that clients need to trust it only once. */
    static Https selfSigned(int port, List<String> names, Optional<Path> dataDirectory) {
        try {
            Path folder = dataDirectory.isPresent()
                    ? dataDirectory.get().resolve("certs")
                    : Files.createTempDirectory("minilake-certs");
            return new Https(port, Certificates.selfSigned(folder.toAbsolutePath(), names), dataDirectory.isEmpty());
        } catch (IOException e) {
            throw new MiniLakeException(ErrorCode.IO_ERROR, "Cannot make a folder for the certificate: " + e, e);
        }
    }

    void release() {
        try {
            if (temporary) {
                Files.deleteIfExists(certificates.keyFile());
                Files.deleteIfExists(certificates.chainFile());
                Files.deleteIfExists(certificates.chainFile().getParent());
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(Https.class).warn("The temporary certificate was not deleted", e);
        }
    }
}
