package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamespaceTest extends OnRedis {
    private static final RegionSettings FILTERED = DEFAULTS.withBloom(new RegionSettings.Bloom(1_000));

    private DefaultCacheClient in(String namespace, RegionSettings settings) {
        return client(settings, builder -> builder.namespace(namespace));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void everyKeyStartsWithItTheClientsOwnIncluded(boolean interop) {
        DefaultCacheClient client = tracking(client(
                FILTERED.withLocalTier(),
                builder -> builder.namespace("staging:").interop(interop)));
        CacheRegion<Long, Shop> shops = shops(client);
        shops.rebuildFilter(() -> ids(1, 9).stream());
        storeExpired(2);
        redis.call("RENAME", SHOP + 2, "staging:" + SHOP + 2);
        startHeldLoad(client, gate);
        start(() -> shops.get(2L, db.heldAt(gate)));
        gate.awaitArrivals(2);
        shops.put(3L, new Shop(3, "put"));
        client.set("plain", "text", 1, TimeUnit.HOURS);

        assertThat(keys("*"))
                .contains("staging:" + SHOP + 3, "staging:plain")
                .anyMatch(key -> key.startsWith("staging:cache-client:lock:"))
                .allMatch(key -> key.startsWith("staging:"));
    }

    @Test
    void evictionsClearsAndFiltersKeepToItEvenIfItLooksLikeAPattern() {
        CacheRegion<Long, Shop> mine = shops(in("*:", FILTERED));
        CacheRegion<Long, Shop> theirs = shops(in("b:", FILTERED));
        mine.rebuildFilter(() -> Stream.of(1L, 2L));
        assertThat(mine.getAll(ids(1, 3), db::loadAll)).containsOnlyKeys(1L, 2L);
        assertThat(theirs.getAll(ids(1, 3), db::loadAll)).containsOnlyKeys(1L, 2L, 3L);

        mine.evict(1L);

        assertThat(mine.clear()).isOne();
        assertThat(theirs.getAll(ids(1, 3), OnRedis::never)).hasSize(3);
    }

    @Test
    void theLocalTierHearsOfItsOwnKeys() {
        DefaultCacheClient reader = tracking(in("staging:", DEFAULTS.withLocalTier()));
        CacheRegion<Long, Shop> writer = shops(in("staging:", DEFAULTS.withLocalTier()));
        List<Runnable> invalidations = List.of(
                () -> shops(reader).evict(1L),
                () -> writer.evict(1L),
                writer::clear,
                () -> redis.call("DEL", "staging:" + KEY));

        for (Runnable invalidation : invalidations) {
            fromLocalTier(reader, () -> shops(reader).get(1L, db::load));
            invalidation.run();
            until(() -> shops(reader).getIfPresent(1L) == null);
        }
    }
}
