package io.github.cacheclient.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A loopback TCP proxy in front of one server, which misbehaves as networks do. */
public final class FaultProxy implements AutoCloseable {
    private final ServerSocket listener = Support.unchecked(() -> Support.listen(Support.freePort()));
    private final Set<Relay> relays = ConcurrentHashMap.newKeySet();
    private final List<Trap> armed = new CopyOnWriteArrayList<>();
    private final List<Trap> traps = new CopyOnWriteArrayList<>();
    private final AtomicInteger accepted = new AtomicInteger();
    private volatile RedisServer target;
    private volatile long delayMillis;
    private volatile long bitsPerSecond = Long.MAX_VALUE;
    private volatile @Nullable UnaryOperator<String> rewrite;
    private boolean blackHole;

    private FaultProxy(RedisServer target) {
        this.target = target;
    }

    /** Starts a proxy that passes everything on. */
    public static FaultProxy to(RedisServer target) {
        FaultProxy proxy = new FaultProxy(target);
        Support.background("proxy", proxy::accept);
        return proxy;
    }

    /** Always {@code 127.0.0.1}. */
    public String host() {
        return Support.HOST;
    }

    /** The port to give the client. */
    public int port() {
        return listener.getLocalPort();
    }

    /** How many connections clients have opened so far. */
    public int accepted() {
        return accepted.get();
    }

    /** Drops all bytes and closes nothing. Connections caught by it stay open and dead, even after {@link #heal()}. */
    public synchronized void blackHole() {
        blackHole = true;
        relays.forEach(relay -> relay.dead = true);
    }

    /** Makes each reply late. */
    public void delay(Duration delay) {
        delayMillis = delay.toMillis();
    }

    /** Lets no more than this pass in each direction of each connection. */
    public void throttle(long bitsPerSecond) {
        this.bitsPerSecond = bitsPerSecond;
    }

    /** Passes what the server sends through {@code change}, a piece at a time, with a character for each byte. */
    public void rewriteReplies(UnaryOperator<String> change) {
        rewrite = change;
    }

    /** Ends the delay and the rewriting, disarms the traps that have not sprung, and lets new connections through. */
    public synchronized void heal() {
        blackHole = false;
        delayMillis = 0;
        rewrite = null;
        armed.clear();
    }

    /** Closes every client's connection. A request that is held can still be delivered. */
    public void cut() {
        relays.forEach(relay -> closeQuietly(relay.client));
    }

    /** Sends new connections to another server, as a moved virtual address does. */
    public void retarget(RedisServer server) {
        target = server;
    }

    /** Holds the next request that contains {@code text}, and all behind it on that connection. */
    public Trap holdRequest(String text) {
        return arm(Trap.Kind.HOLD_REQUEST, text);
    }

    /** Lets the next request that contains {@code text} run, and holds the replies that follow on that connection. */
    public Trap holdReply(String text) {
        return arm(Trap.Kind.HOLD_REPLY, text);
    }

    /** Lets the next request that contains {@code text} run, then closes that connection in place of replying. */
    public Trap loseReply(String text) {
        return arm(Trap.Kind.LOSE_REPLY, text);
    }

    private Trap arm(Trap.Kind kind, String text) {
        Trap trap = new Trap(kind, text);
        traps.add(trap);
        armed.add(trap);
        return trap;
    }

    @Override
    public void close() {
        closeQuietly(listener);
        relays.forEach(Relay::close);
        traps.forEach(Trap::release);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                open(new Relay(listener.accept()));
            } catch (IOException closed) {
                cut();
            }
        }
    }

    private synchronized void open(Relay relay) {
        accepted.incrementAndGet();
        relay.dead = blackHole;
        relays.add(relay);
        Support.background("proxy-requests", relay::passRequests);
    }

    private static void closeQuietly(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // Nothing more can be done with it.
        }
    }

    /** One client's connection and its twin to the server. */
    private final class Relay {
        private final Socket client;
        private final Socket server = new Socket();
        private volatile boolean dead;
        private volatile @Nullable Trap awaitingReply;

        Relay(Socket client) {
            this.client = client;
        }

        void passRequests() {
            byte[] buffer = new byte[1 << 16];
            try {
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                if (!dead) {
                    server.connect(new InetSocketAddress(target.host(), target.port()));
                    Support.background("proxy-replies", this::passReplies);
                }
                for (int size; (size = readRequest(buffer)) > 0; ) {
                    if (!dead) {
                        checkTraps(buffer, size);
                        pass(buffer, size, server);
                    }
                }
                if (!dead) {
                    // The server still runs what it was sent, then closes its side.
                    server.shutdownOutput();
                    return;
                }
            } catch (IOException | InterruptedException ignored) {
                // Either side going away ends the relay.
            }
            close();
        }

        private void pass(byte[] bytes, int size, Socket to) throws IOException {
            LockSupport.parkNanos(size * 8_000_000_000L / bitsPerSecond);
            to.getOutputStream().write(bytes, 0, size);
        }

        private int readRequest(byte[] buffer) {
            try {
                return client.getInputStream().read(buffer);
            } catch (IOException gone) {
                return -1;
            }
        }

        private void checkTraps(byte[] buffer, int size) throws InterruptedException {
            Trap trap = armed.stream()
                    .filter(each -> new String(buffer, 0, size, ISO_8859_1).contains(each.text))
                    .findFirst()
                    .orElse(null);
            if (trap != null && armed.remove(trap)) {
                if (trap.kind == Trap.Kind.HOLD_REQUEST) {
                    trap.spring();
                }
                awaitingReply = trap;
            }
        }

        private void passReplies() {
            byte[] buffer = new byte[1 << 16];
            try {
                for (int size; (size = server.getInputStream().read(buffer)) > 0 && mayReply(); ) {
                    if (delayMillis > 0) {
                        Thread.sleep(delayMillis);
                    }
                    UnaryOperator<String> change = rewrite;
                    if (!dead && change != null) {
                        byte[] changed = change.apply(new String(buffer, 0, size, ISO_8859_1))
                                .getBytes(ISO_8859_1);
                        pass(changed, changed.length, client);
                    } else if (!dead) {
                        pass(buffer, size, client);
                    }
                }
            } catch (IOException | InterruptedException ignored) {
                // Either side going away ends the relay.
            }
            if (!dead) {
                close();
            }
        }

        private boolean mayReply() throws InterruptedException {
            Trap trap = awaitingReply;
            if (trap == null) {
                return true;
            }
            awaitingReply = null;
            trap.markAnswered();
            if (trap.kind != Trap.Kind.HOLD_REQUEST) {
                trap.spring();
            }
            return trap.kind != Trap.Kind.LOSE_REPLY;
        }

        void close() {
            closeQuietly(client);
            closeQuietly(server);
            relays.remove(this);
        }
    }
}
