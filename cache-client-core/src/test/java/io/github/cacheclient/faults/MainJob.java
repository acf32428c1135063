package io.github.cacheclient.faults;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.faults.ClusterTest.Shop;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** All that an application does with a region but clear it, for the tests of unusual servers. */
final class MainJob {
    static final List<Integer> IDS = IntStream.range(0, 40).boxed().toList();
    static final RegionSettings FILTERED =
            RegionSettings.defaults().withBloom(new RegionSettings.Bloom(1_000, 1e-9, Duration.ofHours(1)));

    private MainJob() {}

    /** Runs it on an instance whose region is {@link #FILTERED}, and leaves 42 values. */
    static void run(App app) {
        CacheRegion<Integer, Shop> shops = app.client.region(App.PREFIX, Shop.class);
        assertThat(shops.rebuildFilter(IDS::stream)).isTrue();
        assertThat(shops.getAll(IDS, ids -> rows(ids, "first"))).isEqualTo(rows(IDS, "first"));
        assertThat(shops.getAll(IDS, ids -> rows(ids, "not cached"))).isEqualTo(rows(IDS, "first"));
        assertThat(shops.get(100, id -> new Shop("unknown"))).isNull();
        shops.put(100, new Shop("put"));
        assertThat(shops.get(100, id -> null)).isEqualTo(new Shop("put"));
        shops.evict(101);
        assertThat(shops.get(101, id -> new Shop("inserted"))).isEqualTo(new Shop("inserted"));

        for (int id : IDS) {
            shops.evict(id);
            shops.get(id, overtaken -> {
                shops.evict(id);
                return new Shop("read before the eviction");
            });
            assertThat(shops.get(id, unused -> new Shop("second"))).isEqualTo(new Shop("second"));
        }
        assertThat(shops.getAll(IDS, ids -> rows(ids, "not cached"))).isEqualTo(rows(IDS, "second"));

        app.client.queryWithLogicalExpire("stale:", 1, Shop.class, id -> new Shop("old"), 1, TimeUnit.MILLISECONDS);
        FaultTest.eventually()
                .until(() -> new Shop("new")
                        .equals(app.client.queryWithLogicalExpire("stale:", 1, Shop.class, id -> new Shop("new"))));
        assertThat(app.count(Count.OUTAGE_READS)).isZero();
    }

    private static Map<Integer, Shop> rows(Collection<Integer> ids, String name) {
        return ids.stream().collect(toMap(id -> id, id -> new Shop(name)));
    }
}
