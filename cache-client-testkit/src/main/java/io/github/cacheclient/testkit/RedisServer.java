package io.github.cacheclient.testkit;

import static io.github.cacheclient.testkit.Support.unchecked;

import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * A real Redis on loopback that keeps nothing on disk and never outlives the JVM.
 *
 * <p>A local process runs the binary that the system property {@code redis.server} names (a path, or {@code embedded}),
 * else {@code redis-server} from the PATH, else the embedded one.
 */
public final class RedisServer implements AutoCloseable {
    private static @Nullable RedisServer shared;

    private final int port;
    private final List<String> arguments;
    private final @Nullable Path folder;
    private @Nullable RedisProcess process;
    private volatile Runnable beforeEachCall = () -> {};

    private RedisServer(int port, List<String> arguments, @Nullable Path folder) {
        this.port = port;
        this.arguments = arguments;
        this.folder = folder;
    }

    /** Starts a local process of the test's own, with arguments such as {@code "--requirepass", "secret"}. */
    public static RedisServer start(String... extraArguments) {
        return start(Support.freePort(), Support.newFolder(), List.of(extraArguments));
    }

    static RedisServer start(int port, Path folder, List<String> extraArguments) {
        List<String> arguments = new ArrayList<>(extraArguments);
        arguments.addAll(List.of("--bind", Support.HOST));
        if (arguments.contains("--tls-cert-file")) {
            arguments.addAll(List.of("--port", "0", "--tls-port", "" + port));
        } else {
            arguments.addAll(List.of("--port", "" + port));
        }
        if (!arguments.contains("--sentinel")) {
            arguments.addAll(List.of("--save", "", "--repl-diskless-sync", "yes", "--repl-diskless-sync-delay", "0"));
            arguments.addAll(List.of("--repl-diskless-load", "swapdb"));
        }
        RedisServer server = new RedisServer(port, arguments, folder);
        try {
            server.restart();
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
        return server;
    }

    /**
     * The JVM's one server for tests that keep to their own keys: a local process, or a container where Docker
     * runs and no server is installed or chosen. It takes no faults, and closing it does nothing.
     */
    public static synchronized RedisServer shared() {
        if (shared == null) {
            OptionalInt container = RedisProcess.isAtHand() ? OptionalInt.empty() : RedisContainer.start();
            shared = new RedisServer(container.orElseGet(RedisServer::startUntilExit), List.of(), null);
        }
        return shared;
    }

    private static int startUntilExit() {
        RedisServer server = start();
        Runtime.getRuntime().addShutdownHook(new Thread(server::close));
        return server.port;
    }

    /** Always {@code 127.0.0.1}. */
    public String host() {
        return Support.HOST;
    }

    /** The port, which a restart keeps. */
    public int port() {
        return port;
    }

    /** Returns {@code host:port}. */
    public String address() {
        return host() + ":" + port;
    }

    /**
     * Runs a command on a new connection, as {@code redis-cli} would.
     *
     * @return a {@code String}, {@code Long}, {@code List} or null
     * @throws IllegalStateException with the server's error, or if it cannot be reached
     */
    public @Nullable Object call(Object... command) {
        beforeEachCall.run();
        return unchecked(() -> {
            try (Socket socket = arguments.contains("--tls-port") ? Tls.connect(port) : new Socket(host(), port)) {
                Resp resp = new Resp(socket);
                String password = password();
                if (password != null) {
                    resp.call("AUTH", password);
                }
                return resp.call(command);
            }
        });
    }

    /** Runs a command on a key once no lease is in it, since a miss returns before its write-back has arrived. */
    public @Nullable Object callOnceStored(String command, Object key) {
        Support.await(
                "the lease has gone", () -> !String.valueOf(call("GET", key)).startsWith("!lease:"));
        return call(command, key);
    }

    /** Sets what each {@link #call} waits for first, such as the writes that a client still has in flight. */
    public void beforeEachCall(Runnable wait) {
        beforeEachCall = wait;
    }

    @Nullable
    String password() {
        int flag = arguments.indexOf("--requirepass");
        return flag < 0 ? null : arguments.get(flag + 1);
    }

    /** Returns a field of {@code INFO}, such as {@code role} or {@code cmdstat_get}; empty if there is none. */
    public String info(String field) {
        return String.valueOf(call("INFO", "all"))
                .lines()
                .filter(line -> line.startsWith(field + ":"))
                .map(line -> line.substring(field.length() + 1))
                .findFirst()
                .orElse("");
    }

    /** How often the server has run a command, such as {@code "mget"}, in scripts too. */
    public long calls(String command) {
        String stats = info("cmdstat_" + command);
        return stats.isEmpty() ? 0 : Long.parseLong(stats.substring("calls=".length(), stats.indexOf(',')));
    }

    /** Waits until {@code replica} has everything that this master has now. */
    public void awaitCopiedTo(RedisServer replica) {
        Support.await(
                replica + " follows " + this,
                () -> replica.info("master_link_status").equals("up")
                        && replica.info("master_port").equals("" + port));
        long offset = Long.parseLong(info("master_repl_offset"));
        Support.await(replica + " has caught up", () -> Long.parseLong(replica.info("master_repl_offset")) >= offset);
    }

    /** Makes this replica miss all that its master writes from now on, while it keeps its data and its role. */
    public void fallBehind() {
        call("CONFIG", "SET", "masterauth", "not-the-password");
        call("CLIENT", "KILL", "TYPE", "master");
    }

    /** Whether the process exists, frozen or not. */
    public synchronized boolean isRunning() {
        return folder == null || process != null;
    }

    /** Ends the process with SIGKILL. Its data is lost, unless the test ran {@code SAVE}. */
    public synchronized void kill() {
        ownFolder();
        if (process != null) {
            process.kill();
            process = null;
        }
    }

    /** Kills the process if it runs, and starts a new one on the same port. */
    public synchronized void restart() {
        kill();
        process = new RedisProcess(ownFolder(), arguments);
    }

    /** Stops the process with SIGSTOP: connections stay open, and requests wait unanswered. */
    public void freeze() {
        signal("STOP");
    }

    /** Lets a frozen process go on. It then runs the requests that waited. */
    public void thaw() {
        signal("CONT");
    }

    private synchronized void signal(String name) {
        ownFolder();
        if (process == null) {
            throw new IllegalStateException(this + " is not running");
        }
        process.signal(name);
    }

    private Path ownFolder() {
        if (folder == null) {
            throw new IllegalStateException("The shared server takes no faults: use RedisServer.start()");
        }
        return folder;
    }

    @Override
    public void close() {
        if (folder != null) {
            kill();
            Support.delete(folder);
        }
    }

    @Override
    public String toString() {
        return "Redis at " + address();
    }
}
