package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class GetAllTest extends OnRedis {
    @ParameterizedTest
    @EnumSource
    void theLoaderIsCalledOnceWithOnlyTheMissingIds(Strategy strategy) {
        CacheRegion<Long, Shop> shops = shops(client(DEFAULTS.withStrategy(strategy)));
        ids(1, 40).forEach(id -> shops.put(id, new Shop(id, "old")));

        assertThat(shops.getAll(ids(1, 100), db::loadAll).values())
                .extracting(Shop::getId)
                .isEqualTo(ids(1, 100));
        assertThat(db.batches).containsExactly(Set.copyOf(ids(41, 100)));
    }

    @Test
    void hitsCostOneCommand() {
        CacheRegion<Long, Shop> shops = shops(client());
        shops.getAll(ids(1, 100), db::loadAll);
        redis.call("CONFIG", "RESETSTAT");

        assertThat(shops.getAll(ids(1, 100), OnRedis::never)).hasSize(100);
        assertThat(redis.calls("mget") + redis.calls("get")).isOne();
    }

    @Test
    void theResultIsInTheOrderAskedWithoutDuplicatesOrMissingRows() {
        CacheRegion<Long, Shop> shops = shops(client());
        List<Long> asked = List.of(9L, -1L, 2L, 9L, 5L);

        assertThat(shops.getAll(asked, db::loadAll).keySet()).containsExactly(9L, 2L, 5L);
        assertThat(shops.getAll(asked, OnRedis::never).keySet()).containsExactly(9L, 2L, 5L);
        assertThat(stored(SHOP + -1)).isEmpty();
        assertThat(shops.getAll(List.of(), OnRedis::never)).isEmpty();
    }

    @Test
    void aLargeBatchGoesInChunks() {
        assertThat(shops(client()).getAll(ids(1, 2_500), db::loadAll)).hasSize(2_500);
        assertThat(db.batches).extracting(Set::size).containsExactly(1_000, 1_000, 500);
    }

    @Test
    void rowsAreMatchedByTheTextOfTheirIdsAndExtraOnesIgnored() {
        CacheRegion<Number, String> region = client().region(SHOP, String.class);

        assertThat(region.getAll(List.of(1L), ids -> Map.of(1, "by an Integer", 2, "not asked")))
                .containsExactly(entry(1L, "by an Integer"));
        assertThat(keys("*")).containsExactly(KEY);
    }

    @Test
    void aLoaderThatFailsOrReturnsNullLeavesNothingBehind() {
        CacheRegion<Long, Shop> shops = shops(client());
        RuntimeException failure = new IllegalStateException("the database is down");
        gate.open();

        assertThatThrownBy(() -> shops.getAll(ids(1, 5), ids -> gate.passAndThrow(failure)))
                .isSameAs(failure);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> shops.getAll(ids(1, 5), ids -> null))
                .withMessageContaining("loader");
        assertThat(keys("*")).isEmpty();
    }

    @Test
    void aBatchLoadsItsOwnIdsBeforeItWaitsForOthers() {
        Call<Shop> single = startHeldLoad(client(), gate);
        CacheRegion<Long, Shop> shops = shops(client());
        Call<Map<Long, Shop>> batch = start(() -> shops.getAll(ids(1, 3), db::loadAll));
        until(() -> json(3, "old").equals(stored(SHOP + 3)));
        gate.open();

        assertThat(batch.result()).hasSize(3).containsEntry(1L, single.result());
        assertThat(db.batches).containsExactly(Set.of(2L, 3L));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 32})
    void overlappingBatchesOnSeveralInstancesLoadEachIdOnce(int cap) {
        List<CacheRegion<Long, Shop>> regions = Stream.generate(
                        () -> shops(client(DEFAULTS.withMaxConcurrentLoads(cap))))
                .limit(3)
                .toList();
        List<Call<Integer>> calls = startEach(12, i -> {
            List<Long> shuffled = new ArrayList<>(ids(1 + 10L * i, 200 + 10L * i));
            Collections.shuffle(shuffled, new Random(i));
            return regions.get(i % 3)
                    .getAll(gate.passWith(shuffled), db::loadAll)
                    .size();
        });
        gate.awaitArrivals(12);
        gate.open();

        assertThat(Call.results(calls)).containsOnly(200);
        assertThat(db.loadedIds.stream().sorted()).isEqualTo(ids(1, 310));
    }

    @Test
    void anEvictionVoidsOnlyItsOwnIdOfABatchInFlight() {
        DefaultCacheClient client = client();
        Call<Map<Long, Shop>> batch =
                start(() -> shops(client).getAll(ids(1, 3), ids -> gate.passWith(db.loadAll(ids))));
        gate.awaitArrivals(1);
        Invalidation.EVICT.after(db, client);
        gate.open();

        assertThat(batch.result()).hasSize(3);
        assertThat(keys("*")).containsExactlyInAnyOrder(SHOP + 2, SHOP + 3);
    }

    @Test
    void expiredEntriesAreServedAndRebuiltAsOneBatch() {
        Tasks rebuilds = new Tasks();
        CacheRegion<Long, Shop> shops = shops(client(LOGICAL, builder -> builder.rebuildExecutor(rebuilds)));
        ids(1, 20).forEach(OnRedis::storeExpired);

        assertThat(shops.getAll(ids(1, 20), db::loadAll).values())
                .extracting(Shop::getName)
                .containsOnly("stale");
        assertThat(rebuilds.runAll()).isOne();
        assertThat(db.batches).containsExactly(Set.copyOf(ids(1, 20)));
        assertThat(shops.getAll(ids(1, 20), OnRedis::never).values())
                .extracting(Shop::getName)
                .containsOnly("old");
    }
}
