package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import redis.clients.jedis.JedisPoolConfig;

/** Reads are answered, under the cap, whatever one Redis server does. */
class OutageTest extends FaultTest {
    private final RedisServer redis = own(RedisServer.start());
    private final Database database = new Database();

    @ParameterizedTest
    @EnumSource
    void answersTwoHundredThreadsUnderTheCapWhileRedisIsFrozen(Driver driver) throws Exception {
        App app = app(driver, at(redis.port()), builder -> builder.redisTimeout(Duration.ofMillis(500)));
        app.cache(5_000, "old");

        redis.freeze();
        Future<?> eviction = inBackground(() -> {
            app.texts.evict(5_000);
            return null;
        });
        crowd(app, 200, 150, 10);
        eviction.get();
        redis.thaw();

        assertThat(app.count(Count.OUTAGE_READS)).isGreaterThanOrEqualTo(30_000);
        assertThat(database.peak).hasValueBetween(1, 32);
        assertThat(app.read(5_000, "new")).isEqualTo("new");
        app.awaitUsing(redis);
        assertThat(app(redis.port(), PATIENT).read(5_000, "new")).isEqualTo("new");
    }

    @ParameterizedTest
    @EnumSource
    void startsWithRedisAbsentAndCachesOnceItIsThere(Driver driver) {
        redis.kill();
        App app = app(driver, at(redis.port()), PATIENT);

        app.awaitOutage();
        assertThat(app.read(1, "row")).isEqualTo("row");
        redis.restart();

        app.cache(2, "row");
        assertThat(app.status().problems()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void recoversFromABlackHoledConnection(Driver driver) {
        FaultProxy network = own(FaultProxy.to(redis));
        App app = app(driver, at(network.port()), IMPATIENT);
        app.cache(1, "cached");

        network.blackHole();
        assertThat(app.read(1, "loaded")).isEqualTo("loaded");
        app.awaitOutage();
        network.heal();

        eventually().until(() -> app.read(1, "loaded").equals("cached"));
    }

    @Test
    void givesABlackHoledConnectionBackToTheJedisPool() {
        FaultProxy network = own(FaultProxy.to(redis));
        JedisPoolConfig pool = new JedisPoolConfig();
        pool.setMaxTotal(1);
        JedisClientConfiguration settings = JedisClientConfiguration.builder()
                .readTimeout(Duration.ofMillis(500))
                .usePooling()
                .poolConfig(pool)
                .build();
        JedisConnectionFactory factory = new JedisConnectionFactory(at(network.port()), settings);
        factory.afterPropertiesSet();
        App app = app(factory, IMPATIENT);
        app.cache(1, "old");

        network.blackHole();
        app.texts.evict(1);
        network.heal();

        app.awaitReplayed();
        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(0L);
    }

    @Test
    void noticesADeadConnectionThatNobodyUses() {
        FaultProxy network = own(FaultProxy.to(redis));
        App app = app(network.port(), IMPATIENT);
        app.awaitUsing(redis);
        int connections = network.accepted();

        network.blackHole();
        network.heal();

        eventually()
                .until(() -> network.accepted() > connections && !app.status().outage());
    }

    @Test
    void keepsTryingToReconnectWithoutBackingOff() {
        FaultProxy network = own(FaultProxy.to(redis));
        App app = app(network.port(), PATIENT);
        redis.kill();
        app.awaitOutage();
        int before = network.accepted();

        // With a delay that doubled, the twentieth attempt would be hours away.
        eventually().until(() -> network.accepted() >= before + 20);
        redis.restart();

        app.cache(1, "row");
    }

    @ParameterizedTest
    @EnumSource
    void paysAtMostOneRedisTimeoutACall(Strategy strategy) {
        App app = app(redis.port(), with(IMPATIENT, RegionSettings.defaults().withStrategy(strategy)));
        app.awaitUsing(redis);
        redis.call("CONFIG", "RESETSTAT");

        redis.freeze();
        assertThat(app.read(1, "row")).isEqualTo("row");
        redis.thaw();

        app.awaitReplayed();
        assertThat(redis.calls("get")).isLessThanOrEqualTo(1);
        assertThat(redis.calls("set")).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void hidesAScriptFlush(Driver driver) {
        App app = app(driver, at(redis.port()), PATIENT);
        app.cache(1, "old");
        app.texts.evict(2);
        long outageReads = app.count(Count.OUTAGE_READS);

        redis.call("SCRIPT", "FLUSH");
        app.texts.evict(1);
        assertThat(redis.call("EXISTS", "shop:1")).isEqualTo(0L);
        redis.call("SCRIPT", "FLUSH");
        app.read(1, "new");

        assertThat(app.read(1, "not cached")).isEqualTo("new");
        assertThat(app.count(Count.OUTAGE_READS)).isEqualTo(outageReads);
    }

    @ParameterizedTest
    @EnumSource
    void servesHitsAndEvictsWhileRedisIsOutOfMemory(Driver driver) {
        App app = app(driver, at(redis.port()), PATIENT);
        app.cache(1, "cached");
        app.cache(2, "old");
        app.cache(3, "old");

        redis.call("CONFIG", "SET", "maxmemory", 1);
        app.texts.evict(2);
        assertThat(redis.call("EXISTS", "shop:2")).isEqualTo(0L);
        app.texts.put(3, "new");

        assertThat(String.valueOf(redis.call("GET", "shop:3"))).doesNotStartWith("\"old\"");
        assertThat(app.read(1, "loaded")).isEqualTo("cached");
        assertThat(app.read(2, "new")).isEqualTo("new");
        assertThat(app.status().problems()).singleElement().asString().contains("OOM");
        redis.call("CONFIG", "SET", "maxmemory", 0);
        app.cache(2, "new");
    }

    @ParameterizedTest
    @EnumSource
    void replaysTheEvictionsThatAReadOnlyServerRefused(Driver driver) {
        App app = app(driver, at(redis.port()), PATIENT);
        app.cache(1, "cached");
        app.cache(2, "old");
        RedisServer absent = own(RedisServer.start());
        absent.freeze();

        redis.call("REPLICAOF", absent.host(), absent.port());
        app.texts.evict(2);

        assertThat(app.read(1, "loaded")).isEqualTo("loaded");
        assertThat(app.read(2, "new")).isEqualTo("new");
        assertThat(app.read(3, "loaded")).isEqualTo("loaded");
        redis.call("REPLICAOF", "NO", "ONE");
        app.awaitReplayed();
        assertThat(redis.call("EXISTS", "shop:2")).isEqualTo(0L);
    }

    @ParameterizedTest
    @EnumSource
    void holdsTheCapAfterAFlushAndInAMassExpiry(Strategy strategy) throws Exception {
        RegionSettings region = RegionSettings.defaults()
                .withStrategy(strategy)
                .withMaxConcurrentLoads(4)
                // A stall of a busy machine must not make the queue look too long to be served.
                .withLoadTimeout(Duration.ofMinutes(10))
                .withTtl(Duration.ofMillis(50));
        App app = app(redis.port(), with(PATIENT, region));

        crowd(app, 40, 5, 0);
        pass(50);
        crowd(app, 40, 5, 0);
        redis.call("FLUSHALL");
        crowd(app, 40, 5, 0);

        assertThat(database.queries).hasValueGreaterThan(300);
        assertThat(database.peak).hasValueBetween(1, 4);
    }

    @Test
    void namesTheOverloadWhenNoPermitComesInTime() throws Exception {
        redis.kill();
        RegionSettings region =
                RegionSettings.defaults().withMaxConcurrentLoads(1).withLoadTimeout(Duration.ofMillis(200));
        App app = app(redis.port(), with(PATIENT, region));
        CompletableFuture<String> row = new CompletableFuture<>();
        Future<String> holder = inBackground(() -> app.texts.get(1, id -> row.join()));
        eventually().until(() -> app.region().activeLoads() == 1);

        assertThatThrownBy(() -> app.texts.get(2, database)).isInstanceOf(CacheOverloadException.class);

        row.complete("row");
        assertThat(holder.get()).isEqualTo("row");
        assertThat(database.queries).hasValue(0);
    }

    @Test
    void reusesAnOutageLoadUntilItIsEvicted() throws Exception {
        redis.kill();
        App app = app(redis.port(), builder -> builder.outageTtl(Duration.ofHours(1)));
        CompletableFuture<String> row = new CompletableFuture<>();
        Future<String> overtaken = inBackground(() -> app.texts.get(1, id -> row.join()));
        eventually().until(() -> app.region().activeLoads() == 1);

        app.texts.evict(1);
        assertThat(app.read(1, "second")).isEqualTo("second");
        row.complete("first");
        assertThat(overtaken.get()).isEqualTo("first");

        assertThat(app.read(1, "third")).isEqualTo("second");
        app.texts.evict(1);
        assertThat(app.read(1, "third")).isEqualTo("third");
    }

    @Test
    void logsOneLineWhenAnOutageStartsAndOneWhenItEnds() {
        App app = app(redis.port(), PATIENT);
        app.awaitUsing(redis);
        List<String> log = logAbout(redis.port());

        redis.kill();
        app.awaitOutage();
        for (int id = 0; id < 200; id++) {
            app.read(id, "row");
            app.texts.evict(id);
        }
        pass(500);
        redis.restart();
        app.awaitUsing(redis);

        eventually().until(() -> log.size() >= 2);
        assertThat(log).hasSize(2);
        assertThat(log.get(0)).startsWith("WARN").contains("out of reach");
        assertThat(log.get(1)).startsWith("INFO").contains("is back");
    }

    @Test
    void staysOutOfOutageModeWhenOneSlowCommandTimesOutACrowd() throws Exception {
        FaultProxy network = own(FaultProxy.to(redis));
        App app = app(network.port(), builder -> builder.redisTimeout(Duration.ofSeconds(3)));
        app.awaitUsing(redis);
        List<String> log = logAbout(network.port());

        var slow = network.holdReply(App.PREFIX);
        crowd(app, 20, 1, 0);
        pass(200);
        slow.release();

        assertThat(app.count(Count.OUTAGE_READS)).isPositive();
        app.cache(1, "row 1");
        assertThat(log).isEmpty();
    }

    @Test
    void waitsForABatchOfUnexpectedlyLargeValuesWhileTheyKeepArriving() {
        FaultProxy network = own(FaultProxy.to(redis));
        App app = app(network.port(), builder -> builder.redisTimeout(Duration.ofSeconds(2)));
        app.awaitUsing(redis);
        List<Integer> ids = IntStream.range(0, 50).boxed().toList();
        ids.forEach(id -> redis.call("SET", App.PREFIX + id, '"' + "x".repeat(1 << 16) + '"'));

        // The delay comes before every 64 KiB, so the one reply takes longer than the timeout.
        network.delay(Duration.ofMillis(50));

        assertThat(app.texts.getAll(ids, missing -> Map.of()).keySet()).hasSameElementsAs(ids);
    }

    @Test
    void neverSendsTheReadsOfCallersWhoGaveUpInTheQueue() throws Exception {
        FaultProxy network = own(FaultProxy.to(redis));
        App app = app(network.port(), IMPATIENT);
        String large = "x".repeat(1 << 20);
        app.cache(5_000, large);
        redis.call("CONFIG", "RESETSTAT");

        var slow = network.holdReply(App.PREFIX);
        crowd(app, 20, 1, 0);
        slow.release();

        app.cache(5_000, large);
        // Large reads go out two at a time.
        assertThat(Long.parseLong(redis.info("keyspace_misses"))).isLessThan(10);
    }

    @Test
    void servesStaleThroughADatabaseOutageWithoutHammeringItUntilMaxStale() {
        RegionSettings region =
                RegionSettings.defaults().withStrategy(Strategy.LOGICAL_EXPIRE).withTtl(Duration.ofMillis(1));
        App app = app(redis.port(), with(PATIENT, region));
        AtomicInteger attempts = new AtomicInteger();
        Function<Integer, String> down = id -> {
            attempts.incrementAndGet();
            throw new IllegalStateException("the database is down");
        };
        app.awaitUsing(redis);
        app.read(1, "old");

        eventually().until(() -> app.texts.get(1, down).equals("old") && app.count(Count.REBUILD_FAILURES) > 0);
        for (int call = 0; call < 2_000; call++) {
            assertThat(app.texts.get(1, down)).isEqualTo("old");
        }
        assertThat(attempts).hasValueBetween(1, 20);

        App strict = app(redis.port(), with(PATIENT, region.withMaxStale(Duration.ofMillis(50))));
        strict.read(2, "old");
        pass(100);
        assertThatThrownBy(() -> strict.texts.get(2, down)).hasMessage("the database is down");
    }

    /** Has each thread make its calls over 1,000 ids, and checks every answer. */
    private void crowd(App app, int threads, int calls, long pauseMillis) throws Exception {
        List<Future<Integer>> callers = IntStream.range(0, threads)
                .mapToObj(thread -> inBackground(() -> {
                    for (int call = 0; call < calls; call++) {
                        int id = (thread * calls + call) % 1_000;
                        assertThat(app.texts.get(id, database)).isEqualTo("row " + id);
                        LockSupport.parkNanos(pauseMillis * 1_000_000);
                    }
                    return calls;
                }))
                .toList();
        for (Future<Integer> caller : callers) {
            caller.get();
        }
    }
}
