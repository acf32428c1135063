package io.github.cacheclient.behaviour;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheCodec;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.RedisServer;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.ParameterizedTypeReference;

class LocalTierTest extends OnRedis {
    private static final RegionSettings LOCAL = DEFAULTS.withLocalTier();

    private DefaultCacheClient holdingShop1(DefaultCacheClient client) {
        assertThat(fromLocalTier(client, () -> shops(client).get(1L, db::load))).isEqualTo(new Shop(1, "old"));
        return client;
    }

    private String read(CacheClient client) {
        return shops(client).get(1L, db::load).getName();
    }

    @ParameterizedTest
    @EnumSource
    void valuesAbsencesAndBatchesAreServedWithoutRedis(Strategy strategy) {
        DefaultCacheClient client = client(LOCAL.withStrategy(strategy));
        assertThat(fromLocalTier(client, () -> query(client, strategy, 1, Shop.class, db::load)))
                .isEqualTo(new Shop(1, "old"));
        assertThat(fromLocalTier(client, () -> query(client, strategy, 0, Shop.class, db::load)))
                .isNull();

        until(() -> {
            long reads = redis.calls("get") + redis.calls("mget");
            assertThat(shops(client).getAll(ids(0, 5), db::loadAll)).containsOnlyKeys(ids(1, 5));
            return redis.calls("get") + redis.calls("mget") == reads;
        });
    }

    @ParameterizedTest
    @EnumSource(names = {"EVICT", "SET", "CLEAR"})
    void theInstancesOwnWritesAreSeenBeforeRedisAnnouncesThem(Invalidation way) {
        DefaultCacheClient client = client(LOCAL);
        for (int round = 0; round < 30; round++) {
            shops(client).put(1L, new Shop(1, "old"));
            holdingShop1(client);
            way.after(db, client);
            assertThat(read(client)).isEqualTo("new");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aWriteFromElsewhereRemovesTheLocalCopy(Invalidation way) {
        DefaultCacheClient client = holdingShop1(client(LOCAL));
        way.after(db, client());

        until(() -> read(client).equals("new"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"FLUSHDB", "FLUSHALL", "SWAPDB 0 1"})
    void emptyingTheDatabaseEmptiesTheTier(String command) {
        DefaultCacheClient client = holdingShop1(client(LOCAL));
        db.rename(1, "new");
        redis.call((Object[]) command.split(" "));

        until(() -> read(client).equals("new"));
    }

    @Test
    void aReplyThatAnInvalidationOvertookIsDropped() {
        AtomicBoolean slow = new AtomicBoolean();
        CacheCodec slowToDecode = new CacheCodec() {
            @Override
            public <V> Binding<V> bind(Type type) {
                Binding<V> json = CacheCodec.jackson().bind(type);
                return new Binding<>() {
                    @Override
                    public byte[] encode(V value) {
                        return json.encode(value);
                    }

                    @Override
                    public V decode(byte[] bytes, int offset, int length) {
                        V value = json.decode(bytes, offset, length);
                        return slow.getAndSet(false) ? gate.passWith(value) : value;
                    }
                };
            }
        };
        redis.call("SET", KEY, json(1, "old"));
        DefaultCacheClient client = tracking(client(LOCAL, builder -> builder.codec(slowToDecode)));
        slow.set(true);
        Call<String> overtaken = start(() -> read(client));
        gate.awaitArrivals(1);
        Invalidation.BARE_DEL.after(db, client);
        until(() -> state(client).localSize() == 0);
        gate.open();

        assertThat(overtaken.result()).isEqualTo("old");
        assertThat(read(client)).isEqualTo("new");
    }

    @Test
    void anEntryEndsWithItsKeysTtlThoughRedisAnnouncesNothing() {
        RedisServer lazy = closing(RedisServer.start("--hz", "1"));
        // Among so many other keys with a TTL, Redis is very slow to notice that one has expired.
        lazy.call("EVAL", "for i = 1, 20000 do redis.call('SET', 'other:' .. i, '', 'EX', 3600) end", 0);
        DefaultCacheClient client = client(templateThrough(closing(FaultProxy.to(lazy))), LOCAL, builder -> builder);
        fromLocalTier(client, () -> client.queryWithMutex(SHOP, 1L, Shop.class, db::load, 300, MILLISECONDS));
        long expiry = System.nanoTime() + MILLISECONDS.toNanos(302);
        db.rename(1, "new");
        until(() -> System.nanoTime() - expiry > 0);

        assertThat(read(client)).isEqualTo("new");
    }

    @Test
    void aLogicallyExpiredEntryIsRebuilt() {
        DefaultCacheClient client = client(LOGICAL.withLocalTier().withTtl(Duration.ofMillis(300)));
        holdingShop1(client);
        db.rename(1, "new");

        until(() -> read(client).equals("new"));
    }

    @Test
    void eachCallerGetsACopyOfItsOwn() {
        DefaultCacheClient client = tracking(client(LOCAL));
        for (int i = 0; i < 4; i++) {
            Shop mine = shops(client).get(1L, db::load);
            assertThat(mine).isEqualTo(new Shop(1, "old"));
            mine.setName("changed");
            mine.getTags().add("changed");
        }

        holdingShop1(client);
    }

    @Test
    void memoryIsBounded() {
        DefaultCacheClient client = tracking(client(DEFAULTS.withLocalTier(100_000)));
        String name = "x".repeat(1_000);
        ids(1, 500).forEach(id -> db.rename(id, name));
        shops(client).warmUp(ids(1, 500), db::loadAll);

        until(() -> shops(client).getAll(ids(1, 500), OnRedis::never).size() == 500
                && state(client).localSize() > 0);
        assertThat(state(client).localSize()).isLessThan(100);
    }

    @Test
    void aValueCountsForItsHeapAndNotItsShortText() {
        DefaultCacheClient client = tracking(client(DEFAULTS.withLocalTier(1_000_000)));
        CacheRegion<Long, Set<Long>> followers = client.region(SHOP, new ParameterizedTypeReference<Set<Long>>() {});
        // 5 KB of JSON, and at least 56 KB of boxes and hash entries.
        Set<Long> thousand = Set.copyOf(ids(1_000, 1_999));
        ids(1, 60).forEach(id -> followers.put(id, thousand));

        until(() -> followers.getAll(ids(1, 60), OnRedis::never).size() == 60
                && state(client).localSize() > 0);
        assertThat(state(client).localSize()).isLessThan(1_000_000 / 56_000);
    }

    @Test
    void aFloodOfUnknownIdsKeepsTheHotKeys() {
        DefaultCacheClient client = client(DEFAULTS.withLocalTier(100_000));
        CacheRegion<Long, Shop> shops = shops(client);
        AtomicLong unknown = new AtomicLong();

        // A stall of the machine empties the tier, as it should, so the flood is repeated until one had none.
        until(() -> {
            IntStream.range(0, 20).forEach(i -> shops.getAll(ids(1, 20), db::loadAll));
            for (int batch = 0; batch < 10; batch++) {
                long first = unknown.addAndGet(-100);
                shops.getAll(ids(first, first + 99), db::loadAll);
                shops.getAll(ids(first, first + 99), OnRedis::never);
            }
            long hits = count(Count.LOCAL_HITS, client);
            shops.getAll(ids(1, 20), OnRedis::never);
            return count(Count.LOCAL_HITS, client) - hits >= 18;
        });
    }

    @Test
    void regionsWithOverlappingPrefixesAreBothInvalidated() {
        DefaultCacheClient client = holdingShop1(client(LOCAL, builder -> builder.region("all", "cache:", LOCAL)));
        CacheRegion<Long, Shop> outer = client.region("cache:", Shop.class);
        until(() -> outer.get(1L, db::load) != null
                && client.extension().regions().get(1).count(Count.LOCAL_HITS) > 0);
        db.rename(1, "new");
        redis.call("DEL", KEY, "cache:1");

        until(() ->
                read(client).equals("new") && outer.get(1L, db::load).getName().equals("new"));
    }

    @Test
    void withJedisReadsGoToRedisAndTheLogAndStateSayWhy() {
        List<String> logs = logs();
        DefaultCacheClient client = client(jedisTemplate(), LOCAL, builder -> builder);
        IntStream.range(0, 3).forEach(i -> read(client));
        Invalidation.BARE_DEL.after(db, client);

        assertThat(read(client)).isEqualTo("new");
        assertThat(count(Count.LOCAL_HITS, client)).isZero();
        assertThat(state(client).localProblem()).contains("Lettuce");
        assertThat(logs).singleElement().asString().contains("local tier", "Lettuce");
    }

    /** The bridge makes a new view whenever a cache's prefix changes, as it does when tenants take turns. */
    @Test
    void aViewThatIsMadeForEachCallIsServedLocally() {
        DefaultCacheClient client = client(LOCAL);

        Shop local = fromLocalTier(
                client,
                () -> client.extension()
                        .<Shop>region("shop", SHOP, Shop.class)
                        .markedOnly()
                        .get(1L, id -> db.load(1L)));

        assertThat(local.getName()).isEqualTo("old");
    }
}
