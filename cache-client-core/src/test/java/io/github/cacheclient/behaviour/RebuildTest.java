package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.micrometer.context.ContextRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class RebuildTest extends OnRedis {
    private static final String LOCK = "cache-client:lock:" + KEY;
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final ThreadLocal<String> TRACE = new ThreadLocal<>();

    private final Tasks rebuilds = new Tasks();
    private final AtomicInteger failedLoads = new AtomicInteger();

    private DefaultCacheClient clientWithHeldRebuilds() {
        return client(LOGICAL, builder -> builder.rebuildExecutor(rebuilds));
    }

    private Shop databaseDown(Long id) {
        failedLoads.incrementAndGet();
        throw new IllegalStateException("No connection for shop " + id);
    }

    @Test
    void anExpiredValueIsServedAtOnceWhileOneInstanceRebuildsIt() {
        DefaultCacheClient first = client(LOGICAL);
        DefaultCacheClient second = clientWithHeldRebuilds();
        storeExpired(1);

        assertThat(Call.results(startEach(20, i -> shops(first).get(1L, db.heldAt(gate)))))
                .containsOnly(new Shop(1, "stale"));
        gate.awaitArrivals(1);
        assertThat(shops(second).get(1L, db::load).getName()).isEqualTo("stale");
        assertThat(rebuilds.runAll()).isOne();
        assertThat(pttl(LOCK)).isPositive();
        gate.open();

        until(() -> stored(LOCK) == null);
        assertThat(shops(second).get(1L, OnRedis::never).getName()).isEqualTo("old");
        assertThat(db.loads()).isOne();
        assertThat(count(Count.STALE_SERVES, first, second)).isEqualTo(21);
    }

    @Test
    void manyReadsOfAnExpiredKeyQueueOneRebuild() {
        CacheRegion<Long, Shop> shops = shops(clientWithHeldRebuilds());
        storeExpired(1);
        IntStream.range(0, 20).forEach(i -> shops.get(1L, db::load));

        assertThat(rebuilds.waiting).hasSize(1);
    }

    @Test
    void aRebuildThatComesSecondFindsTheWorkDone() {
        storeExpired(1);
        shops(clientWithHeldRebuilds()).get(1L, db::load);
        shops(clientWithHeldRebuilds()).get(1L, db::load);
        rebuilds.waiting.remove().run();
        until(() -> stored(LOCK) == null);

        assertThat(rebuilds.runAll()).isOne();
        assertThat(db.loads()).isOne();
    }

    @Test
    void aRebuildThatFindsTheRowGoneStoresAbsence() {
        storeExpired(-1);
        shops(clientWithHeldRebuilds()).get(-1L, db::load);
        rebuilds.runAll();

        assertThat(stored(SHOP + -1)).isEmpty();
        assertThat(pttl(SHOP + -1)).isPositive();
    }

    @Test
    void aRejectedRebuildServesStaleLeavesNoLockAndIsTriedAgain() {
        AtomicBoolean full = new AtomicBoolean(true);
        DefaultCacheClient client = client(
                LOGICAL,
                builder -> builder.rebuildExecutor(task -> {
                    if (full.get()) {
                        throw new RejectedExecutionException();
                    }
                    task.run();
                }));
        storeExpired(1);

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("stale");
        assertThat(keys("*")).containsExactly(KEY);
        assertThat(count(Count.REBUILD_REJECTIONS, client)).isOne();
        full.set(false);
        until(() -> shops(client).get(1L, db::load).getName().equals("old"));
    }

    @Test
    void anInterruptedRebuildServesStaleFreesItsLockAndIsCountedWithoutAWarning() {
        List<String> logs = logs();
        DefaultCacheClient client = clientWithHeldRebuilds();
        storeExpired(1);
        shops(client).get(1L, db.heldAt(gate));
        Call<Integer> rebuild = start(rebuilds::runAll);
        gate.awaitArrivals(1);
        rebuild.interrupt();

        assertThat(rebuild.result()).isOne();
        until(() -> stored(LOCK) == null);
        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("stale");
        assertThat(count(Count.REBUILD_FAILURES, client)).isOne();
        assertThat(logs).isEmpty();
    }

    @Test
    void aFailedRebuildKeepsTheOldValueIsLoggedAndBacksOff() {
        List<String> logs = logs();
        CacheRegion<Long, Shop> shops = shops(client(LOGICAL, builder -> builder.rebuildExecutor(Runnable::run)));
        storeExpired(1);
        long start = System.nanoTime();
        assertThat(shops.get(1L, this::databaseDown).getName()).isEqualTo("stale");

        until(() -> shops.get(1L, db::load).getName().equals("old"));
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        assertThat(logs).singleElement().asString().contains(KEY, "failed");
    }

    @Test
    void aDatabaseOutageIsServedStaleWithoutAQueryForEachKey() {
        CacheRegion<Long, Shop> shops = shops(clientWithHeldRebuilds());
        ids(1, 300).forEach(OnRedis::storeExpired);
        long start = System.nanoTime();
        for (long id : ids(1, 300)) {
            assertThat(shops.get(id, this::databaseDown).getName()).isEqualTo("stale");
            rebuilds.runAll();
        }

        // Three failures are free, and each further one starts a pause of 250 ms or more.
        assertThat(failedLoads.get()).isBetween(4, 4 + (int) NANOSECONDS.toMillis(System.nanoTime() - start) / 250);
    }

    @Test
    void aValueIsServedUpToMaxStaleAndNoLonger() {
        CacheRegion<Long, Shop> shops = shops(clientWithHeldRebuilds());
        storeExpired(1, Duration.ofMinutes(59));
        storeExpired(2, Duration.ofMinutes(61));
        storeExpired(3, Duration.ofDays(3650));

        assertThat(shops.get(1L, this::databaseDown).getName()).isEqualTo("stale");
        assertThatIllegalStateException().isThrownBy(() -> shops.get(2L, this::databaseDown));
        assertThat(shops(client(LOGICAL.withMaxStale(RegionSettings.UNLIMITED)))
                        .get(3L, db::load)
                        .getName())
                .isEqualTo("stale");
    }

    @Test
    void aRebuildHasTheCallersContextAndLeavesItsThreadClean() {
        ContextRegistry.getInstance().registerThreadLocalAccessor("trace", TRACE);
        closing(() -> ContextRegistry.getInstance().removeThreadLocalAccessor("trace"));
        DefaultCacheClient client = client(
                LOGICAL,
                builder -> builder.rebuildExecutor(rebuilds).taskDecorator(task -> {
                    String tenant = TENANT.get();
                    return () -> {
                        TENANT.set(tenant);
                        task.run();
                        TENANT.remove();
                    };
                }));
        Supplier<String> context = () -> TENANT.get() + " " + TRACE.get() + " " + MDC.get("request");
        storeExpired(1);
        start(() -> {
                    TENANT.set("acme");
                    TRACE.set("t1");
                    MDC.put("request", "r1");
                    return shops(client).get(1L, id -> new Shop(id, context.get()));
                })
                .awaitEnd();

        assertThat(rebuilds.runAll()).isOne();
        assertThat(context.get()).isEqualTo("null null null");
        assertThat(shops(client).get(1L, OnRedis::never).getName()).isEqualTo("acme t1 r1");
    }
}
