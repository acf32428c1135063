package io.github.cacheclient.internal.redis.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.faults.FaultTest;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisCluster;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.Trap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.redisson.Redisson;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.redisson.spring.data.connection.RedissonConnectionFactory;
import org.springframework.data.redis.connection.RedisClusterConfiguration;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisScriptingCommands;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnection;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.Protocol;

/** Sends on borrowed connections. Each test has a server of its own, so that Redis's counts are the test's alone. */
class TemplateConnectionTest extends FaultTest {
    private static final Duration NEVER_REACHED = Duration.ofMinutes(1);

    private Duration timeout = NEVER_REACHED;

    enum Borrowed {
        JEDIS,
        REDISSON
    }

    @ParameterizedTest
    @EnumSource
    void sendsTheCallsTogetherAndGivesEachItsOwnReplyOrError(Borrowed driver) {
        RedisServer redis = own(RedisServer.start());
        Connection connection = connect(factory(driver, redis.port(), false));
        redis.call("LPUSH", "list", "item");

        assertThat(outcomes(
                        connection,
                        Request.of("SET", key("a"), "token"),
                        Request.of("GET", key("list")),
                        Request.of("MGET", "a", "none"),
                        Request.of(Script.EXPIRE_IF, key("list"), "token", 1),
                        Request.of(Script.DELETE_IF, key("a"), "token"),
                        Request.of("GET", key("a"))))
                .containsExactly("OK", "WRONGTYPE", "[token, nil]", "WRONGTYPE", "1", "nil");

        redis.call("SCRIPT", "FLUSH");
        assertSharesRoundTrips(connection, redis, "a");
    }

    @ParameterizedTest
    @EnumSource
    void sendsNoWriteAgainWhoseReplyWasLost(Borrowed driver) {
        RedisServer redis = own(RedisServer.start());
        FaultProxy network = own(FaultProxy.to(redis));
        // Redisson finds that a reply is lost only by its timeout.
        timeout = Duration.ofSeconds(3);
        Connection connection = connect(factory(driver, network.port(), false));
        Trap lost = network.loseReply("counter");

        List<String> outcomes = outcomes(connection, Request.of("INCR", key("counter")), Request.of("GET", key("OOM")));

        lost.awaitSprung();
        assertThat(outcomes).containsExactly("unknown", "unknown");
        assertThat(connection.isOpen()).isFalse();
        assertThat(redis.call("GET", "counter")).isEqualTo("1");
    }

    @Test
    void pipelinesToEachClusterMasterAndFollowsASlotThatMoves() {
        RedisCluster cluster = own(RedisCluster.start());
        RedisServer first = cluster.masterOf("{a}");
        RedisServer second = cluster.nextMasterAfter("{a}");
        List<Connection> connections = Arrays.stream(Borrowed.values())
                .map(driver -> connect(factory(driver, first.port(), true)))
                .toList();
        first.call("MSET", "{a}1", "one", "{a}2", "two");
        Request[] reads = {Request.of("GET", key("{a}1")), Request.of("GET", key("{a}2"))};

        connections.forEach(connection -> assertSharesRoundTrips(connection, first, "{a}"));

        cluster.beginMigration("{a}", second);
        cluster.moveKeys("{a}", second);
        connections.forEach(
                connection -> assertThat(outcomes(connection, reads)).containsExactly("one", "two"));

        cluster.finishMigration("{a}", second);
        connections.forEach(
                connection -> assertThat(outcomes(connection, reads)).containsExactly("one", "two"));
        connections.forEach(connection -> assertSharesRoundTrips(connection, second, "{a}"));
    }

    @Test
    void keepsAReadBehindAnEarlierWriteToItsKeyAndNoOther() throws Exception {
        RedisServer redis = own(RedisServer.start());
        List<Runnable> sends = new ArrayList<>();
        Connection connection = connect(factory(Borrowed.JEDIS, redis.port(), false), sends::add, NEVER_REACHED);
        outcomes(connection, Request.of("SET", key("a"), "written"));
        List<String> sameKey = outcomes(connection, Request.of("MGET", "b", "a"));
        List<String> otherKey = outcomes(connection, Request.of("GET", key("b")));

        Thread reader = new Thread(sends.get(1));
        reader.start();
        sends.get(2).run();
        assertThat(otherKey).containsExactly("nil");
        await().pollDelay(Duration.ZERO)
                .atMost(NEVER_REACHED)
                .until(() -> !reader.isAlive() || reader.getState() == Thread.State.TIMED_WAITING);
        sends.get(0).run();
        reader.join();

        assertThat(sameKey).containsExactly("[nil, written]");
    }

    @Test
    void letsAReadPassAWriteThatIsOverdue() {
        RedisServer redis = own(RedisServer.start());
        List<Runnable> sends = new ArrayList<>();
        Connection connection = connect(factory(Borrowed.JEDIS, redis.port(), false), sends::add, Duration.ofMillis(1));
        outcomes(connection, Request.of("SET", key("a"), "never sent"));
        List<String> read = outcomes(connection, Request.of("GET", key("a")));

        sends.get(1).run();

        assertThat(read).containsExactly("nil");
    }

    @Test
    void doesNotHandTheApplicationAConnectionWithPipelinedRepliesUnread() {
        RedisServer redis = own(RedisServer.start());
        redis.call("MSET", "ours", "our value", "theirs", "their value");
        RedisConnectionFactory factory = factory(Borrowed.JEDIS, redis.port(), false);
        Request read = Request.of("GET", key("ours"));
        Connection connection = connect(factory);

        connection.send(List.of(
                new Connection.Call(read, false, (reply, failure) -> {
                    throw new OutOfMemoryError("for the test");
                }),
                new Connection.Call(read, false, (reply, failure) -> {})));

        assertThat(connection.isOpen()).isFalse();
        assertThat(new StringRedisTemplate(factory).opsForValue().get("theirs")).isEqualTo("their value");
    }

    @Test
    void doesNotHandTheApplicationAConnectionOfItsOwnClassWithOurReplyUnread() {
        RedisServer redis = own(RedisServer.start());
        JedisPool pool = own(new JedisPool(redis.host(), redis.port()));
        redis.call("MSET", "ours", "our value", "theirs", "their value");
        Connection connection = connect(new JedisConnectionFactory() {
            @Override
            public RedisConnection getConnection() {
                return new OutOfMemoryAfterSending(pool);
            }
        });

        assertThat(outcomes(connection, Request.of("GET", key("ours")))).containsExactly("unknown");

        try (Jedis next = pool.getResource()) {
            assertThat(next.get("theirs")).isEqualTo("their value");
        }
    }

    /** Redis counts its reads from sockets. Calls that went one at a time would take one each. */
    private static void assertSharesRoundTrips(Connection connection, RedisServer server, String prefix) {
        int calls = 100;
        Request[] scripts = IntStream.range(0, calls)
                .mapToObj(i -> Request.of(Script.DELETE_IF, key(prefix + "absent" + i), "token"))
                .toArray(Request[]::new);
        long before = Long.parseLong(server.info("total_reads_processed"));

        assertThat(outcomes(connection, scripts)).hasSize(calls).containsOnly("0");

        assertThat(Long.parseLong(server.info("total_reads_processed")) - before)
                .isLessThan(calls / 2);
    }

    /** Sends the requests together, and describes their outcomes as they come. */
    private static List<String> outcomes(Connection connection, Request... requests) {
        List<String> outcomes = new CopyOnWriteArrayList<>(new String[requests.length]);
        connection.send(IntStream.range(0, requests.length)
                .mapToObj(i -> new Connection.Call(
                        requests[i],
                        false,
                        (reply, failure) -> outcomes.set(i, failure == null ? describe(reply) : describe(failure))))
                .toList());
        return outcomes;
    }

    private static String describe(Object outcome) {
        if (outcome instanceof RedisFailure failure) {
            return failure.outcomeUnknown() ? "unknown" : RedisFailure.codeIn(failure.reason());
        }
        if (outcome instanceof List<?> parts) {
            return parts.stream().map(TemplateConnectionTest::describe).toList().toString();
        }
        return outcome == null ? "nil" : outcome instanceof Long ? outcome.toString() : Replies.text(outcome);
    }

    private static Key key(String text) {
        return new Key(Request.bytes(text));
    }

    /** A connection whose sends run on the test's thread. */
    private static Connection connect(RedisConnectionFactory factory) {
        return connect(factory, Runnable::run, NEVER_REACHED);
    }

    private static Connection connect(RedisConnectionFactory factory, Executor workers, Duration patience) {
        return new TemplateConnection(factory, workers, () -> key("node"), new WriteOrder(patience));
    }

    private RedisConnectionFactory factory(Borrowed driver, int port, boolean cluster) {
        String address = "127.0.0.1:" + port;
        if (driver == Borrowed.REDISSON) {
            Config config = new Config().setNettyThreads(2);
            if (cluster) {
                config.useClusterServers()
                        .addNodeAddress("redis://" + address)
                        .setMasterConnectionMinimumIdleSize(1)
                        .setSlaveConnectionMinimumIdleSize(1)
                        .setTimeout((int) timeout.toMillis());
            } else {
                config.useSingleServer()
                        .setAddress("redis://" + address)
                        .setConnectionMinimumIdleSize(1)
                        .setTimeout((int) timeout.toMillis());
            }
            RedissonClient client = Redisson.create(config);
            own(client::shutdown);
            return new RedissonConnectionFactory(client);
        }
        JedisClientConfiguration settings = JedisClientConfiguration.builder()
                .readTimeout(timeout)
                .usePooling()
                .build();
        JedisConnectionFactory factory = cluster
                ? new JedisConnectionFactory(new RedisClusterConfiguration(List.of(address)), settings)
                : new JedisConnectionFactory(new RedisStandaloneConfiguration("127.0.0.1", port), settings);
        factory.afterPropertiesSet();
        own(factory::destroy);
        return factory;
    }

    /** Runs out of memory between a command and its reply. */
    private static final class OutOfMemoryAfterSending extends JedisConnection {
        OutOfMemoryAfterSending(JedisPool pool) {
            super(pool.getResource(), pool, 0);
        }

        @Override
        public RedisScriptingCommands scriptingCommands() {
            // The cast is for Spring Data Redis 4.2, where the declared type is no longer Jedis.
            Jedis.class.cast(getNativeConnection()).getClient().sendCommand(Protocol.Command.GET, "ours");
            throw new OutOfMemoryError("for the test");
        }
    }
}
