package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.faults.Deployment.Topology;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import io.github.cacheclient.testkit.Trap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What survives an outage or a restore, and what is loaded afresh because evictions may have been lost. */
class LostEvictionsTest extends FaultTest {
    private static final String ROSTER = "cache-client:instances";

    /** It has more heartbeats in it than a replica may lag by. */
    static final int SNAPSHOT_AGE_IN_BEATS = 6;

    private final RedisServer redis = own(RedisServer.start());

    static List<String> roster(RedisServer server, String kind) {
        List<String> found = new ArrayList<>();
        for (Object key : (List<?>) server.call("KEYS", ROSTER + "*")) {
            List<?> fields = (List<?>) server.call("HGETALL", key);
            for (int i = 0; i < fields.size(); i += 2) {
                if (((String) fields.get(i)).startsWith(kind)) {
                    found.add((String) fields.get(i + 1));
                }
            }
        }
        return found;
    }

    static void awaitRecorded(RedisServer server, int instances) {
        eventually()
                .until(() -> roster(server, "i:").size() == instances
                        && roster(server, "o:").isEmpty());
        awaitBeats(server, 2);
    }

    static void awaitBeats(RedisServer server, int beats) {
        for (int beat = 0; beat < beats; beat++) {
            List<String> before = roster(server, "i:");
            eventually().until(() -> Collections.disjoint(before, roster(server, "i:")));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void evictionsThatAreLostWithAnInstanceInAnOutageAreMadeGoodWithoutAScan(boolean redisRestarts) throws Exception {
        FaultProxy network = own(FaultProxy.to(redis));
        UnaryOperator<CacheClientBuilder> filtered = with(
                IMPATIENT, RegionSettings.defaults().withBloom(new Bloom(100)).withLocalTier());
        App writer = app(network.port(), filtered);
        App reader = app(network.port(), filtered);
        App stranger = app(network.port(), IMPATIENT);
        CacheRegion<Integer, String> others = stranger.client.region("other:", String.class);
        eventually().until(() -> reader.texts.rebuildFilter(() -> Stream.of(1, 2, 4)));
        reader.cacheLocally(1, "old");
        eventually().until(() -> reader.read(2, null) == null && "".equals(redis.call("GET", "shop:2")));
        eventually().until(() -> others.get(1, id -> "kept") != null && others.getIfPresent(1) != null);
        redis.call("SET", "shop:4", "\"unmarked\"");
        awaitRecorded(redis, 3);

        network.blackHole();
        writer.awaitOutage();
        writer.texts.evictAll(List.of(1, 2, 3, 4));
        writer.close();
        if (redisRestarts) {
            redis.call("SAVE");
            redis.restart();
        }
        network.heal();

        eventually().until(() -> !roster(redis, "g:").isEmpty());
        awaitBeats(redis, 2);
        reader.awaitUsing(redis);
        stranger.awaitUsing(redis);
        assertThat(redis.call("EXISTS", "shop:1", "shop:2", "shop:4")).isEqualTo(3L);
        assertThat(Stream.of(1, 2, 3, 4).map(id -> reader.read(id, "new"))).containsOnly("new");
        reader.cacheLocally(1, "new");
        eventually().until(() -> "kept".equals(others.getIfPresent(1)));
    }

    @Test
    void theSuccessorOfAnOnlyInstanceMakesItsEvictionsGood() throws Exception {
        FaultProxy network = own(FaultProxy.to(redis));
        App first = app(network.port(), IMPATIENT);
        first.cache(1, "old");
        awaitRecorded(redis, 1);

        network.blackHole();
        first.awaitOutage();
        first.texts.evict(1);
        first.close();
        App successor = app(network.port(), IMPATIENT);
        successor.awaitOutage();
        network.heal();

        successor.cache(1, "new");
    }

    @ParameterizedTest
    @CsvSource({"STANDALONE,LETTUCE", "STANDALONE,JEDIS", "SENTINEL,LETTUCE", "CLUSTER,LETTUCE"})
    void noReadIsStaleAfterRedisComesBackFromAnOldCopy(Topology topology, Driver driver) {
        Deployment servers = own(Deployment.start(topology));
        App app = app(driver, servers, with(builder -> builder.outageTtl(Duration.ZERO), RegionSettings.defaults()));
        int elsewhere = IntStream.range(2, 100)
                .filter(id -> servers.masterOf(id) != servers.masterOf(1))
                .findFirst()
                .orElse(2);
        app.cache(1, "old");
        app.cache(elsewhere, "kept");

        servers.loseWritesFromNow(1);
        servers.onKey("DEL", 1);
        awaitBeats(servers.masterOf(1), SNAPSHOT_AGE_IN_BEATS);
        Future<Boolean> alwaysFresh = inBackground(() -> {
            boolean fresh = true;
            while (fresh && !Thread.currentThread().isInterrupted() && app.count(Count.PUTS) == 0) {
                fresh = "new".equals(app.read(1, "new"));
                pass(1);
            }
            return fresh;
        });
        servers.replaceMaster(1);
        servers.awaitUsedBy(app);
        app.cache(1, "new");
        app.texts.put(0, "the end");

        assertThat(alwaysFresh).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(true);
        assertThat(app.read(elsewhere, "loaded")).isEqualTo(topology == Topology.CLUSTER ? "kept" : "loaded");
    }

    @Test
    void aNewInstanceReadsNothingFromASnapshotThatNobodyVouchesFor() throws Exception {
        App first = app(redis.port(), PATIENT);
        first.cache(1, "old");
        redis.call("SAVE");
        first.texts.evict(1);
        first.close();
        redis.restart();

        App second = app(redis.port(), PATIENT);

        assertThat(second.read(1, "new")).isEqualTo("new");
        second.awaitUsing(redis);
        assertThat(second.texts.getIfPresent(1)).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOutageThatEveryInstanceSurvivesKeepsTheCache(boolean redisRestarts) {
        List<App> apps = List.of(app(redis.port(), IMPATIENT), app(redis.port(), IMPATIENT));
        apps.get(0).cache(1, "kept");
        apps.get(0).cache(2, "old");
        awaitRecorded(redis, 2);

        if (redisRestarts) {
            redis.call("SAVE");
            redis.kill();
        } else {
            redis.freeze();
        }
        apps.forEach(App::awaitOutage);
        apps.get(1).texts.evict(2);
        if (redisRestarts) {
            redis.restart();
        } else {
            redis.thaw();
        }
        apps.forEach(app -> app.awaitUsing(redis));
        awaitRecorded(redis, 2);

        assertThat(roster(redis, "g:")).isEmpty();
        apps.get(0).cache(2, "new");
        eventually().until(() -> "kept".equals(apps.get(0).texts.getIfPresent(1)));
    }

    @Test
    void aDeployACrashAndAPauseWithRedisHealthyKeepTheCache() throws Exception {
        FaultProxy crash = own(FaultProxy.to(redis));
        FaultProxy pause = own(FaultProxy.to(redis));
        App retired = app(redis.port(), PATIENT);
        App steady = app(redis.port(), PATIENT);
        App paused = app(pause.port(), PATIENT);
        app(crash.port(), IMPATIENT);
        steady.cache(1, "kept");
        awaitRecorded(redis, 4);

        retired.close();
        assertThat(roster(redis, "i:")).hasSize(3);
        crash.blackHole();
        Trap held = pause.holdRequest(ROSTER);
        awaitRecorded(redis, 1);
        held.release();
        awaitRecorded(redis, 2);

        assertThat(roster(redis, "g:")).isEmpty();
        assertThat(paused.read(1, "loaded")).isEqualTo("kept");
    }

    @Test
    void theSuccessorOfAnOnlyInstanceThatCrashedWithRedisHealthyAsksItForNoReport() {
        FaultProxy crash = own(FaultProxy.to(redis));
        app(crash.port(), IMPATIENT).cache(1, "kept");
        awaitRecorded(redis, 1);
        crash.blackHole();

        App successor = app(redis.port(), PATIENT);
        successor.awaitUsing(redis);

        assertThat(roster(redis, "i:")).hasSize(2);
        assertThat(roster(redis, "o:")).isEmpty();
        assertThat(successor.read(1, "loaded")).isEqualTo("kept");
    }

    @Test
    void anEmptiedRedisStartsNoGenerationAndOneThatExistsIsPutBack() {
        App app = app(redis.port(), PATIENT);
        app.cache(1, "row");
        redis.call("FLUSHALL");
        awaitRecorded(redis, 1);
        redis.restart();
        app.awaitUsing(redis);
        assertThat(roster(redis, "g:")).isEmpty();

        redis.call("HSET", ROSTER, "g:0-16384:shop:", "1 7");
        awaitBeats(redis, 2);
        redis.call("FLUSHALL");

        eventually().until(() -> roster(redis, "g:").equals(List.of("1 7")));
    }

    @Test
    void aLoadFromBeforeAGenerationIsNeitherJoinedNorBelieved() throws Exception {
        App app = app(redis.port(), PATIENT);
        CountDownLatch generationKnown = new CountDownLatch(1);
        Future<String> early = inBackground(() -> app.texts.get(1, id -> {
            redis.call("HSET", ROSTER, "g:0-16384:shop:", System.currentTimeMillis() + " 7");
            awaitBeats(redis, 2);
            generationKnown.countDown();
            eventually().until(() -> app.count(Count.LOADS) > 0);
            return "old";
        }));
        generationKnown.await();

        assertThat(app.read(1, "new")).isEqualTo("new");
        assertThat(early.get()).isEqualTo("old");
        assertThat(app.read(1, "newer")).isEqualTo("new");
    }
}
