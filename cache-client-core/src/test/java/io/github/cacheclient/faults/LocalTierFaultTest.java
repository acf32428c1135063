package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.faults.Deployment.Topology;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisCluster;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.Trap;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The local tier serves nothing more than a second late, whatever happens to its connection, and comes back. */
class LocalTierFaultTest extends FaultTest {
    private static final long BOUND_MILLIS = 1_000;
    private static final RegionSettings LOCAL = RegionSettings.defaults().withLocalTier();
    private static final UnaryOperator<CacheClientBuilder> SETTINGS = with(PATIENT, LOCAL);

    @ParameterizedTest
    @EnumSource
    void servesNothingFromBeforeAWriteAGapOrAFailover(Topology topology) {
        Deployment redis = own(Deployment.start(topology));
        App app = app(redis, SETTINGS);
        app.cacheLocally(1, "first");

        redis.onKey("DEL", 1);
        app.cacheLocally(1, "after a delete");

        redis.masterOf(1).call("FLUSHDB");
        app.cacheLocally(1, "after a flush");

        redis.masterOf(1).call("CLIENT", "KILL", "TYPE", "normal");
        redis.onKey("DEL", 1);
        app.cacheLocally(1, "after a gap");

        redis.loseWritesFromNow(1);
        redis.replaceMaster(1);
        redis.onKey("DEL", 1);
        app.cacheLocally(1, "after a failover");
    }

    @Test
    void stopsServingWithinASecondOfASilentStall() {
        RedisServer redis = own(RedisServer.start());
        FaultProxy network = own(FaultProxy.to(redis));
        // A timeout well past the bound, so that only the missing proof can end the serving.
        App app = app(network.port(), with(builder -> builder.redisTimeout(Duration.ofMillis(1_500)), LOCAL));
        app.cacheLocally(1, "old");

        network.blackHole();
        redis.call("DEL", "shop:1");
        pass(BOUND_MILLIS);

        assertThat(app.region().localProblem()).isNotNull();
        network.heal();
        assertThat(app.read(1, "new")).isEqualTo("new");
        app.cacheLocally(1, "new");
    }

    @Test
    void dropsAReplyThatAnInvalidationOvertook() throws Exception {
        RedisServer redis = own(RedisServer.start());
        FaultProxy network = own(FaultProxy.to(redis));
        App app = app(network.port(), SETTINGS);
        app.cacheLocally(0, "the tier serves");

        for (int id = 1; id <= 20; id++) {
            int raced = id;
            redis.call("SET", "shop:" + raced, "\"old\"");
            // The reply and the invalidation then arrive together, before the reader wakes.
            Trap held = network.holdReply("shop:" + raced + "\r");
            Future<String> read = inBackground(() -> app.read(raced, "new"));
            held.awaitSprung();
            redis.call("DEL", "shop:" + raced);
            held.release();
            read.get();

            eventually().until(() -> app.read(raced, "new").equals("new"));
        }
    }

    @Test
    void noticesASwapOfDatabasesWhichRedisDoesNotAnnounce() {
        RedisServer redis = own(RedisServer.start());
        App app = app(redis.port(), SETTINGS);
        app.cacheLocally(1, "old");

        redis.call("SWAPDB", 0, 1);

        app.cacheLocally(1, "new");
    }

    @Test
    void followsASlotToItsNewMaster() {
        RedisCluster cluster = own(RedisCluster.start());
        Deployment redis = Deployment.of(cluster);
        App app = app(redis, SETTINGS);
        RedisServer target = cluster.nextMasterAfter("shop:1");
        app.cacheLocally(1, "old");

        cluster.beginMigration("shop:1", target);
        cluster.moveKeys("shop:1", target);
        app.read(1, "old");
        cluster.finishMigration("shop:1", target);
        redis.onKey("DEL", 1);

        app.cacheLocally(1, "new");
        redis.onKey("DEL", 1);
        app.cacheLocally(1, "newer");
    }

    @Test
    void goesToRedisAndSaysWhyWhileAnAclForbidsTracking() {
        RedisServer redis = own(RedisServer.start());
        redis.call("ACL", "SETUSER", "default", "-client");
        List<String> log = logAbout(redis.port());
        App app = app(redis.port(), SETTINGS);

        assertBypassed(app, redis, "NOPERM");
        eventually().until(() -> !log.isEmpty());
        assertThat(log).singleElement().asString().contains("local tier is bypassed", "NOPERM");

        redis.call("ACL", "SETUSER", "default", "+client");
        app.cacheLocally(1, "new");
    }

    @Test
    void goesToRedisAndSaysWhyWhenTrackingIsAcceptedButNeverDelivers() {
        RedisServer redis = own(RedisServer.start());
        ClientOptions resp2 =
                ClientOptions.builder().protocolVersion(ProtocolVersion.RESP2).build();

        App app = app(Driver.lettuce(at(redis.port()), Driver.lettuceSettings().clientOptions(resp2)), SETTINGS);

        assertBypassed(app, redis, "RESP3");
    }

    @Test
    void goesToRedisAndSaysWhyWithJedis() {
        RedisServer redis = own(RedisServer.start());

        assertBypassed(app(Driver.JEDIS, at(redis.port()), SETTINGS), redis, "Lettuce");
    }

    private static void assertBypassed(App app, RedisServer redis, String why) {
        eventually().untilAsserted(() -> assertThat(app.region().localProblem()).contains(why));
        app.cache(1, "old");
        redis.call("DEL", "shop:1");

        assertThat(app.read(1, "new")).isEqualTo("new");
        assertThat(app.count(Count.LOCAL_HITS)).isZero();
    }
}
