package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisClusterNode;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * Serves any driver through the template's connection factory, which does its own routing and failover. Each Cluster
 * master still gets its own threads and breaker.
 */
final class TemplateDriver implements Driver {
    private static final Address ONLY = new Address("the connection factory's address", 0);

    /** Beyond a connection's depth, so that a new one can be tried while calls of the last one are stuck. */
    private static final int THREADS_PER_NODE = 4 * TemplateConnection.DEPTH;

    /** How long an unanswered write holds back later requests for its key. */
    private static final Duration ORDER_PATIENCE = Duration.ofMillis(100);

    private final RedisConnectionFactory factory;
    private final Keys keys;
    private final Map<Address, ExecutorService> workers = new ConcurrentHashMap<>();
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;
    private volatile List<@Nullable Address> masters = List.of();

    TemplateDriver(RedisConnectionFactory factory, Keys keys) {
        this.factory = factory;
        this.keys = keys;
    }

    @Override
    public List<@Nullable Address> masters(boolean doubt) {
        if (masters.size() != 1) {
            try (RedisConnection connection = factory.getConnection()) {
                masters = connection instanceof RedisClusterConnection cluster ? bySlot(cluster) : List.of(ONLY);
            }
        }
        return masters;
    }

    private static List<@Nullable Address> bySlot(RedisClusterConnection cluster) {
        @Nullable Address[] bySlot = new Address[Key.SLOTS];
        for (RedisClusterNode node : cluster.clusterGetNodes()) {
            if (node.isMaster() && !node.getSlotRange().getSlots().isEmpty()) {
                Address address = Address.of(node);
                node.getSlotRange().getSlots().forEach(slot -> bySlot[slot] = address);
            }
        }
        return Arrays.asList(bySlot);
    }

    @Override
    public Duration pollInterval() {
        return Duration.ofSeconds(1);
    }

    @Override
    public Connection connect(Address address) {
        Connection connection = new TemplateConnection(
                factory,
                workers.computeIfAbsent(address, unused -> Threads.pool("redis", THREADS_PER_NODE)),
                () -> keys.own(address.equals(ONLY) ? "node" : Keys.tag(Math.max(0, masters.indexOf(address)))),
                new WriteOrder(ORDER_PATIENCE));
        connections.removeIf(earlier -> !earlier.isOpen());
        connections.add(connection);
        if (closed) {
            close();
        }
        return connection;
    }

    @Override
    public void forget(Address address) {
        ExecutorService pool = workers.remove(address);
        if (pool != null) {
            pool.shutdownNow();
        }
    }

    @Override
    public void close() {
        closed = true;
        connections.forEach(Connection::close);
        workers.keySet().forEach(this::forget);
    }
}
