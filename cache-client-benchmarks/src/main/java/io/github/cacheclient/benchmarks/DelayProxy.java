package io.github.cacheclient.benchmarks;

import io.github.cacheclient.benchmarks.workload.Schedule;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * Adds a delay to each round trip as distance does: requests in flight overlap, and none waits for another's delay. It
 * has two threads however many connections there are, so a subject with a large pool pays for no more of them.
 */
final class DelayProxy implements AutoCloseable {
    /** Where the bytes that arrive on a connection go. */
    private record Route(SocketChannel to, boolean delayed) {}

    /** Bytes on their way to Redis. An empty chunk stands for the end of its connection. */
    private record Chunk(SocketChannel to, ByteBuffer bytes, long due) {}

    private final ServerSocketChannel listener = ServerSocketChannel.open();
    private final Selector selector = Selector.open();
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(1 << 18);
    private final BlockingQueue<Chunk> inFlight = new LinkedBlockingQueue<>();
    private final Thread reader = new Thread(this::readAll, "delay-proxy-reader");
    private final Thread deliverer = new Thread(this::deliverAll, "delay-proxy-deliverer");
    private final InetSocketAddress redis;
    private final long delayNanos;

    DelayProxy(int redisPort, Duration delay) throws IOException {
        this.redis = new InetSocketAddress(InetAddress.getLoopbackAddress(), redisPort);
        this.delayNanos = delay.toNanos();
        listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 512);
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
        reader.start();
        deliverer.start();
    }

    int port() {
        return listener.socket().getLocalPort();
    }

    private void readAll() {
        try (selector;
                listener) {
            while (!Thread.currentThread().isInterrupted()) {
                selector.select(key -> {
                    if (key.attachment() instanceof Route route) {
                        relay((SocketChannel) key.channel(), route);
                    } else {
                        accept();
                    }
                });
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept() {
        try {
            SocketChannel client = listener.accept();
            SocketChannel server = SocketChannel.open(redis);
            register(client, new Route(server, true));
            register(server, new Route(client, false));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void register(SocketChannel channel, Route route) throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        channel.register(selector, SelectionKey.OP_READ, route);
    }

    private void relay(SocketChannel from, Route route) {
        int size;
        try {
            size = from.read(buffer.clear());
        } catch (IOException reset) {
            size = -1;
        }
        if (size == 0) {
            return;
        }
        if (size < 0) {
            hangUp(from);
        }
        buffer.flip();
        if (route.delayed()) {
            ByteBuffer copy =
                    ByteBuffer.allocate(buffer.remaining()).put(buffer).flip();
            inFlight.add(new Chunk(route.to(), copy, System.nanoTime() + delayNanos));
        } else {
            send(route.to(), buffer);
        }
    }

    private void deliverAll() {
        try {
            while (true) {
                Chunk chunk = inFlight.take();
                Schedule.sleepUntil(chunk.due());
                send(chunk.to(), chunk.bytes());
            }
        } catch (InterruptedException closed) {
            // The proxy has been closed.
        }
    }

    private static void send(SocketChannel to, ByteBuffer bytes) {
        if (!bytes.hasRemaining()) {
            hangUp(to);
            return;
        }
        try {
            for (to.write(bytes); bytes.hasRemaining(); to.write(bytes)) {
                LockSupport.parkNanos(20_000);
            }
        } catch (IOException gone) {
            // The reader sees the same end, and passes it on.
        }
    }

    private static void hangUp(SocketChannel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        reader.interrupt();
        deliverer.interrupt();
    }
}
