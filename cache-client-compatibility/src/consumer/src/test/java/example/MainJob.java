package example;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** What must work on every Boot line, driver and topology. It uses the shops 1 to 20. */
final class MainJob {
    private static final String SHOP = "cache:shop:";

    private final CacheClient cache;
    private final ShopTable table;

    MainJob(Running application) {
        this.cache = application.context().getBean("cacheClient", CacheClient.class);
        this.table = application.bean(ShopTable.class);
    }

    void run() {
        eachStrategyLoadsOnceAndSeesAnEviction();
        anExpiredValueIsRebuilt();
        batchesClearAndTheFilterWork();
    }

    private void eachStrategyLoadsOnceAndSeesAnEviction() {
        for (String name : List.of("tea", "coffee")) {
            List<Shop> rows = List.of(table.save(1, name), table.save(2, name), table.save(3, name));
            LongStream.rangeClosed(1, 4).forEach(id -> cache.evict(SHOP, id));
            table.queries.set(0);
            for (int round = 0; round < 3; round++) {
                assertThat(List.of(
                                cache.queryWithPassThrough(SHOP, 1L, Shop.class, table::find),
                                cache.queryWithMutex(SHOP, 2L, Shop.class, table::find),
                                cache.queryWithLogicalExpire(SHOP, 3L, Shop.class, table::find)))
                        .isEqualTo(rows);
                assertThat(cache.queryWithMutex(SHOP, 4L, Shop.class, table::find))
                        .isNull();
            }
            assertThat(table.queries).hasValue(4);
        }
    }

    private void anExpiredValueIsRebuilt() {
        cache.setWithLogicalExpire(SHOP + 5, Shop.named(5, "old"), 1, MILLISECONDS);
        Shop row = table.save(5, "new");
        await().until(() -> row.equals(cache.queryWithLogicalExpire(SHOP, 5L, Shop.class, table::find)));
    }

    private void batchesClearAndTheFilterWork() {
        CacheRegion<Long, Shop> known = cache.region("cache:known:", Shop.class);
        List<Long> ids = LongStream.rangeClosed(11, 20).boxed().toList();
        ids.forEach(id -> table.save(id, "listed"));
        assertThat(known.rebuildFilter(ids::stream)).isTrue();
        table.queries.set(0);

        assertThat(known.getAll(ids, this::findAll)).hasSize(10);
        assertThat(known.getAll(ids, this::findAll)).hasSize(10);
        assertThat(known.get(999L, table::find)).isNull();

        assertThat(table.queries).hasValue(10);
        assertThat(known.clear()).isEqualTo(10);
    }

    private Map<Long, Shop> findAll(Set<Long> ids) {
        Map<Long, Shop> rows = new LinkedHashMap<>();
        ids.forEach(id -> rows.put(id, table.find(id)));
        return rows;
    }

    /** Shows that the tier answers, by Redis's count of reads, and that a bare DEL reaches it. */
    void runOnTheLocalTier(ToLongFunction<String> callsOf, Runnable deleteHotKey) {
        CacheRegion<Long, Shop> hot = cache.region("cache:hot:", Shop.class);
        LongSupplier redisReads = () -> callsOf.applyAsLong("get") + callsOf.applyAsLong("mget");
        await().until(() -> {
            long before = redisReads.getAsLong();
            LongStream.range(0, 100).forEach(n -> hot.get(1L, id -> Shop.named(id, "old")));
            return redisReads.getAsLong() - before < 10;
        });

        deleteHotKey.run();

        await().until(() -> hot.get(1L, id -> Shop.named(id, "new")).name().equals("new"));
    }
}
