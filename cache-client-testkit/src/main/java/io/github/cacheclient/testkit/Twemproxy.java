package io.github.cacheclient.testkit;

import static io.github.cacheclient.testkit.Support.unchecked;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A real twemproxy on loopback, which spreads keys over its servers by its own hash and honours no hash tag. */
public final class Twemproxy implements AutoCloseable {
    private static final Optional<String> PROGRAM = Support.findProgram("nutcracker");

    private final int port = Support.freePort();
    private final Path folder = Support.newFolder();
    private final Process shell;

    /** Whether the {@code nutcracker} program is on this machine. */
    public static boolean isInstalled() {
        return PROGRAM.isPresent();
    }

    /** Starts a proxy in front of {@code shards}, and returns once it listens. */
    public Twemproxy(List<RedisServer> shards) {
        String program = PROGRAM.orElseThrow(() -> new IllegalStateException("Install the package nutcracker"));
        StringBuilder settings = new StringBuilder("pool:\n  listen: " + Support.HOST + ":" + port + "\n");
        settings.append("  redis: true\n  hash: murmur\n  distribution: modula\n  servers:\n");
        shards.forEach(shard -> settings.append("    - " + shard.address() + ":1\n"));
        unchecked(() -> Files.writeString(folder.resolve("pool.yml"), settings));
        ProcessBuilder command = new ProcessBuilder("sh", "-c", RedisProcess.GUARD, "sh", program);
        command.command().addAll(List.of("-c", "pool.yml", "-o", "proxy.log", "-p", "proxy.pid"));
        command.command().addAll(List.of("-a", Support.HOST, "-s", "" + Support.freePort()));
        shell = unchecked(() -> command.directory(folder.toFile()).start());
        Support.await("twemproxy listens", this::listens);
    }

    private Socket connect() throws IOException {
        return new Socket(InetAddress.getAllByName(Support.HOST)[0], port);
    }

    private boolean listens() {
        try {
            connect().close();
            return true;
        } catch (IOException notYet) {
            return false;
        }
    }

    /** The port to give the client. */
    public int port() {
        return port;
    }

    /** Runs a command through the proxy, as {@link RedisServer#call} does on a server. */
    public @Nullable Object call(Object... command) {
        return unchecked(() -> {
            try (Socket socket = connect()) {
                return new Resp(socket).call(command);
            }
        });
    }

    @Override
    public void close() {
        RedisProcess.end(shell);
        Support.delete(folder);
    }
}
