package io.github.cacheclient.sample.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import redis.embedded.RedisServer;

/** A Redis process that belongs to the sample, on a free loopback port. It keeps nothing on disk. */
public final class EmbeddedRedis {
    static final String HOST = "127.0.0.1";

    private final int port;
    private final RedisServer server;
    private boolean closed;

    EmbeddedRedis() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        server = RedisServer.newRedisServer()
                .bind(HOST)
                .port(port)
                .setting("save \"\"")
                .onShutdownForceStop(true)
                .build();
    }

    public int port() {
        return port;
    }

    /** Starts it, empty and on the same port as before, unless it is running or the application has shut down. */
    public synchronized void start() {
        try {
            if (!closed) {
                server.start();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "The embedded Redis did not start. It needs OpenSSL 3 (libssl3, or openssl@3 on macOS);"
                            + " or set spring.data.redis.host to use a Redis of your own",
                    e);
        }
    }

    /** Kills the process, as a crash would. */
    public synchronized void kill() {
        try {
            server.stop();
        } catch (IOException e) {
            throw new UncheckedIOException("The embedded Redis did not stop", e);
        }
    }

    synchronized void close() {
        closed = true;
        kill();
    }
}
