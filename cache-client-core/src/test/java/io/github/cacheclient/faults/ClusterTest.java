package io.github.cacheclient.faults;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.testkit.RedisCluster;
import io.github.cacheclient.testkit.RedisServer;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Everything works across slots, and one master's trouble is not the others'. */
class ClusterTest extends FaultTest {
    private static final List<Integer> IDS = IntStream.range(0, 60).boxed().toList();

    private final RedisCluster cluster = own(RedisCluster.start());
    private final Deployment redis = Deployment.of(cluster);

    @ParameterizedTest
    @CsvSource({"LETTUCE,false", "LETTUCE,true", "JEDIS,false", "JEDIS,true"})
    void runsEveryOperationAcrossSlots(Driver driver, boolean interop) {
        RegionSettings filtered =
                RegionSettings.defaults().withBloom(new RegionSettings.Bloom(1_000, 1e-9, Duration.ofHours(1)));
        App app = app(driver, redis, with(builder -> builder.interop(interop), filtered));
        CacheRegion<Integer, Shop> shops = app.client.region(App.PREFIX, Shop.class);
        redis.masterOf(1).call("SET", "{shop:1}neighbour", "kept");

        assertThat(shops.rebuildFilter(IDS::stream)).isTrue();
        assertThat(shops.warmUp(IDS.subList(0, 20), ids -> rows(ids, "warm")).loaded())
                .isEqualTo(20);
        assertThat(shops.getAll(IDS, ids -> rows(ids, "batch")))
                .containsAllEntriesOf(rows(IDS.subList(0, 20), "warm"))
                .containsAllEntriesOf(rows(IDS.subList(20, 60), "batch"));
        assertThat(shops.get(100, id -> new Shop("unknown"))).isNull();
        shops.put(100, new Shop("put"));
        assertThat(shops.get(100, id -> null)).isEqualTo(new Shop("put"));
        shops.evict(101);
        assertThat(shops.get(101, id -> new Shop("inserted"))).isEqualTo(new Shop("inserted"));
        assertThat(shops.clear()).isEqualTo(62);
        assertThat(shops.getAll(IDS, ids -> rows(ids, "again"))).isEqualTo(rows(IDS, "again"));

        for (String prefix : List.of("plain:", "odd{}:", "{tagged}:", "店铺}{:")) {
            app.client.queryWithLogicalExpire(prefix, 1, Shop.class, id -> new Shop("old"), 1, TimeUnit.MILLISECONDS);
            eventually()
                    .until(() -> app.client
                            .queryWithLogicalExpire(prefix, 1, Shop.class, id -> new Shop("new"))
                            .name
                            .equals("new"));
        }
        assertThat(redis.masterOf(1).call("GET", "{shop:1}neighbour")).isEqualTo("kept");
        assertThat(app.count(Count.OUTAGE_READS)).isZero();
        assertThat(app.status().problems()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void keepsHittingOnTheOtherMastersWhileOneIsDead(Driver driver) {
        // Jedis retries a dead node for ten seconds, so only our timeout ends the wait.
        App app = app(driver, redis, builder -> builder.redisTimeout(Duration.ofSeconds(1)));
        IDS.forEach(id -> redis.masterOf(id).call("SET", App.PREFIX + id, "\"cached\""));
        RedisServer dead = cluster.nodes().get(0);
        Map<Integer, String> expected =
                IDS.stream().collect(toMap(id -> id, id -> redis.masterOf(id) == dead ? "loaded" : "cached"));
        int lost = IDS.stream()
                .filter(id -> expected.get(id).equals("loaded"))
                .findFirst()
                .orElseThrow();
        dead.call("SAVE");

        dead.kill();
        app.awaitOutage();
        app.texts.evict(lost);

        eventually()
                .until(() -> expected.equals(app.texts.getAll(
                        IDS, ids -> ids.stream().collect(toMap(id -> id, id -> "loaded")))));
        app.texts.clear();
        int living = IDS.stream()
                .filter(id -> expected.get(id).equals("cached"))
                .findFirst()
                .orElseThrow();
        app.cache(living, "after the clear");

        dead.restart();
        redis.awaitUsedBy(app);
        assertThat(dead.call("KEYS", "shop:*")).isEqualTo(List.of());
        assertThat(redis.onKey("GET", living)).asString().startsWith("\"after the clear\"");
    }

    @ParameterizedTest
    @CsvSource({"LETTUCE,false", "LETTUCE,true", "JEDIS,false"})
    void readsAndEvictsAtEveryStepOfASlotMigration(Driver driver, boolean interop) {
        App app = app(driver, redis, builder -> builder.interop(interop));
        App other = app(driver, redis, builder -> builder.interop(interop).outageTtl(Duration.ZERO));
        RedisServer target = cluster.nextMasterAfter("shop:1");
        List<Runnable> steps = List.of(
                () -> cluster.beginMigration("shop:1", target),
                () -> cluster.moveKeys("shop:1", target),
                () -> cluster.finishMigration("shop:1", target));
        CacheRegion<Integer, Shop> here = app.client.region(App.PREFIX, Shop.class);
        CacheRegion<Integer, Shop> there = other.client.region(App.PREFIX, Shop.class);
        here.get(1, id -> new Shop("0"));

        for (int step = 0; step < steps.size(); step++) {
            steps.get(step).run();
            Shop next = new Shop("" + (step + 1));
            there.get(1, id -> new Shop("old"));
            here.evict(1);
            assertThat(there.get(1, id -> next)).isEqualTo(next);
        }
        eventually().until(() -> here.get(1, id -> new Shop("3")) != null && target.call("GET", "shop:1") != null);
    }

    @Test
    void addsToAFilterWhoseSlotIsMigrating() {
        var filtered = with(PATIENT, RegionSettings.defaults().withBloom(new RegionSettings.Bloom(1_000)));
        App writer = app(redis, filtered);
        App reader = app(redis, filtered);
        assertThat(writer.texts.rebuildFilter(IDS::stream)).isTrue();
        String filter = (String) ((List<?>) redis.dataServers.stream()
                        .map(node -> node.call("KEYS", "*:filter:*"))
                        .filter(keys -> !keys.equals(List.of()))
                        .findFirst()
                        .orElseThrow())
                .get(0);
        cluster.beginMigration(filter, cluster.nextMasterAfter(filter));

        writer.texts.evict(100);

        assertThat(reader.read(100, "inserted")).isEqualTo("inserted");
    }

    private static Map<Integer, Shop> rows(Collection<Integer> ids, String name) {
        return ids.stream().collect(toMap(id -> id, id -> new Shop(name)));
    }

    /** A bean, which Hutool can write too. */
    public static final class Shop {
        public String name;

        public Shop() {}

        Shop(String name) {
            this.name = name;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Shop shop && name.equals(shop.name);
        }

        @Override
        public int hashCode() {
            return name.hashCode();
        }

        @Override
        public String toString() {
            return name;
        }
    }
}
