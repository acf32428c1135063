package io.github.cacheclient.faults;

import io.github.cacheclient.testkit.RedisCluster;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.SentinelGroup;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;

/** Running servers of any topology, so that one test serves all three. */
final class Deployment implements AutoCloseable {
    enum Topology {
        STANDALONE,
        SENTINEL,
        CLUSTER
    }

    /** One hash tag on each of a new cluster's masters. */
    private static final List<String> TAGS = List.of("b", "c", "a");

    final List<RedisServer> dataServers;
    private final Supplier<RedisConfiguration> configuration;
    private final Function<String, RedisServer> masterOf;
    private final Consumer<String> promote;
    private final Runnable close;

    private Deployment(
            List<RedisServer> dataServers,
            Supplier<RedisConfiguration> configuration,
            Function<String, RedisServer> masterOf,
            Consumer<String> promote,
            Runnable close) {
        this.dataServers = dataServers;
        this.configuration = configuration;
        this.masterOf = masterOf;
        this.promote = promote;
        this.close = close;
    }

    static Deployment start(Topology topology, String... arguments) {
        return switch (topology) {
            case STANDALONE -> of(RedisServer.start(arguments));
            case SENTINEL -> of(SentinelGroup.start(arguments));
            case CLUSTER -> of(RedisCluster.startWithReplicas(arguments));
        };
    }

    static Deployment of(RedisServer server) {
        return new Deployment(
                List.of(server),
                () -> new RedisStandaloneConfiguration(server.host(), server.port()),
                key -> server,
                key -> server.restart(),
                server::close);
    }

    static Deployment of(SentinelGroup group) {
        return new Deployment(
                List.of(group.master(), group.replica()),
                () -> new RedisSentinelConfiguration(
                        SentinelGroup.MASTER_NAME, Set.of(group.sentinel().address())),
                key -> group.master(),
                key -> group.failover(),
                group::close);
    }

    static Deployment of(RedisCluster cluster) {
        return new Deployment(
                cluster.nodes(),
                () -> new RedisClusterConfiguration(cluster.addresses()),
                cluster::masterOf,
                cluster::failover,
                cluster::close);
    }

    /** A new configuration, which the test may change. */
    RedisConfiguration configuration() {
        return configuration.get();
    }

    RedisServer masterOf(int id) {
        return masterOf.apply(App.PREFIX + id);
    }

    /** Runs a command on an id's key, as another program would. */
    Object onKey(String command, int id) {
        return masterOf(id).call(command, App.PREFIX + id);
    }

    /** Makes the successor of an id's master miss all later writes: a replica, or a restart from this snapshot. */
    void loseWritesFromNow(int id) {
        RedisServer master = masterOf(id);
        if (dataServers.size() == 1) {
            master.call("SAVE");
        } else {
            RedisServer replica =
                    dataServers.get((dataServers.indexOf(master) + dataServers.size() / 2) % dataServers.size());
            master.awaitCopiedTo(replica);
            replica.fallBehind();
        }
    }

    /** Promotes the replica of an id's master; a standalone server is restarted. */
    void replaceMaster(int id) {
        promote.accept(App.PREFIX + id);
    }

    /** Waits until the instance reads from every current master and has nothing left to replay. */
    void awaitUsedBy(App app) {
        TAGS.forEach(tag -> app.awaitUsing(masterOf, tag));
    }

    @Override
    public void close() {
        close.run();
    }
}
