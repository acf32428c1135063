package io.github.cacheclient.sample.embedded;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.jspecify.annotations.Nullable;
import redis.embedded.RedisServer;

/**
 * A Redis process that belongs to the sample, on a free loopback port. It keeps nothing on disk.
 *
 * <p>The embedded-redis library only unpacks the program. Its own launcher loses track of a process that it starts while
 * the JVM is shutting down, and that process would outlive the sample.
 */
public final class EmbeddedRedis {
    static final String HOST = "127.0.0.1";

    private final int port;
    private final List<String> command;
    private @Nullable Process process;
    private boolean closed;

    EmbeddedRedis() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        command = RedisServer.newRedisServer()
                .bind(HOST)
                .port(port)
                .setting("save \"\"")
                .buildCommandArgs();
    }

    public int port() {
        return port;
    }

    /** Starts it, empty and on the same port as before, unless it is running or the application has shut down. */
    public synchronized void start() {
        if (closed || process != null) {
            return;
        }
        try {
            process = new ProcessBuilder(command)
                    .directory(new File(command.get(0)).getParentFile())
                    .redirectErrorStream(true)
                    .start();
            awaitReady(process);
        } catch (IOException e) {
            kill();
            throw new UncheckedIOException(
                    "The embedded Redis did not start. It needs OpenSSL 3 (libssl3, or openssl@3 on macOS);"
                            + " or set spring.data.redis.host to use a Redis of your own",
                    e);
        }
    }

    private static void awaitReady(Process redis) throws IOException {
        StringBuilder said = new StringBuilder();
        try (BufferedReader output = redis.inputReader()) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.contains("Ready to accept connections")) {
                    return;
                }
                said.append('\n').append(line);
            }
        }
        throw new IOException("redis-server ended before it was ready" + said);
    }

    /** Kills the process, as a crash would, and returns once it has ended. */
    public synchronized void kill() {
        if (process != null) {
            process.destroyForcibly().onExit().join();
            process = null;
        }
    }

    synchronized void close() {
        closed = true;
        kill();
    }
}
