package io.github.cacheclient.benchmarks.subject;

import java.io.Serializable;
import java.util.List;
import java.util.function.Function;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.Jedis;

/**
 * Where Redis is.
 *
 * @param port what subjects connect to, which may be a proxy
 * @param masters the servers' own ports, for the harness
 */
public record Deployment(Topology topology, int port, List<Integer> masters) implements Serializable {
    public static final String HOST = "127.0.0.1";

    public enum Topology {
        STANDALONE,
        /** The standalone server, a millisecond away. */
        DISTANT,
        CLUSTER,
        /** The standalone server, through Jedis. */
        JEDIS
    }

    boolean isCluster() {
        return topology == Topology.CLUSTER;
    }

    String uri() {
        return "redis://" + HOST + ":" + port;
    }

    /** Opens a connection to the first master. */
    public Jedis connect() {
        return connect(masters.get(0));
    }

    private static Jedis connect(int port) {
        return new Jedis(
                HOST,
                port,
                DefaultJedisClientConfig.builder()
                        .serverDefaultProtocol()
                        .timeoutMillis(30_000)
                        .build());
    }

    public void flush() {
        onEachMaster(Jedis::flushAll);
    }

    /** Returns the processor time that the servers have used. */
    public double cpuMicros() {
        return 1e6 * (info("cpu", "used_cpu_sys") + info("cpu", "used_cpu_user"));
    }

    /** Returns how many keys the servers have looked up and found. */
    public double keysRead() {
        return info("stats", "keyspace_hits");
    }

    /** Returns how many commands the servers have run, with those inside scripts. */
    public double commands() {
        return info("stats", "total_commands_processed");
    }

    /** Returns the memory that the servers' data takes, without their clients' buffers. */
    public double dataBytes() {
        return info("memory", "used_memory_dataset");
    }

    /** Returns how many keys the servers hold. */
    public long keysStored() {
        return onEachMaster(Jedis::dbSize).stream().mapToLong(Long::longValue).sum();
    }

    private double info(String section, String field) {
        return onEachMaster(redis -> redis.info(section)).stream()
                .flatMap(String::lines)
                .filter(line -> line.startsWith(field + ":"))
                .mapToDouble(line -> Double.parseDouble(line.substring(field.length() + 1)))
                .sum();
    }

    private <T> List<T> onEachMaster(Function<Jedis, T> command) {
        return masters.stream()
                .map(master -> {
                    try (Jedis redis = connect(master)) {
                        return command.apply(redis);
                    }
                })
                .toList();
    }
}
