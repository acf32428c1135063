package io.github.cacheclient.internal.redis.driver;

import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.lettuce.core.ReadFrom;
import io.lettuce.core.RedisURI;
import io.lettuce.core.cluster.SlotHash;
import io.lettuce.core.cluster.models.partitions.ClusterPartitionParser;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.RedisConfiguration.WithAuthentication;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisNode;
import org.springframework.data.redis.connection.RedisPassword;
import org.springframework.data.redis.connection.RedisSentinelConfiguration;
import org.springframework.data.redis.connection.RedisSocketConfiguration;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.RedisStaticMasterReplicaConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/**
 * Treats every topology as plain connections to its masters. Lettuce's Cluster and Sentinel connections cannot run
 * without reconnection, stay on an old master for many seconds, and lose client tracking silently.
 */
final class LettuceDriver implements Driver {
    private final LettuceConnector connector;
    private final Duration timeout;
    private final RedisConfiguration users;
    private final LettuceCredentials credentials;
    private final int database;
    private final Function<Boolean, List<@Nullable Address>> masters;

    private LettuceDriver(LettuceConnectionFactory factory, RedisConfiguration users, Duration timeout) {
        this.users = users;
        this.database = users instanceof RedisClusterConfiguration ? 0 : factory.getDatabase();
        this.timeout = timeout;
        LettuceClientConfiguration settings = factory.getClientConfiguration();
        this.credentials = LettuceCredentials.ofDataNodes(settings, users);
        this.connector = new LettuceConnector(settings, timeout);

        if (users instanceof RedisClusterConfiguration cluster) {
            masters = new TopologySources(addresses(cluster.getClusterNodes()), true, this::connect, this::askCluster)
                    ::ask;
        } else if (users instanceof RedisSentinelConfiguration group) {
            LettuceCredentials ofSentinels = LettuceCredentials.ofSentinels(settings, group);
            Function<Address, Connection> connect = at -> connector.connect(
                    server(at, group.getSentinelUsername(), group.getSentinelPassword(), 0), ofSentinels);
            masters = new TopologySources(
                            addresses(group.getSentinels()),
                            false,
                            connect,
                            (at, connection) -> askSentinel(connection, group))::ask;
        } else if (users instanceof RedisStaticMasterReplicaConfiguration fixed) {
            List<Address> nodes = fixed.getNodes().stream()
                    .map(node -> new Address(node.getHostName(), node.getPort()))
                    .toList();
            masters = new TopologySources(nodes, false, this::connect, this::askRole)::ask;
        } else {
            Address only = users instanceof RedisSocketConfiguration socket
                    ? new Address(socket.getSocket(), 0)
                    : new Address(factory.getHostName(), factory.getPort());
            masters = doubt -> List.of(only);
        }
    }

    /** Returns a driver with the settings of a Lettuce factory, which is no proxy; null if they cannot be read. */
    static @Nullable Driver of(RedisConnectionFactory lettuce, Duration timeout) {
        LettuceConnectionFactory factory = (LettuceConnectionFactory) lettuce;
        RedisConfiguration servers = serversOf(factory);
        return servers == null ? null : new LettuceDriver(factory, servers, timeout);
    }

    private static @Nullable RedisConfiguration serversOf(LettuceConnectionFactory factory) {
        if (factory.isClusterAware()) {
            return factory.getClusterConfiguration();
        }
        if (factory.isRedisSentinelAware()) {
            return factory.getSentinelConfiguration();
        }
        // No getter gives a static master/replica configuration, and getStandaloneConfiguration() then says localhost.
        DirectFieldAccessor fields = new DirectFieldAccessor(factory);
        Object servers = fields.isReadableProperty("configuration") ? fields.getPropertyValue("configuration") : null;
        return servers instanceof RedisConfiguration known && known instanceof WithAuthentication ? known : null;
    }

    /** Whether a Lettuce factory's own connections read from replicas while the master is up. */
    static boolean prefersReplicas(RedisConnectionFactory lettuce) {
        // A mock has no configuration.
        return Optional.ofNullable(((LettuceConnectionFactory) lettuce).getClientConfiguration())
                .flatMap(LettuceClientConfiguration::getReadFrom)
                .filter(from -> from != ReadFrom.UPSTREAM && from != ReadFrom.UPSTREAM_PREFERRED)
                .isPresent();
    }

    @Override
    public List<@Nullable Address> masters(boolean doubt) {
        return masters.apply(doubt);
    }

    @Override
    public Duration pollInterval() {
        // An old Cluster master redirects us; an old Sentinel master goes on answering.
        return Duration.ofMillis(users instanceof RedisClusterConfiguration ? 1_000 : 250);
    }

    private List<@Nullable Address> askCluster(Address asked, Connection connection) {
        @Nullable Address[] bySlot = new Address[SlotHash.SLOT_COUNT];
        String nodes = Replies.text(connection.call(Request.of("CLUSTER", "NODES"), timeout));
        for (RedisClusterNode node : ClusterPartitionParser.parse(nodes)) {
            RedisURI uri = node.getUri();
            // A node that has met no other does not know its own address.
            Address address = uri == null ? asked : new Address(uri.getHost(), uri.getPort());
            node.forEachSlot(slot -> bySlot[slot] = address);
        }
        if (Arrays.stream(bySlot).allMatch(Objects::isNull)) {
            // A node that has been removed from the Cluster goes on answering.
            throw RedisFailure.unsent(asked + " knows no master of any slot");
        }
        return Arrays.asList(bySlot);
    }

    private List<@Nullable Address> askSentinel(Connection connection, RedisSentinelConfiguration group) {
        String name = String.valueOf(Objects.requireNonNull(group.getMaster()).getName());
        List<?> reply = Replies.list(connection.call(Request.of("SENTINEL", "GET-MASTER-ADDR-BY-NAME", name), timeout));
        if (reply.size() < 2) {
            throw RedisFailure.unsent("Sentinel knows no master named '" + name + "'");
        }
        return List.of(new Address(Replies.text(reply.get(0)), Integer.parseInt(Replies.text(reply.get(1)))));
    }

    private List<@Nullable Address> askRole(Address asked, Connection connection) {
        // HELLO, unlike ROLE and INFO, is open to every ACL user.
        List<?> hello = Replies.list(connection.call(Request.of("HELLO"), timeout));
        if (hello.stream()
                .noneMatch(part -> part instanceof byte[] && Replies.text(part).equals("master"))) {
            throw RedisFailure.unsent(asked + " is not a master");
        }
        return List.of(asked);
    }

    @Override
    public Connection connect(Address address) {
        WithAuthentication login = (WithAuthentication) users;
        return connector.connect(
                address.port() == 0 ? users : server(address, login.getUsername(), login.getPassword(), database),
                credentials);
    }

    private static RedisConfiguration server(
            Address address, @Nullable String username, RedisPassword password, int database) {
        RedisStandaloneConfiguration server = new RedisStandaloneConfiguration(address.host(), address.port());
        server.setUsername(username);
        server.setPassword(password);
        server.setDatabase(database);
        return server;
    }

    private static List<Address> addresses(Collection<RedisNode> nodes) {
        return nodes.stream().map(Address::of).toList();
    }

    @Override
    public void close() {
        connector.close();
    }
}
