package io.github.cacheclient.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.ReactiveCacheRegion;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** Programs with no cycle in their data, which a careless cap or lease would make wait for themselves. */
class NoSelfWaitTest extends OnRedis {
    private static final Map<Long, Long> PARENTS = Map.of(2L, 3L, 4L, 1L);

    private <T> T onAnotherThread(Callable<T> work) {
        return start(work).result();
    }

    @ParameterizedTest
    @ValueSource(ints = {32, 100})
    void loadersThatFillTheCapMayReadAnotherPrefixOnAnotherThread(int callers) {
        DefaultCacheClient client = client();
        List<Call<Shop>> pages = startEach(
                callers,
                i -> client.queryWithMutex("page:", 1L + i, Shop.class, id -> {
                    gate.pass();
                    return onAnotherThread(() -> client.queryWithMutex("sku:", id, Shop.class, db::load));
                }));
        gate.awaitArrivals(32);

        assertThat(client.queryWithMutex("unrelated:", 1L, Shop.class, db::load))
                .isNotNull();
        gate.open();

        assertThat(Call.results(pages)).extracting(Shop::getId).isEqualTo(ids(1, callers));
    }

    @ParameterizedTest
    @CsvSource({"false, false", "true, false", "false, true", "true, true"})
    void twoBatchesOverATreeMayReadParentsInEachOthersBatch(boolean twoInstances, boolean threadHop) {
        // A read on another thread does not look nested, and waits for a tenth of the load timeout.
        RegionSettings settings = threadHop ? DEFAULTS.withLoadTimeout(Duration.ofSeconds(10)) : DEFAULTS;
        CacheRegion<Long, Shop> first = shops(client(settings));
        List<CacheRegion<Long, Shop>> regions = List.of(first, twoInstances ? shops(client(settings)) : first);

        List<Call<Map<Long, Shop>>> batches = startEach(
                2,
                i -> regions.get(i).getAll(ids(2 * i + 1, 2 * i + 2), missing -> {
                    gate.pass();
                    for (Long id : missing) {
                        Supplier<Shop> parent = () -> regions.get(i).get(PARENTS.get(id), db::load);
                        if (PARENTS.containsKey(id)) {
                            assertThat(threadHop ? onAnotherThread(parent::get) : parent.get())
                                    .isNotNull();
                        }
                    }
                    return db.loadAll(missing);
                }));
        gate.awaitArrivals(2);
        gate.open();

        assertThat(batches.get(0).result()).containsOnlyKeys(1L, 2L);
        assertThat(batches.get(1).result()).containsOnlyKeys(3L, 4L);
    }

    @Test
    void aReactorLoaderAtTheCapMayReadItsOwnRegionAfterAThreadHop() {
        ReactiveCacheRegion<Long, Shop> shops =
                shops(client(DEFAULTS.withMaxConcurrentLoads(1))).reactive();

        Mono<Shop> child = shops.get(
                1L,
                id -> Mono.delay(Duration.ofMillis(1))
                        .then(shops.get(2L, parent -> Mono.just(db.load(parent))))
                        .map(parent -> db.load(id)));

        assertThat(child.block(PATIENCE)).isEqualTo(new Shop(1, "old"));
    }
}
