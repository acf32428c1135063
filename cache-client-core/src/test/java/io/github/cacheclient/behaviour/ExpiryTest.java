package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A TTL that depends on the value, and expired values that stand in for a failing loader. */
class ExpiryTest extends OnRedis {
    private static final RegionSettings FORGIVING = DEFAULTS.withStaleIfError(Duration.ofMinutes(10));

    private final RuntimeException down = new IllegalStateException("the database is down");
    private final AtomicInteger failures = new AtomicInteger();

    private Shop failing(Long id) {
        failures.incrementAndGet();
        throw down;
    }

    @ParameterizedTest
    @EnumSource
    void aValuesOwnTtlIsACeilingEvenWhereStaleValuesAreServed(Strategy strategy) {
        CacheRegion<Long, Shop> offers =
                shops(client(FORGIVING.withStrategy(strategy))).withTtl(shop -> Duration.ofHours(shop.getId()));
        offers.getAll(List.of(1L, -1L), db::loadAll);
        offers.put(2L, new Shop(2, "put"));

        assertThat(Duration.ofMillis(pttl(KEY))).isBetween(Duration.ofMinutes(53), Duration.ofHours(1));
        assertThat(Duration.ofMillis(pttl(SHOP + 2))).isBetween(Duration.ofMinutes(107), Duration.ofHours(2));
        assertThat(Duration.ofMillis(pttl(SHOP + -1))).isBetween(Duration.ofMinutes(1), Duration.ofMinutes(2));
    }

    @Test
    void itIsACeilingInTheLocalTier() {
        DefaultCacheClient client = tracking(client(DEFAULTS.withLocalTier()));
        CacheRegion<Long, Shop> offers = shops(client).withTtl(shop -> Duration.ofMillis(400));
        fromLocalTier(client, () -> offers.get(1L, db::load));
        long cachedBy = System.nanoTime();

        until(() -> System.nanoTime() - cachedBy > Duration.ofMillis(401).toNanos());

        assertThat(offers.getIfPresent(1L)).isNull();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1})
    void zeroOrLessIsReturnedButNotCached(long seconds) {
        DefaultCacheClient client = client();
        CacheRegion<Long, Shop> ended = shops(client).withTtl(shop -> Duration.ofSeconds(seconds));
        shops(client).get(2L, db::load);

        assertThat(ended.get(1L, db::load)).isEqualTo(new Shop(1, "old"));
        ended.put(2L, new Shop(2, "ended"));

        until(() -> keys("*").isEmpty());
    }

    @Test
    void itsWriteBackIsFenced() {
        DefaultCacheClient client = client();
        Call<Shop> load =
                start(() -> shops(client).withTtl(shop -> Duration.ofHours(1)).get(1L, db.heldAt(gate)));
        gate.awaitArrivals(1);
        shops(client).evict(1L);
        gate.open();
        load.result();

        assertThat(stored(KEY)).isNull();
    }

    @Test
    void aHealthyLoaderAlwaysGivesAFreshValueWhichIsKeptPastItsTtl() {
        storeExpired(1);

        assertThat(shops(client(FORGIVING)).get(1L, db::load).getName()).isEqualTo("old");
        assertThat(Duration.ofMillis(pttl(KEY))).isBetween(Duration.ofMinutes(36), Duration.ofMinutes(40));
    }

    @Test
    void aFailingLoaderGivesTheExpiredValueAndBacksOffUntilItWorks() {
        DefaultCacheClient client = client(FORGIVING);
        storeExpired(1);

        for (int read = 0; read < 200; read++) {
            assertThat(shops(client).get(1L, this::failing).getName()).isEqualTo("stale");
        }

        assertThat(failures.get()).isBetween(1, 20);
        assertThat(count(Count.STALE_SERVES, client)).isEqualTo(200);
        until(() -> shops(client).get(1L, db::load).getName().equals("old"));
    }

    @Test
    void thoseWhoSharedTheFailedLoadGetTheExpiredValueToo() {
        DefaultCacheClient client = client(FORGIVING);
        storeExpired(1);
        Call<Shop> loading = start(() -> shops(client).get(1L, id -> gate.passAndThrow(down)));
        gate.awaitArrivals(1);
        Call<Shop> waiting = startWaiter(client, OnRedis::never);
        gate.open();

        assertThat(Call.results(List.of(loading, waiting))).containsOnly(new Shop(1, "stale"));
    }

    @Test
    void itWorksWithoutSharingAndWithoutBlocking() {
        DefaultCacheClient client = client(FORGIVING);
        ids(1, 3).forEach(OnRedis::storeExpired);

        assertThat(client.extension()
                        .<Shop>region("shop", SHOP, Shop.class)
                        .unshared()
                        .get(1L, id -> failing(1L)))
                .isEqualTo(new Shop(1, "stale"));
        assertThat(shops(client)
                        .async()
                        .getAll(ids(2, 3), ids -> CompletableFuture.failedFuture(down))
                        .join())
                .containsOnlyKeys(2L, 3L);
    }

    @Test
    void aValueThatIsEvictedDuringTheFailingLoadIsNotServed() {
        DefaultCacheClient client = client(FORGIVING);
        storeExpired(1);
        Call<Shop> loading = start(() -> shops(client).get(1L, id -> gate.passAndThrow(down)));
        gate.awaitArrivals(1);
        redis.call("DEL", KEY);
        gate.open();

        assertThat(loading.failure()).isSameAs(down);
    }

    @Test
    void theFailureComesThroughIfAnyIdHasNoValueRecentEnough() {
        CacheRegion<Long, Shop> shops = shops(client(FORGIVING));
        storeExpired(1);
        storeExpired(2, Duration.ofMinutes(11));

        assertThatThrownBy(() -> shops.get(2L, this::failing)).isSameAs(down);
        assertThatThrownBy(() -> shops.getAll(List.of(1L, 3L), ids -> Map.of(1L, failing(1L))))
                .isSameAs(down);
    }

    @Test
    void itIsOffByDefault() {
        storeExpired(1);

        assertThatThrownBy(() -> shops(client()).get(1L, this::failing)).isSameAs(down);
    }
}
