package io.github.cacheclient.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/** Adds a delay to each round trip as distance does: requests in flight overlap, and none waits for another's delay. */
final class DelayProxy implements AutoCloseable {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Chunk(byte[] bytes, long due) {}

    private interface Pump {
        void run() throws IOException, InterruptedException;
    }

    private final ServerSocket listener = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
    private final long delayNanos;

    DelayProxy(int target, Duration delay) throws IOException {
        this.delayNanos = delay.toNanos();
        start(() -> {
            while (!listener.isClosed()) {
                relay(listener.accept(), new Socket(InetAddress.getLoopbackAddress(), target));
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    private void relay(Socket client, Socket server) throws IOException {
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        BlockingQueue<Chunk> inFlight = new LinkedBlockingQueue<>();
        start(() -> {
            byte[] buffer = new byte[1 << 16];
            try {
                for (int size; (size = client.getInputStream().read(buffer)) > 0; ) {
                    inFlight.add(new Chunk(Arrays.copyOf(buffer, size), System.nanoTime() + delayNanos));
                }
            } finally {
                inFlight.add(new Chunk(new byte[0], 0));
            }
        });
        start(() -> {
            try (server) {
                for (Chunk chunk = inFlight.take(); chunk.bytes().length > 0; chunk = inFlight.take()) {
                    while (chunk.due() > System.nanoTime()) {
                        LockSupport.parkNanos(chunk.due() - System.nanoTime());
                    }
                    server.getOutputStream().write(chunk.bytes());
                }
            }
        });
        start(() -> {
            try (client) {
                server.getInputStream().transferTo(client.getOutputStream());
            }
        });
    }

    private static void start(Pump pump) {
        Thread thread = new Thread(
                () -> {
                    try {
                        pump.run();
                    } catch (IOException | InterruptedException closed) {
                        // One side has gone, which ends the relay.
                    }
                },
                "delay-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
