package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LoadCapTest extends OnRedis {
    private static final RegionSettings ONE_AT_A_TIME = DEFAULTS.withMaxConcurrentLoads(1);

    private final AtomicInteger running = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();

    private Shop measured(Long id) {
        peak.accumulateAndGet(running.incrementAndGet(), Math::max);
        gate.pass();
        running.decrementAndGet();
        return db.load(id);
    }

    @ParameterizedTest
    @EnumSource
    void afterFlushAllTheDatabaseSeesAtMostTheCap(Strategy strategy) {
        DefaultCacheClient client = client(DEFAULTS.withStrategy(strategy));
        shops(client).warmUp(ids(1, 100), db::loadAll);
        redis.call("FLUSHALL");
        List<Call<Shop>> calls = startEach(100, i -> shops(client).get(1L + i, this::measured));
        until(() -> count(Count.MISSES, client) == 100
                && gate.arrivals() >= 32
                && calls.stream().filter(Call::isParked).count() + gate.arrivals() >= 100);
        gate.open();

        assertThat(Call.results(calls)).extracting(Shop::getId).isEqualTo(ids(1, 100));
        assertThat(peak).hasValue(32);
        assertThat(state(client).activeLoads()).isZero();
    }

    @Test
    void rebuildsAfterAMassExpiryShareTheCapWithMisses() {
        Tasks rebuilds = new Tasks();
        CacheRegion<Long, Shop> shops =
                shops(client(LOGICAL.withMaxConcurrentLoads(3), builder -> builder.rebuildExecutor(rebuilds)));
        ids(1, 10).forEach(OnRedis::storeExpired);
        ids(1, 10).forEach(id -> shops.get(id, this::measured));
        List<Call<Object>> calls = startEach(20, i -> i < 10 ? rebuilds.runAll() : shops.get(1L + i, this::measured));
        until(() ->
                gate.arrivals() >= 3 && calls.stream().filter(Call::isParked).count() + gate.arrivals() >= 20);
        gate.open();
        calls.forEach(Call::awaitEnd);

        assertThat(db.loadedIds).containsExactlyInAnyOrderElementsOf(ids(1, 20));
        assertThat(peak).hasValue(3);
    }

    @Test
    void aCallerWithoutAPermitGetsTheOverloadExceptionAndLeavesNoLease() {
        DefaultCacheClient client = client(ONE_AT_A_TIME.withLoadTimeout(Duration.ofMillis(200)));
        shops(client).put(3L, new Shop(3, "cached"));
        startHeldLoad(client, gate);

        assertThatThrownBy(() -> shops(client).get(2L, OnRedis::never))
                .isInstanceOf(CacheOverloadException.class)
                .hasMessageContainingAll("region shop", "1 of 1", "max-concurrent-loads");
        assertThat(stored(SHOP + 2)).isNull();
        assertThat(count(Count.OVERLOADS, client)).isOne();
        assertThat(shops(client).get(3L, OnRedis::never).getName()).isEqualTo("cached");
    }

    @Test
    void aRegionHasItsOwnCapAndUnnamedPrefixesShareOne() {
        DefaultCacheClient client = client(
                ONE_AT_A_TIME, builder -> builder.defaults(ONE_AT_A_TIME.withLoadTimeout(Duration.ofMillis(200))));
        start(() -> client.queryWithMutex("a:", 1L, Shop.class, db.heldAt(gate)));
        gate.awaitArrivals(1);

        assertThat(shops(client).get(1L, db::load)).isEqualTo(new Shop(1, "old"));
        assertThatThrownBy(() -> client.queryWithMutex("a:", 2L, Shop.class, OnRedis::never))
                .isInstanceOf(CacheOverloadException.class);

        // An idle prefix may start one load beyond the cap, until twice the cap are running.
        start(() -> client.queryWithMutex("b:", 1L, Shop.class, db.heldAt(gate)));
        gate.awaitArrivals(2);
        assertThatThrownBy(() -> client.queryWithMutex("c:", 1L, Shop.class, OnRedis::never))
                .isInstanceOf(CacheOverloadException.class);
    }

    @Test
    void aLoaderAtTheCapMayLoadAKeyThatAQueuedCallerWants() {
        CacheRegion<Long, Shop> shops = shops(client(ONE_AT_A_TIME));
        Call<Shop> outer = start(() -> shops.get(1L, id -> shops.get(gate.passWith(2L), db::load)));
        gate.awaitArrivals(1);
        Call<Shop> queued = start(() -> shops.get(2L, OnRedis::never));
        until(queued::isParked);
        gate.open();

        assertThat(Call.results(List.of(outer, queued))).containsOnly(new Shop(2, "old"));
    }

    @Test
    void loadersOfTwoFullRegionsMayReadEachOthersRegion() {
        DefaultCacheClient client =
                client(ONE_AT_A_TIME, builder -> builder.region("mall", "cache:mall:", ONE_AT_A_TIME));
        List<CacheRegion<Long, Shop>> regions = List.of(shops(client), client.region("cache:mall:", Shop.class));
        List<Call<Shop>> calls = startEach(
                2, i -> regions.get(i).get(1L, id -> regions.get(1 - i).get(gate.passWith(2L), db::load)));
        gate.awaitArrivals(2);
        gate.open();

        assertThat(Call.results(calls)).containsOnly(new Shop(2, "old"));
    }

    @Test
    void aLoaderThatReadsAnotherRegionKeepsToThatRegionsCap() {
        DefaultCacheClient client = client(ONE_AT_A_TIME.withLoadTimeout(Duration.ofMillis(200)));
        startHeldLoad(client, gate);

        assertThatThrownBy(() -> client.queryWithMutex(
                        "cache:mall:", 2L, Shop.class, id -> shops(client).get(id, OnRedis::never)))
                .isInstanceOf(CacheOverloadException.class);
    }
}
