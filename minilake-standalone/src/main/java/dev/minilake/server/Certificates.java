package dev.minilake.server;

import dev.minilake.ErrorCode;
import dev.minilake.MiniLakeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A server's certificate chain and private key, as PEM files. */
record Certificates(Path chainFile, Path keyFile) {
    // Apple's systems refuse a certificate that lasts longer.
    private static final Duration LIFETIME = Duration.ofDays(397);

    /** The self-signed pair in {@code folder}, made anew if it is missing, about to expire or for other names. */
    static Certificates selfSigned(Path folder, List<String> names) {
        Certificates pair = new Certificates(folder.resolve("minilake.crt"), folder.resolve("minilake.key"));
        try {
            if (!Files.exists(pair.chainFile) || !Files.exists(pair.keyFile) || !pair.serves(names)) {
                Files.createDirectories(folder);
                pair.generate(names);
            }
            return pair;
        } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
            throw pair.failure(e);
        }
    }

    SSLContext context() {
        try {
            char[] password = new char[0];
            KeyStore keys = KeyStore.getInstance("PKCS12");
            keys.load(null, password);
            PrivateKey key = key();
            Certificate[] chain = chain();
            requireMatch(key, chain[0]);
            keys.setKeyEntry("minilake", key, password, chain);
            KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            managers.init(keys, password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(managers.getKeyManagers(), null, null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw failure(e);
        }
    }

    private static void requireMatch(PrivateKey key, Certificate certificate) throws GeneralSecurityException {
        Signature signature =
                Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        if (!signature.verify(signed)) {
            throw new KeyException("the key is not the certificate's");
        }
    }

    private Certificate[] chain() throws IOException, GeneralSecurityException {
        List<Certificate> chain = new ArrayList<>();
        for (Object item : read(chainFile)) {
            if (item instanceof X509CertificateHolder holder) {
                chain.add(CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(holder.getEncoded())));
            }
        }
        if (chain.isEmpty()) {
            throw new KeyException("there is no PEM certificate");
        }
        return chain.toArray(Certificate[]::new);
    }

    private PrivateKey key() throws IOException, GeneralSecurityException {
        for (Object item : read(keyFile)) {
            if ((item instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : item) instanceof PrivateKeyInfo info) {
                boolean elliptic =
                        info.getPrivateKeyAlgorithm().getAlgorithm().equals(X9ObjectIdentifiers.id_ecPublicKey);
                return KeyFactory.getInstance(elliptic ? "EC" : "RSA")
                        .generatePrivate(new PKCS8EncodedKeySpec(info.getEncoded()));
            }
        }
        throw new KeyException("there is no unencrypted PEM private key");
    }

    private static List<Object> read(Path file) throws IOException {
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).replace("\uFEFF", "");
        try (PEMParser parser = new PEMParser(new StringReader(text))) {
            List<Object> items = new ArrayList<>();
            for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
                items.add(item);
            }
            return items;
        }
    }

    private boolean serves(List<String> names) throws IOException, GeneralSecurityException {
        X509Certificate certificate = (X509Certificate) chain()[0];
        return certificate.getNotAfter().toInstant().isAfter(Instant.now().plus(Duration.ofDays(1)))
                && alternatives(names)
                        .equals(GeneralNames.fromExtensions(
                                new X509CertificateHolder(certificate.getEncoded()).getExtensions(),
                                Extension.subjectAlternativeName));
    }

    private static GeneralNames alternatives(List<String> names) {
        return new GeneralNames(names.stream()
                .map(name ->
                        new GeneralName(IPAddress.isValid(name) ? GeneralName.iPAddress : GeneralName.dNSName, name))
                .toArray(GeneralName[]::new));
    }

    private void generate(List<String> names) throws IOException, GeneralSecurityException, OperatorCreationException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair keys = generator.generateKeyPair();
        X500Name subject = new X500Name("CN=MiniLake");
        Instant start = Instant.now().minus(Duration.ofHours(1));
        JcaX509ExtensionUtils identifiers = new JcaX509ExtensionUtils();
        X509CertificateHolder certificate = new JcaX509v3CertificateBuilder(
                        subject,
                        new BigInteger(127, new SecureRandom()),
                        Date.from(start),
                        Date.from(start.plus(LIFETIME)),
                        subject,
                        keys.getPublic())
                .addExtension(Extension.subjectAlternativeName, false, alternatives(names))
                // Whoever trusts it trusts this server, and nothing that its key could sign.
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                .addExtension(
                        Extension.subjectKeyIdentifier, false, identifiers.createSubjectKeyIdentifier(keys.getPublic()))
                .addExtension(
                        Extension.authorityKeyIdentifier,
                        false,
                        identifiers.createAuthorityKeyIdentifier(keys.getPublic()))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(keys.getPrivate()));
        Files.deleteIfExists(chainFile);
        // A temporary file is readable by its owner alone.
        Files.move(
                write(
                        Files.createTempFile(keyFile.getParent(), "key", null),
                        new JcaPKCS8Generator(keys.getPrivate(), null)),
                keyFile,
                StandardCopyOption.REPLACE_EXISTING);
        write(chainFile, certificate);
    }

    private static Path write(Path file, Object item) throws IOException {
        try (JcaPEMWriter out = new JcaPEMWriter(Files.newBufferedWriter(file))) {
            out.writeObject(item);
        }
        return file;
    }

    private MiniLakeException failure(Exception cause) {
        return new MiniLakeException(
                ErrorCode.INVALID_PARAMETER_VALUE,
                "Cannot use the certificate " + chainFile + " with the key " + keyFile + ": " + cause + ".",
                cause);
    }
}
