package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.AsyncCacheRegion;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TagsTest extends OnRedis {
    private static final RegionSettings TAGGED = DEFAULTS.withTags(List.of("shops"));

    private static CacheRegion<Long, Shop> byParity(CacheClient client) {
        return shops(client).withTags(id -> List.of(id % 2 == 0 ? "even" : "odd"));
    }

    @ParameterizedTest
    @EnumSource
    void evictingATagReachesItsEntriesInEveryRegionAndNoOthers(Strategy strategy) {
        DefaultCacheClient client = client(DEFAULTS.withStrategy(strategy));
        CacheRegion<Long, Shop> pages =
                client.<Long, Shop>region("page:", Shop.class).withTags(id -> List.of("odd", "pages"));
        byParity(client).getAll(ids(-1, 4), db::loadAll);
        pages.get(9L, db::load);
        db.loadedIds.clear();

        client().evictTag("odd");
        byParity(client).getAll(ids(-1, 4), db::loadAll);
        pages.get(9L, db::load);

        assertThat(db.loadedIds).containsExactlyInAnyOrder(-1L, 1L, 3L, 9L);
        assertThat(byParity(client).getAll(ids(-1, 4), OnRedis::never)).hasSize(4);
        assertThat(redis.calls("scan"))
                .as("only the check of each new connection")
                .isEqualTo(2);
    }

    @Test
    void aTaggedEntryHasItsTagsInFrontOfItsValue() {
        redis.call("SET", "cache-client:tag:#odd", "00000000000000ff");
        byParity(client()).get(1L, db::load);

        assertThat(stored(KEY)).isEqualTo("!tags1:4:#odd00000000000000ff\n" + json(1, "old"));
    }

    @Test
    void aGoldenTaggedEntryOpens() {
        redis.call("SET", "cache-client:tag:#茶", "00000000000000ff");
        redis.call("SET", KEY, "!tags1:4:#茶00000000000000ff\n" + json(1, "golden"));

        assertThat(shops(client()).withTags(id -> List.of("茶")).get(1L, OnRedis::never))
                .isEqualTo(new Shop(1, "golden"));
    }

    @Test
    void evictingATagBeatsALoadInFlightWhichLaterReadersDoNotJoin() {
        DefaultCacheClient client = client(TAGGED);
        Call<Shop> overtaken = startHeldLoad(client, gate);

        db.rename(1, "new");
        client.evictTag("shops");

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
        gate.open();
        assertThat(overtaken.result().getName()).isEqualTo("old");
        assertThat(shops(client).get(1L, OnRedis::never).getName()).isEqualTo("new");
    }

    @Test
    void whatAnOvertakenLoadStoresIsAMiss() {
        DefaultCacheClient client = client(TAGGED);
        Call<Shop> overtaken = startHeldLoad(client, gate);
        db.rename(1, "new");
        client.evictTag("shops");
        gate.open();
        overtaken.result();

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
    }

    @Test
    void aNewGenerationOfTheTagsKeysEvictsEveryTaggedEntryAndNoOther() {
        DefaultCacheClient client = client();
        byParity(client).get(1L, db::load);
        shops(client).get(2L, db::load);

        redis.call("HSET", "cache-client:instances", "g:0-16384:cache-client:tag:", "1 7");

        until(() -> byParity(client).getIfPresent(1L) == null);
        assertThat(shops(client).getIfPresent(2L)).isNotNull();
        byParity(client).get(1L, db::load);
        assertThat(shops(client).getIfPresent(1L)).isNotNull();
    }

    @Test
    void aColdTaggedKeyIsLoadedOnceAcrossInstances() {
        DefaultCacheClient[] clients = {client(TAGGED), client(TAGGED)};
        List<Call<Shop>> calls = startEach(20, i -> shops(clients[i % 2]).get(1L, db.heldAt(gate)));
        until(() -> count(Count.WAITS, clients) >= 19);
        gate.open();

        assertThat(Call.results(calls)).containsOnly(new Shop(1, "old"));
        assertThat(db.loads()).isOne();
    }

    @Test
    void aReaderHonoursTheEntrysTagsAndAnEntryThatLacksTheReadersIsAMiss() {
        DefaultCacheClient client = client();
        shops(client).get(1L, db::load);
        byParity(client).get(1L, db::load);
        assertThat(shops(client).get(1L, OnRedis::never)).isNotNull();
        assertThat(db.loads()).isEqualTo(2);

        db.rename(1, "new");
        client.evictTag("odd");

        assertThat(shops(client).getIfPresent(1L)).isNull();
        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
    }

    @Test
    void aPutOrSetIsTaggedToo() {
        DefaultCacheClient client = client(TAGGED);
        byParity(client).put(1L, new Shop(1, "put"));
        client.set(SHOP + 2, new Shop(2, "set"), 1, TimeUnit.MINUTES);
        assertThat(shops(client).getAll(ids(1, 2), OnRedis::never)).hasSize(2);

        client.evictTag("odd");
        assertThat(shops(client).getIfPresent(1L)).isNull();
        assertThat(shops(client).getIfPresent(2L)).isNotNull();
        client.evictTag("shops");
        assertThat(shops(client).getIfPresent(2L)).isNull();
    }

    @Test
    void clearingATaggedRegionScansNothingAndSparesOthersWithTheSameTag() {
        DefaultCacheClient client = client(TAGGED, builder -> builder.region("page", "page:", TAGGED));
        List<CacheRegion<Long, Shop>> regions = Stream.of(SHOP, SHOP + "7:", "page:")
                .map(prefix -> client.<Long, Shop>region(prefix, Shop.class))
                .toList();
        regions.forEach(region -> region.get(1L, db::load));
        redis.call("CONFIG", "RESETSTAT");

        regions.get(0).clear();

        assertThat(regions).map(region -> region.getIfPresent(1L) != null).containsExactly(false, false, true);
        assertThat(redis.calls("scan")).isZero();
    }

    @Test
    void aVersionOutlivesItsEntriesAndExpires() {
        DefaultCacheClient client = client(TAGGED.withTtl(Duration.ofMinutes(1)));
        shops(client).get(1L, db::load);
        client.queryWithMutex(SHOP, 2L, Shop.class, db::load, 1, TimeUnit.DAYS);

        assertThat(keys("cache-client:tag:*"))
                .hasSize(2)
                .allMatch(key -> pttl(key) > pttl(SHOP + 2) && pttl(key) <= TimeUnit.DAYS.toMillis(2));
    }

    @Test
    void aLogicallyExpiredValueIsNotServedOnceItsTagIsEvicted() {
        DefaultCacheClient client = client(
                LOGICAL.withTags(List.of("shops")).withTtl(Duration.ofMillis(1)),
                builder -> builder.rebuildExecutor(new Tasks()));
        shops(client).get(1L, db::load);
        until(() -> shops(client).get(1L, OnRedis::never) != null && count(Count.STALE_SERVES, client) > 0);

        db.rename(1, "new");
        client.evictTag("shops");

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
    }

    @Test
    void evictingATagDropsTheLocalCopiesOfEveryInstanceAndOnlyThose() {
        DefaultCacheClient client = tracking(client(DEFAULTS.withLocalTier()));
        fromLocalTier(client, () -> byParity(client).get(1L, db::load));
        fromLocalTier(client, () -> byParity(client).get(2L, db::load));

        db.rename(1, "new");
        client().evictTag("odd");

        assertThat(shops(client).get(1L, db::load).getName()).isEqualTo("new");
        assertThat(byParity(client).get(2L, OnRedis::never)).isNotNull();
    }

    @Test
    void aTenantsEvictionReachesItsOwnEntriesAndThoseThatAreNotScoped() {
        AtomicReference<String> tenant = new AtomicReference<>();
        DefaultCacheClient client = client(
                TAGGED, builder -> builder.keyScope(tenant::get).region("shared", "shared:", TAGGED.withScoped(false)));
        CacheRegion<Long, Shop> shared = client.region("shared:", Shop.class);
        for (String name : List.of("a", "b", "c")) {
            tenant.set(name);
            shops(client).get(1L, db::load);
            shared.get(1L, db::load);
        }
        Supplier<List<String>> cached = () -> Stream.of("a", "b", "c")
                .filter(name -> {
                    tenant.set(name);
                    return shops(client).getIfPresent(1L) != null;
                })
                .toList();

        tenant.set("a");
        client.evictTag("shops");
        tenant.set("b");
        shops(client).clear();

        assertThat(cached.get()).containsExactly("c");
        assertThat(shared.getIfPresent(1L)).isNull();
        shops(client).clearAllScopes();
        assertThat(cached.get()).isEmpty();
    }

    @Test
    void theAsynchronousViewsHaveTagsToo() {
        DefaultCacheClient client = client();
        AsyncCacheRegion<Long, Shop> async = byParity(client).async();
        async.getAll(ids(1, 2), ids -> CompletableFuture.completedFuture(db.loadAll(ids)))
                .join();

        async.evictTag("odd").join();
        assertThat(async.getIfPresent(1L).join()).isNull();
        assertThat(async.getIfPresent(2L).join()).isNotNull();
        byParity(client).reactive().evictTag("even").block();
        assertThat(async.getIfPresent(2L).join()).isNull();
    }

    @Test
    void underInteropTagsAreRefusedByName() {
        DefaultCacheClient client = client(DEFAULTS, builder -> builder.interop(true));

        assertThatThrownBy(() -> client.evictTag("shops")).hasMessageContaining("interop");
        assertThatThrownBy(() -> byParity(client)).hasMessageContaining("interop");
        assertThatThrownBy(() -> client(TAGGED, builder -> builder.interop(true)))
                .hasMessageContainingAll("regions.shop.tags", "interop");
    }

    @Test
    void aBadTagIsRefusedBeforeTheLoad() {
        DefaultCacheClient client = client();
        List<String> tooMany = ids(0, 100).stream().map(String::valueOf).toList();

        for (List<String> tags :
                List.of(List.of(" "), Collections.<String>singletonList(null), List.of("x".repeat(1_001)), tooMany)) {
            assertThatThrownBy(() -> shops(client).withTags(id -> tags).get(1L, OnRedis::never))
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageContaining("tag");
        }
    }
}
