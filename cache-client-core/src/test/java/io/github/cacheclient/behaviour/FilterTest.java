package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionSettings.Bloom;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.extension.FilterStatus.State;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FilterTest extends OnRedis {
    private static final RegionSettings FILTERED = DEFAULTS.withBloom(new Bloom(1_000));

    private DefaultCacheClient clientWithFilterOfShops1To3() {
        DefaultCacheClient client = client(FILTERED);
        assertThat(shops(client).rebuildFilter(() -> ids(1, 3).stream())).isTrue();
        return client;
    }

    private void assertLetsAllThrough(DefaultCacheClient client, State why) {
        assertThat(state(client).filterStatus().state()).isEqualTo(why);
        assertThat(shops(client).get(99L, db::load)).isEqualTo(new Shop(99, "old"));
    }

    /** {@code -Dfilter.ids=1000000} runs it at full size. */
    @Test
    void unknownIdsCauseAtMostTwiceTheConfiguredShareOfLoadsAndKeys() {
        int size = Integer.getInteger("filter.ids", 20_000);
        DefaultCacheClient client = client(DEFAULTS.withBloom(new Bloom(size)).withNullTtl(Duration.ofMinutes(30)));
        assertThat(shops(client)
                        .rebuildFilter(() -> LongStream.rangeClosed(1, size).boxed()))
                .isTrue();
        assertThat(redis.calls("setbit")).isZero();
        for (long first = -size; first < 0; first += 10_000) {
            assertThat(shops(client).getAll(ids(first, first + 9_999), db::loadAll))
                    .isEmpty();
        }

        System.out.printf(
                "%d unknown ids: %d loaded, %d new keys%n",
                size, db.loads(), keys(SHOP + "*").size());
        assertThat(db.loads()).isLessThanOrEqualTo(size / 500);
        assertThat(keys(SHOP + "*")).hasSize(db.loads());
        assertThat(count(Count.FILTER_REJECTIONS, client)).isEqualTo(size - db.loads());
        assertThat(shops(client).getAll(ids(size - 999, size), db::loadAll)).hasSize(1_000);
    }

    @ParameterizedTest
    @EnumSource
    void aRejectionOnAnyInstanceLoadsNothingAndStoresNothing(Strategy strategy) {
        clientWithFilterOfShops1To3();

        assertThat(query(client(FILTERED), strategy, 99, Shop.class, OnRedis::never))
                .isNull();
        assertThat(keys(SHOP + "*")).isEmpty();
    }

    @Test
    void aFilterThatStopsWorkingSaysSoOnce() {
        CacheRegion<Long, Shop> shops = shops(clientWithFilterOfShops1To3());
        List<String> logs = logs();
        redis.call("FLUSHALL");
        shops.getAll(ids(90, 99), db::loadAll);

        assertThat(logs).singleElement().asString().contains(SHOP, "rebuildFilter");
    }

    @Test
    void aHitDoesNotAskTheFilter() {
        CacheRegion<Long, Shop> shops = shops(clientWithFilterOfShops1To3());
        shops.get(1L, db::load);
        redis.call("CONFIG", "RESETSTAT");

        assertThat(shops.get(1L, OnRedis::never)).isNotNull();
        assertThat(redis.calls("getrange")).isZero();
    }

    @Test
    void everyWriteAddsItsId() {
        DefaultCacheClient client = clientWithFilterOfShops1To3();
        shops(client).evict(4L);
        shops(client).put(5L, new Shop(5, "old"));
        client.evict(SHOP, "6");
        client.set(SHOP + 7, new Shop(7, "old"), 1, MINUTES);
        client.setWithLogicalExpire(SHOP + 8, new Shop(8, "old"), 1, MINUTES);
        client.evict("cache:", "shop:9");
        shops(client).clear();

        assertThat(shops(client).getAll(ids(1, 10), db::loadAll).keySet()).containsExactlyElementsOf(ids(1, 9));
    }

    @Test
    void anIdThatWarmUpFoundStaysReadableWhileItIsCached() {
        CacheRegion<Long, Shop> shops = shops(clientWithFilterOfShops1To3());
        shops.warmUp(List.of(99L), db::loadAll);

        assertThat(shops.get(99L, OnRedis::never)).isEqualTo(new Shop(99, "old"));
    }

    @Test
    void anAddNeverCreatesABitmap() {
        DefaultCacheClient client = client(FILTERED);
        shops(client).evict(1L);

        assertThat(keys("*")).isEmpty();
        assertLetsAllThrough(client, State.MISSING);
    }

    @Test
    void aFilterOfAnotherShapeLetsAllThroughAndGoesWhenItMissesAnAdd() {
        DefaultCacheClient built = clientWithFilterOfShops1To3();
        DefaultCacheClient resized = client(DEFAULTS.withBloom(new Bloom(2_000)));
        assertLetsAllThrough(resized, State.MISMATCHED);
        shops(resized).evict(99L);

        assertLetsAllThrough(built, State.MISSING);
    }

    @Test
    void aFilterOlderThanMaxAgeLetsAllThrough() {
        clientWithFilterOfShops1To3();
        DefaultCacheClient strict = client(DEFAULTS.withBloom(new Bloom(1_000, 0.001, Duration.ofMillis(1))));
        until(() -> state(strict).filterStatus().age().toMillis() > 1);

        assertLetsAllThrough(strict, State.EXPIRED);
    }

    @Test
    void anIdInsertedDuringARebuildIsKept() {
        DefaultCacheClient client = client(FILTERED);
        Call<Boolean> rebuild = start(() -> shops(client).rebuildFilter(() -> gate.passWith(Stream.of(1L))));
        gate.awaitArrivals(1);
        assertLetsAllThrough(client, State.MISSING);
        shops(client(FILTERED)).evict(2L);
        gate.open();

        assertThat(rebuild.result()).isTrue();
        assertThat(shops(client).getAll(ids(1, 3), db::loadAll)).containsOnlyKeys(1L, 2L);
    }

    @Test
    void aRebuildThatLostItsStagingBitmapInstallsNothing() {
        DefaultCacheClient client = client(FILTERED);

        assertThat(shops(client).rebuildFilter(() -> {
                    shops(client).evict(99L);
                    redis.call("FLUSHALL");
                    return Stream.of(1L);
                }))
                .isFalse();
        assertThat(keys("*")).isEmpty();
        assertLetsAllThrough(client, State.MISSING);
    }

    @Test
    void aLaterRebuildTakesOverFromAnEarlierOne() {
        CacheRegion<Long, Shop> shops = shops(client(FILTERED));
        Call<Boolean> earlier = start(() -> shops.rebuildFilter(() -> gate.passWith(Stream.of(1L))));
        gate.awaitArrivals(1);
        shops.evict(2L);
        Gate laterGate = new Gate();
        Call<Boolean> later = start(() -> shops.rebuildFilter(() -> laterGate.passWith(Stream.of(1L, 2L))));
        laterGate.awaitArrivals(1);
        gate.open();
        assertThat(earlier.result()).isFalse();
        laterGate.open();

        assertThat(later.result()).isTrue();
        assertThat(shops.getAll(ids(1, 3), db::loadAll)).containsOnlyKeys(1L, 2L);
    }

    @Test
    void aFailedRebuildClosesItsStreamAndKeepsTheOldFilter() {
        CacheRegion<Long, Shop> shops = shops(clientWithFilterOfShops1To3());
        AtomicBoolean closed = new AtomicBoolean();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> shops.rebuildFilter(() -> Stream.of(1L, null).onClose(() -> closed.set(true))));
        assertThat(closed).isTrue();
        assertThat(shops.getAll(ids(1, 4), db::loadAll)).containsOnlyKeys(1L, 2L, 3L);
    }

    @Test
    void noExistingIdIsReportedAbsentWhileInsertsRaceWithRebuildsAndFlushes() {
        CacheRegion<Long, Shop> writer = shops(client(FILTERED));
        CacheRegion<Long, Shop> reader = shops(client(FILTERED));
        AtomicLong newest = new AtomicLong();
        Supplier<Stream<Long>> snapshotThatAnInsertOvertakes = () -> {
            long last = newest.get();
            until(() -> newest.get() > last + 1);
            return ids(1, last).stream();
        };
        Call<Integer> rebuilds = start(() -> {
            int installed = 0;
            for (int round = 0; round < 40; round++) {
                installed += reader.rebuildFilter(snapshotThatAnInsertOvertakes) ? 1 : 0;
                if (round % 7 == 0) {
                    redis.call("FLUSHALL");
                }
            }
            return installed;
        });
        do {
            long id = newest.incrementAndGet();
            writer.evict(id);
            List<Long> recent = ids(Math.max(1, id - 20), id);
            template().delete(recent.stream().map(each -> SHOP + each).toList());
            assertThat(reader.getAll(recent, db::loadAll)).containsOnlyKeys(recent);
        } while (!rebuilds.isDone());

        assertThat(rebuilds.result()).isEqualTo(40);
    }

    @Test
    void aFilterIsNotTrustedOnARestartedServerWhoseSnapshotLacksAnId() {
        RedisServer server = closing(RedisServer.start());
        FaultProxy proxy = closing(FaultProxy.to(server));
        DefaultCacheClient writer = client(templateThrough(proxy), FILTERED, builder -> builder);
        DefaultCacheClient reader = client(templateThrough(proxy), FILTERED, builder -> builder);
        shops(writer).rebuildFilter(() -> Stream.of(1L));
        server.call("SAVE");
        shops(writer).evict(99L);
        writer.close();
        server.restart();
        until(() -> state(reader).filterStatus().state() != State.UNREACHABLE);

        assertLetsAllThrough(reader, State.MISMATCHED);
    }

    @Test
    void anOverFullFilterSaysSo() {
        DefaultCacheClient client = client(FILTERED);
        List<String> logs = logs();
        shops(client).rebuildFilter(() -> ids(1, 1_000).stream());
        assertThat(state(client).filterStatus().state()).isEqualTo(State.ACTIVE);
        assertThat(state(client).filterStatus().fill()).isBetween(0.45, 0.55);
        shops(client).rebuildFilter(() -> ids(1, 2_000).stream());

        assertThat(state(client).filterStatus().state()).isEqualTo(State.OVERFULL);
        assertThat(logs).singleElement().asString().contains("over-full", "bloom.expected-ids");
    }

    @Test
    void aRegionWithoutAFilterSaysHowToGetOne() {
        assertThatIllegalStateException()
                .isThrownBy(() -> shops(client()).rebuildFilter(Stream::of))
                .withMessageContaining("bloom.expected-ids");
    }
}
