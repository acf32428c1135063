package io.github.cacheclient.testkit;

import static io.github.cacheclient.testkit.Support.unchecked;

import java.io.File;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for loopback, made once for the JVM. */
public final class Tls {
    private static final String SECRET = "throwaway";
    private static final Path FOLDER = Support.newFolder();
    private static final KeyStore STORE = unchecked(Tls::generate);

    private Tls() {}

    /** Returns {@code more} with the arguments that make a server, Sentinel group or cluster speak only TLS. */
    public static String[] serverArguments(String... more) {
        List<String> tls = List.of(
                "--tls-cert-file",
                certificate().toString(),
                "--tls-ca-cert-file",
                certificate().toString(),
                "--tls-key-file",
                FOLDER.resolve("key.pem").toString(),
                "--tls-auth-clients",
                "no",
                "--tls-replication",
                "yes",
                "--tls-cluster",
                "yes");
        return Stream.concat(tls.stream(), Stream.of(more)).toArray(String[]::new);
    }

    /** The PEM file that a client must trust. */
    public static File certificate() {
        return FOLDER.resolve("certificate.pem").toFile();
    }

    static Socket connect(int port) throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(STORE);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context.getSocketFactory().createSocket(Support.HOST, port);
    }

    private static KeyStore generate() throws Exception {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Support.delete(FOLDER)));
        Path file = FOLDER.resolve("store.p12");
        Support.run(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "EC",
                "-dname",
                "CN=localhost",
                "-ext",
                "san=dns:localhost,ip:" + Support.HOST,
                "-storepass",
                SECRET,
                "-keystore",
                file.toString());
        KeyStore store = KeyStore.getInstance(file.toFile(), SECRET.toCharArray());
        writePem("certificate.pem", "CERTIFICATE", store.getCertificate("mykey").getEncoded());
        writePem(
                "key.pem",
                "PRIVATE KEY",
                store.getKey("mykey", SECRET.toCharArray()).getEncoded());
        return store;
    }

    private static void writePem(String name, String kind, byte[] content) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        Files.writeString(
                FOLDER.resolve(name), "-----BEGIN " + kind + "-----\n" + body + "\n-----END " + kind + "-----\n");
    }
}
