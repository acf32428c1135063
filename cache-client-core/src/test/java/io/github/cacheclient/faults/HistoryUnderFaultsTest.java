package io.github.cacheclient.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.faults.Deployment.Topology;
import io.github.cacheclient.history.HistoryRun;
import io.github.cacheclient.history.StaleRead;
import io.github.cacheclient.history.Workload;
import io.github.cacheclient.history.Workload.Operation;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisCluster;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The history checker through each fault. Three instances share the keys, each with another strategy, and the last has
 * the local tier. No instance ever reads what it evicted itself; another may, until the evictions have been replayed.
 */
class HistoryUnderFaultsTest extends FaultTest {
    static final Duration LOCAL_BOUND = Duration.ofSeconds(1);
    private static final int LOCAL_INSTANCE = 2;

    private final List<App> apps = new ArrayList<>();
    private Deployment redis;
    private HistoryRun run;

    static UnaryOperator<CacheClientBuilder> settings(UnaryOperator<CacheClientBuilder> base, int instance) {
        Strategy strategy = List.of(Strategy.PASS_THROUGH, Strategy.LOGICAL_EXPIRE, Strategy.MUTEX)
                .get(instance);
        RegionSettings region = RegionSettings.defaults().withStrategy(strategy);
        return with(
                builder -> base.apply(builder).lease(Duration.ofMillis(500)).outageTtl(Duration.ofMillis(100)),
                instance == LOCAL_INSTANCE ? region.withLocalTier() : region);
    }

    @ParameterizedTest
    @EnumSource
    void killAndRestartFromAnOldSnapshot(Driver driver) {
        RedisServer server = startStandalone(driver, PATIENT);
        server.call("SAVE");
        run.awaitWrites(20);

        server.kill();
        writeThroughTheFault();
        server.restart();

        assertFreshOnceReplayed();
    }

    @ParameterizedTest
    @EnumSource
    void freeze(Driver driver) {
        RedisServer server = startStandalone(driver, IMPATIENT);

        server.freeze();
        writeThroughTheFault();
        server.thaw();

        assertFreshOnceReplayed();
    }

    @Test
    void blackHoleForOneInstance() {
        FaultProxy network = startBehindProxy(IMPATIENT, 0);

        network.blackHole();
        writeThroughTheFault();
        network.heal();

        assertFreshOnceReplayed();
    }

    @Test
    void lostReplies() {
        FaultProxy network = startBehindProxy(PATIENT, 0, 1, 2);

        for (int round = 0; round < 15; round++) {
            network.loseReply(List.of("EVALSHA", "!lease:", "GET").get(round % 3))
                    .awaitSprung();
            run.awaitWrites(2);
        }

        assertFreshOnceReplayed();
    }

    @Test
    void scriptFlushes() {
        RedisServer server = startStandalone(Driver.LETTUCE, PATIENT);

        for (int round = 0; round < 30; round++) {
            server.call("SCRIPT", "FLUSH");
            run.awaitWrites(2);
        }

        assertAlwaysFresh();
    }

    @Test
    void outOfMemory() {
        RedisServer server = startStandalone(Driver.LETTUCE, PATIENT);

        server.call("CONFIG", "SET", "maxmemory", 1);
        writeThroughTheFault();
        server.call("CONFIG", "SET", "maxmemory", 0);

        assertFreshOnceReplayed();
    }

    @ParameterizedTest
    @EnumSource(names = {"SENTINEL", "CLUSTER"})
    void failoverFromALivingMasterToAReplicaThatFellBehind(Topology topology) {
        start(Deployment.start(topology), Driver.LETTUCE, PATIENT);
        redis.loseWritesFromNow(0);
        run.awaitWrites(20);

        redis.replaceMaster(0);

        assertFreshOnceReplayed();
    }

    @ParameterizedTest
    @EnumSource(names = {"SENTINEL", "CLUSTER"})
    void deathOfAMasterWhoseReplicaFellBehind(Topology topology) {
        start(Deployment.start(topology), Driver.LETTUCE, PATIENT);
        redis.loseWritesFromNow(0);
        run.awaitWrites(20);

        redis.masterOf(0).kill();
        writeThroughTheFault();
        redis.replaceMaster(0);

        assertFreshOnceReplayed();
    }

    @Test
    void slotMigrations() {
        RedisCluster cluster = RedisCluster.start();
        start(Deployment.of(cluster), Driver.LETTUCE, PATIENT);

        for (int id = 0; id < 4; id++) {
            String key = App.PREFIX + id;
            RedisServer target = cluster.nextMasterAfter(key);
            cluster.beginMigration(key, target);
            run.awaitWrites(10);
            cluster.finishMigration(key, target);
            run.awaitWrites(10);
        }

        assertAlwaysFresh();
    }

    private RedisServer startStandalone(Driver driver, UnaryOperator<CacheClientBuilder> base) {
        start(Deployment.start(Topology.STANDALONE), driver, base);
        return redis.masterOf(0);
    }

    private void start(Deployment servers, Driver driver, UnaryOperator<CacheClientBuilder> base) {
        redis = own(servers);
        for (int instance = 0; instance < 3; instance++) {
            apps.add(app(driver, redis, settings(base, instance)));
        }
        startRun(driver);
    }

    private FaultProxy startBehindProxy(UnaryOperator<CacheClientBuilder> base, Integer... behindIt) {
        redis = own(Deployment.start(Topology.STANDALONE));
        RedisServer server = redis.masterOf(0);
        FaultProxy network = own(FaultProxy.to(server));
        for (int instance = 0; instance < 3; instance++) {
            int port = List.of(behindIt).contains(instance) ? network.port() : server.port();
            apps.add(app(port, settings(base, instance)));
        }
        startRun(Driver.LETTUCE);
        return network;
    }

    private void startRun(Driver driver) {
        run = own(Workload.seeded(3)
                .with(Operation.GET_ALL, Operation.PUT, Operation.WARM_UP)
                .pause(Duration.ofMillis(4))
                .start(apps.stream().map(App::rows).toList()));
        run.awaitWrites(20);
        if (driver == Driver.LETTUCE) {
            eventually().until(() -> apps.get(LOCAL_INSTANCE).count(Count.LOCAL_HITS) > 0);
        }
    }

    private void writeThroughTheFault() {
        run.awaitWrites(30);
        run.pauseWriters();
    }

    private void assertFreshOnceReplayed() {
        assertFreshOnceReplayed(run, apps, redis);
    }

    /** With the writers stopped, nothing but a replay can remove a stale value. */
    static void assertFreshOnceReplayed(HistoryRun run, List<App> apps, Deployment redis) {
        run.pauseWriters();
        apps.forEach(redis::awaitUsedBy);
        pass(LOCAL_BOUND.toMillis());
        long settled = System.nanoTime();
        run.readEverything();

        assertThat(run.takeStaleReads())
                .noneMatch(StaleRead::onEvictingInstance)
                .allMatch(read -> read.startedAt() - settled < 0, "started before the replay had ended");
    }

    private void assertAlwaysFresh() {
        assertThat(run.finish())
                .noneMatch(StaleRead::onEvictingInstance)
                .allMatch(read ->
                        read.instance() == LOCAL_INSTANCE && read.lateness().compareTo(LOCAL_BOUND) < 0);
    }
}
