package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.CacheStatus;
import io.github.cacheclient.CacheValueException;
import io.github.cacheclient.RegionSettings;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class DisabledClientTest {
    private final Table db = new Table();
    private final CacheClient client = CacheClient.disabledBuilder()
            .region("shop", "shop:", RegionSettings.defaults().withLocalTier().withBloom(new RegionSettings.Bloom(100)))
            .build();
    private final CacheRegion<Long, Shop> shops = client.region("shop:", Shop.class);

    @AfterEach
    void close() {
        client.close();
    }

    @Test
    void everyReadCallsItsLoaderWhateverWasWritten() {
        Shop old = new Shop(1, "old");
        shops.put(1L, new Shop(1, "put"));
        client.set("shop:1", new Shop(1, "set"), 1, TimeUnit.HOURS);
        client.setWithLogicalExpire("shop:1", new Shop(1, "set"), 1, TimeUnit.HOURS);
        assertThat(shops.rebuildFilter(Stream::empty)).isFalse();
        assertThat(shops.warmUp(List.of(1L), db::loadAll).loaded()).isZero();

        assertThat(List.of(
                        shops.get(1L, db::load),
                        shops.withTags(id -> List.of("tag")).get(1L, db::load),
                        shops.getAll(List.of(1L), db::loadAll).get(1L),
                        client.queryWithPassThrough("shop:", 1L, Shop.class, db::load),
                        client.queryWithMutex("shop:", 1L, Shop.class, db::load),
                        client.queryWithLogicalExpire("shop:", 1L, Shop.class, db::load),
                        shops.async()
                                .get(1L, id -> CompletableFuture.completedFuture(db.load(id)))
                                .join(),
                        shops.reactive().get(1L, id -> Mono.just(db.load(id))).block()))
                .containsOnly(old);
        assertThat(db.loads()).isEqualTo(8);
        assertThat(shops.getIfPresent(1L)).isNull();
    }

    @Test
    void evictionsDoNothingAndLeaveNothingPending() {
        Runnable evictions = () -> {
            shops.evict(1L);
            shops.async().evictAll(List.of(1L, 2L)).join();
            client.evict("shop:", 1L);
            client.evictTag("tag");
            assertThat(shops.clear()
                            + shops.clearAllScopes()
                            + shops.async().clear().join())
                    .isZero();
        };

        evictions.run();
        BulkCallsTest.transactions().executeWithoutResult(transaction -> evictions.run());

        assertThat(client.status()).isEqualTo(new CacheStatus(false, List.of(), 0, 0));
    }

    @Test
    void whatTheRealClientWouldRefuseIsRefused() {
        CacheRegion<Long, Job> jobs = client.region("job:", Job.class);
        Job unstorable = new Job(Thread.currentThread());

        assertThatThrownBy(() -> jobs.get(1L, id -> unstorable)).isInstanceOf(CacheValueException.class);
        assertThatThrownBy(() -> jobs.put(1L, unstorable)).isInstanceOf(CacheValueException.class);
        assertThatThrownBy(() -> client.set("job:1", unstorable, 1, TimeUnit.HOURS))
                .isInstanceOf(CacheValueException.class);
        assertThatThrownBy(() -> client.evict("job:", new Object())).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void blockingCallsStartNoThreadAndClosingEndsThoseOfAsynchronousOnes() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Supplier<List<String>> started = () -> Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name -> name.startsWith("cache-client"))
                .toList();

        CacheRegion<Long, Shop> unclosed = CacheClient.disabled().region("shop:", Shop.class);
        unclosed.get(1L, db::load);
        unclosed.evict(1L);
        unclosed.clear();
        assertThat(started.get()).isEmpty();

        shops.async()
                .get(1L, id -> CompletableFuture.supplyAsync(() -> db.load(id)))
                .join();
        client.close();
        OnRedis.until(() -> started.get().isEmpty());
    }

    record Job(Thread worker) {}
}
