package io.github.cacheclient.faults;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.mock;

import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.Trap;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.springframework.context.Lifecycle;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** What can go wrong only when the client uses the connections of the application's factory. */
class BorrowedConnectionsTest extends FaultTest {
    private final RedisServer redis = own(RedisServer.start());

    @Test
    void waitsOneTimeoutOnADeadPooledConnectionThoughTheOthersAnswer() throws Exception {
        FaultProxy network = own(FaultProxy.to(redis));
        JedisConnectionFactory factory = new JedisConnectionFactory(
                at(network.port()),
                JedisClientConfiguration.builder()
                        .readTimeout(Duration.ofMinutes(1))
                        .usePooling()
                        .build());
        factory.afterPropertiesSet();
        App app = app(factory, builder -> builder.redisTimeout(Duration.ofSeconds(1)));
        app.cache(1, "cached");
        Trap dead = network.holdReply("shop:1");

        Future<String> read = inBackground(() -> app.read(1, "loaded"));
        dead.awaitSprung();
        // Heartbeats go on, and five are half of the wait that replies on the same connection would earn.
        long heartbeats = redis.calls("del");
        eventually().until(() -> read.isDone() || redis.calls("del") > heartbeats + 5);
        dead.release();

        assertThat(read.get()).isEqualTo("loaded");
    }

    @Test
    void readsTheMasterThroughADriverThatSendsReadsToAReplica() {
        RedisServer replica = own(RedisServer.start());
        replica.call("REPLICAOF", redis.host(), redis.port());
        LettuceConnectionFactory ofReplica = (LettuceConnectionFactory) Driver.LETTUCE.factory(at(replica.port()));
        own(ofReplica::destroy);
        App app = app(new ReadingReplicas(redis, ofReplica), builder -> builder.useTemplate(true));
        List<Integer> ids = IntStream.range(0, 450).boxed().toList();
        app.awaitUsing(redis);
        rows(ids, "old").forEach(app.texts::put);
        redis.awaitCopiedTo(replica);
        replica.fallBehind();

        app.texts.evictAll(List.of(0, 1, 449));

        assertThat(app.read(0, "new")).isEqualTo("new");
        Map<Integer, String> expected = rows(ids, "old");
        expected.putAll(rows(List.of(1, 449), "new"));
        expected.put(0, "new");
        assertThat(app.texts.getAll(ids, missing -> rows(missing, "new"))).isEqualTo(expected);
    }

    @Test
    void deliversTheEvictionsOfAShutdownAndLeavesTheFactoryStopped() {
        Stoppable factory = new Stoppable(redis);
        App app = app(factory, builder -> builder.useTemplate(true));
        app.cache(1, "row");
        factory.stop();
        app.texts.evict(1);
        assertThat(app.status().pendingEvictions()).isOne();
        int refused = factory.refused.get();
        eventually().until(() -> factory.refused.get() > refused + 1);
        // The client waits only two seconds for its evictions, which may be too little on a busy machine.
        factory.afterStart = app::awaitReplayed;

        app.client.close();

        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(0L);
        assertThat(factory.isRunning()).isFalse();
    }

    @Test
    void leavesNoLeaseBehindWhenTheFactoryStopsBeforeAWriteBack() {
        Stoppable factory = new Stoppable(redis);
        App app = app(factory, builder -> builder.useTemplate(true));
        app.cache(1, "row");
        app.texts.get(2, id -> {
            factory.stop();
            return "row";
        });
        eventually().until(() -> app.status().pendingEvictions() == 1);
        factory.afterStart = app::awaitReplayed;

        app.client.close();

        assertThat(redis.call("EXISTS", "shop:2")).isEqualTo(0L);
    }

    private static Map<Integer, String> rows(Collection<Integer> ids, String version) {
        return ids.stream().collect(toMap(id -> id, id -> version + " " + id));
    }

    /** Does what Redisson does by default: GET and MGET go to a replica, and scripts to the master. */
    private static final class ReadingReplicas extends LettuceConnectionFactory {
        private final LettuceConnectionFactory ofReplica;

        ReadingReplicas(RedisServer master, LettuceConnectionFactory ofReplica) {
            super(at(master.port()), Driver.lettuceSettings().build());
            this.ofReplica = ofReplica;
            afterPropertiesSet();
        }

        @Override
        public RedisConnection getConnection() {
            RedisConnection connection = mock(RedisConnection.class, delegatesTo(super.getConnection()));
            doAnswer(call -> ofReplica.getConnection().stringCommands())
                    .when(connection)
                    .stringCommands();
            return connection;
        }
    }

    /** Lends no connection while it is stopped, as every factory of Boot 3 and later. */
    private static final class Stoppable extends LettuceConnectionFactory implements Lifecycle {
        final AtomicInteger refused = new AtomicInteger();
        Runnable afterStart = () -> {};
        private final LettuceConnectionFactory real;
        private volatile boolean running = true;

        Stoppable(RedisServer server) {
            super(at(server.port()));
            real = (LettuceConnectionFactory) Driver.LETTUCE.factory(at(server.port()));
        }

        @Override
        public RedisConnection getConnection() {
            if (!running) {
                refused.incrementAndGet();
                throw new IllegalStateException("stopped");
            }
            return real.getConnection();
        }

        @Override
        public void destroy() {
            real.destroy();
        }

        @Override
        public void start() {
            running = true;
            afterStart.run();
        }

        @Override
        public void stop() {
            running = false;
        }

        @Override
        public boolean isRunning() {
            return running;
        }
    }
}
