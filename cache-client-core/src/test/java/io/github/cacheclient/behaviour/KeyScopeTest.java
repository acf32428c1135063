package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.testkit.FaultProxy;
import io.github.cacheclient.testkit.Trap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.task.TaskDecorator;

class KeyScopeTest extends OnRedis {
    private final ThreadLocal<String> tenant = new ThreadLocal<>();
    private final Tasks rebuilds = new Tasks();

    static TaskDecorator carrying(ThreadLocal<String> context) {
        return task -> {
            String callers = context.get();
            return () -> {
                String own = context.get();
                context.set(callers);
                try {
                    task.run();
                } finally {
                    context.set(own);
                }
            };
        };
    }

    private DefaultCacheClient scoped(RegionSettings settings) {
        return client(settings, builder -> builder.keyScope(tenant::get).rebuildExecutor(rebuilds));
    }

    private Shop tenantsRow(Long id) {
        return new Shop(id, tenant.get());
    }

    private <T> T as(String name, Supplier<T> call) {
        tenant.set(name);
        return call.get();
    }

    @Test
    void everyCallKeepsToItsTenant() {
        DefaultCacheClient client = scoped(DEFAULTS);
        CacheRegion<Long, Shop> shops = shops(client);
        for (String name : List.of("a", "b")) {
            tenant.set(name);
            assertThat(shops.getIfPresent(1L)).isNull();
            shops.get(1L, this::tenantsRow);
            client.queryWithPassThrough(SHOP, 2L, Shop.class, this::tenantsRow);
            shops.getAll(ids(3, 3), ids -> Map.of(3L, tenantsRow(3L)));
            shops.warmUp(ids(4, 4), ids -> Map.of(4L, tenantsRow(4L)));
            shops.put(5L, tenantsRow(5L));
            client.set(SHOP + 6, tenantsRow(6L), 1, TimeUnit.HOURS);
            shops.async().put(7L, tenantsRow(7L)).join();
            shops.reactive().put(8L, tenantsRow(8L)).block();
            assertThat(shops.getAll(ids(1, 8), OnRedis::never).values())
                    .hasSize(8)
                    .allMatch(shop -> shop.getName().equals(name));
        }

        shops.evict(1L);
        client.evict(SHOP, 2L);
        shops.async().evictAll(ids(3, 4)).join();
        assertThat(shops.clear()).isEqualTo(4);

        assertThat(keys(SHOP + "*")).hasSize(8).allMatch(key -> key.startsWith(SHOP + "@a:"));
        assertThat(shops.clearAllScopes()).isEqualTo(8);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void noTwoTenantsShareAKeyWhateverTheirNames(boolean localTier) {
        CacheRegion<String, String> texts =
                scoped(localTier ? DEFAULTS.withLocalTier() : DEFAULTS).region(SHOP, String.class);
        List<String> names = List.of(
                "*", "?", "[a]", "\\", "", "a", "a:", "a:b", "a%3Ab", "a%253Ab", "@a", ":", " ", "{a}", "a\n", "店");
        List<String> ids = List.of("1", "b:1", ":1", "@a:1");
        for (String name : names) {
            for (String id : ids) {
                assertThat(as(name, () -> texts.get(id, same -> name + "|" + id)))
                        .isEqualTo(name + "|" + id);
            }
        }

        assertThat(names).allSatisfy(name -> assertThat(as(name, texts::clear)).isEqualTo(ids.size()));
    }

    @Test
    void aThreadThatHasLostItsTenantIsRefusedUnlessTheRegionIsShared() {
        DefaultCacheClient client = scoped(DEFAULTS);
        CacheRegion<Long, Shop> shops = shops(client);
        List<Runnable> calls = List.of(
                () -> shops.get(1L, OnRedis::never),
                () -> shops.getAll(ids(1, 2), OnRedis::never),
                () -> shops.getIfPresent(1L),
                () -> shops.put(1L, null),
                () -> shops.evict(1L),
                shops::clear,
                () -> shops.async().evict(1L).join(),
                () -> shops.reactive().evict(1L).block(),
                () -> client.evict(SHOP, 1L),
                () -> client.set(KEY, null, 1, TimeUnit.HOURS));

        assertThat(calls)
                .allSatisfy(call -> assertThatThrownBy(call::run).hasMessageContaining("KeyScope returned null"));

        CacheRegion<Long, Shop> shared = shops(scoped(DEFAULTS.withScoped(false)));
        shared.get(1L, db::load);
        assertThat(as("a", () -> shared.get(1L, OnRedis::never))).isEqualTo(new Shop(1, "old"));
        assertThat(keys(SHOP + "*")).containsExactly(KEY);
    }

    @Test
    void theLocalTierKeepsTenantsApart() {
        DefaultCacheClient client = tracking(scoped(DEFAULTS.withLocalTier()));
        Supplier<Shop> local = () -> fromLocalTier(client, () -> shops(client).get(1L, this::tenantsRow));

        assertThat(as("a", local).getName()).isEqualTo("a");
        assertThat(as("b", local).getName()).isEqualTo("b");
        shops(client).evict(1L);
        assertThat(shops(client).getIfPresent(1L)).isNull();
        assertThat(as("a", () -> shops(client).getIfPresent(1L))).isNotNull();
        as("b", shops(client)::clearAllScopes);
        assertThat(as("a", () -> shops(client).getIfPresent(1L))).isNull();
    }

    @Test
    void eachTenantHasAFilterOfItsOwn() {
        CacheRegion<Long, Shop> shops = shops(scoped(DEFAULTS.withBloom(new RegionSettings.Bloom(1_000))));
        assertThat(as("a", () -> shops.rebuildFilter(() -> Stream.of(1L)))).isTrue();
        assertThat(as("b", () -> shops.rebuildFilter(() -> Stream.of(2L)))).isTrue();
        shops.evict(3L);

        assertThat(as("a", () -> shops.getAll(ids(1, 3), db::loadAll))).containsOnlyKeys(1L);
        assertThat(as("b", () -> shops.getAll(ids(1, 3), db::loadAll))).containsOnlyKeys(2L, 3L);
        assertThat(as("c", () -> shops.getAll(ids(1, 3), db::loadAll))).containsOnlyKeys(1L, 2L, 3L);
    }

    @Test
    void aSetUnderANestedPrefixReachesItsReadersOrIsRefused() {
        DefaultCacheClient client = scoped(DEFAULTS);
        tenant.set("a");
        AtomicReference<String> read = new AtomicReference<>();

        Throwable refusal = catchThrowable(() -> {
            client.queryWithMutex(SHOP + "type:", 1L, String.class, id -> "old");
            client.set(SHOP + "type:1", "new", 1, TimeUnit.HOURS);
            read.set(client.queryWithMutex(SHOP + "type:", 1L, String.class, id -> "new"));
        });

        assertThat(refusal == null ? read.get() : refusal.getMessage()).matches("new|.*region.*");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRebuildStoresOnlyIfItHasItsCallersTenant(boolean carried) {
        CacheRegion<Long, Shop> shops = shops(client(
                LOGICAL,
                builder -> builder.keyScope(tenant::get)
                        .rebuildExecutor(rebuilds)
                        .taskDecorator(carried ? carrying(tenant) : task -> task)));
        storeExpired(1);
        redis.call("RENAME", KEY, SHOP + "@a:1");
        assertThat(as("a", () -> shops.get(1L, this::tenantsRow)).getName()).isEqualTo("stale");

        assertThat(as("b", rebuilds::runAll)).isOne();

        assertThat(shops.getIfPresent(1L)).isNull();
        assertThat(as("a", () -> shops.getIfPresent(1L))).isEqualTo(carried ? new Shop(1, "a") : null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anAsynchronousLoaderStoresOnlyIfItHasItsCallersTenant(boolean carried) {
        FaultProxy proxy = closing(FaultProxy.to(redis));
        CacheRegion<Long, Shop> shops = shops(client(
                templateThrough(proxy),
                DEFAULTS,
                builder -> builder.keyScope(tenant::get).taskDecorator(carried ? carrying(tenant) : task -> task)));
        tenant.set("a");
        Trap reply = proxy.holdReply(SHOP + "@a:1");
        CompletableFuture<Shop> read = shops.async().get(1L, id -> CompletableFuture.completedFuture(tenantsRow(id)));
        reply.release();
        until(read::isDone);

        until(() -> Objects.equals(stored(SHOP + "@a:1"), carried ? json(1, "a") : null));
    }

    @Test
    void aLongerPrefixUnderASharedRegionIsRefusedSinceWholeKeysWouldMissIt() {
        DefaultCacheClient client = scoped(DEFAULTS.withScoped(false));

        assertThatThrownBy(() -> client.region(SHOP + "detail:", Shop.class))
                .hasMessageContainingAll("lies under region shop", "a region of its own");
    }
}
