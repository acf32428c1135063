package io.github.cacheclient.testkit;

import static io.github.cacheclient.testkit.Support.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A master, a replica and one sentinel. It fails over only when told to, so a busy machine causes no failover. */
public final class SentinelGroup implements AutoCloseable {
    /** The name under which the sentinel knows the master. */
    public static final String MASTER_NAME = "mymaster";

    private final RedisServer first;
    private final RedisServer second;
    private final RedisServer sentinel;

    private SentinelGroup(List<String> arguments) {
        first = RedisServer.start(arguments.toArray(String[]::new));
        second = RedisServer.start(arguments.toArray(String[]::new));
        second.call("REPLICAOF", first.host(), first.port());
        first.awaitCopiedTo(second);

        List<String> config = new ArrayList<>();
        config.add("sentinel monitor " + MASTER_NAME + " " + first.host() + " " + first.port() + " 1");
        config.add("sentinel known-replica " + MASTER_NAME + " " + second.host() + " " + second.port());
        config.add("sentinel down-after-milliseconds " + MASTER_NAME + " 600000");
        if (first.password() != null) {
            config.add("sentinel auth-pass " + MASTER_NAME + " " + first.password());
        }
        Path folder = Support.newFolder();
        unchecked(() -> Files.write(folder.resolve("sentinel.conf"), config));
        List<String> sentinelArguments = new ArrayList<>(List.of("sentinel.conf", "--sentinel"));
        for (int i = 0; i < arguments.size(); i++) {
            if (arguments.get(i).startsWith("--tls-")) {
                sentinelArguments.addAll(arguments.subList(i, i + 2));
            }
        }
        sentinel = RedisServer.start(Support.freePort(), folder, sentinelArguments);
    }

    /** Starts the group. The arguments go to both data servers; the sentinel takes only those for TLS. */
    public static SentinelGroup start(String... extraArguments) {
        return new SentinelGroup(List.of(extraArguments));
    }

    /** The sentinel, which is what a client is configured with. */
    public RedisServer sentinel() {
        return sentinel;
    }

    /** The server that the sentinel names as master now. */
    public RedisServer master() {
        List<?> address =
                (List<?>) Objects.requireNonNull(sentinel.call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", MASTER_NAME));
        return address.contains("" + first.port()) ? first : second;
    }

    /** The other server. */
    public RedisServer replica() {
        return master() == first ? second : first;
    }

    /**
     * Promotes the replica, and returns once the sentinel names it. An old master that still runs goes on calling
     * itself master for about ten seconds.
     */
    public void failover() {
        RedisServer promoted = replica();
        Support.await("the sentinel starts a failover", this::tryFailover);
        Support.await("the sentinel names the new master", () -> master() == promoted);
    }

    private boolean tryFailover() {
        try {
            return sentinel.call("SENTINEL", "FAILOVER", MASTER_NAME) != null;
        } catch (IllegalStateException e) {
            if (Stream.of("NOGOODSLAVE", "INPROG").anyMatch(String.valueOf(e.getMessage())::startsWith)) {
                return false;
            }
            throw e;
        }
    }

    @Override
    public void close() {
        Stream.of(sentinel, first, second).forEach(RedisServer::close);
    }
}
