package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.AsyncCacheRegion;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shape;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.util.Assert;

/** CacheClient as the starter configures it. The only settings are those that turn an opt-in feature on. */
final class CacheClientSubject implements Subject {
    private static final String TAG = "shops";

    private final ConfigurableApplicationContext context;
    private final CacheClient client;
    private final Table table;

    CacheClientSubject(Library library, Deployment deployment, Table table, boolean metered) {
        this.table = table;
        this.context = BootApplication.builder(deployment, metered ? List.of() : List.of(BootApplication.METRICS))
                .sources(AnnotatedShops.class)
                .initializers((GenericApplicationContext beans) -> beans.registerBean(Table.class, () -> table))
                .properties(
                        "cache-client.spring-cache.enabled=true",
                        "cache-client.regions.shops.key-prefix=" + library.prefix(Api.CACHEABLE, Shape.BEAN),
                        "cache-client.regions.hot.key-prefix=" + library.prefix(Api.LOCAL, Shape.BEAN),
                        "cache-client.regions.hot.local.enabled=true",
                        "cache-client.regions.service.key-prefix=" + library.servicePrefix(Api.LOCAL_REGION),
                        "cache-client.regions.service.local.enabled=true",
                        "cache-client.regions.tagged.key-prefix=" + library.prefix(Api.TAGGED, Shape.BEAN),
                        "cache-client.regions.tagged.tags=" + TAG,
                        "cache-client.regions.lists.key-prefix=" + library.prefix(Api.TAGGED, Shape.BYTES_50),
                        "cache-client.regions.lists.tags=" + TAG,
                        "cache-client.regions.known.key-prefix=" + library.prefix(Api.FILTERED, Shape.BEAN),
                        "cache-client.regions.known.bloom.expected-ids=1000000")
                .run();
        this.client = context.getBean(CacheClient.class);
        boolean hasMeters = context.getBeanProvider(MeterRegistry.class).stream()
                .anyMatch(registry -> registry.find("cache.gets").meter() != null);
        Assert.state(hasMeters == metered, "The cache's meters should exist only in the metered application");
    }

    @Override
    public Cache open(Api api, String prefix, Shape shape) {
        if (api == Api.CACHEABLE || api == Api.CACHEABLE_SYNC) {
            return AnnotatedShops.open(context, api);
        }
        CacheRegion<Long, Object> region = client.region(prefix, ParameterizedTypeReference.forType(shape.type()));
        Function<Long, @Nullable Object> read = switch (api) {
            case MUTEX, LOCAL -> id -> client.queryWithMutex(prefix, id, classOf(shape), table);
            case PASS_THROUGH -> id -> client.queryWithPassThrough(prefix, id, classOf(shape), table);
            case LOGICAL_EXPIRE -> id -> client.queryWithLogicalExpire(prefix, id, classOf(shape), table);
            default -> id -> region.get(id, table);
        };
        AsyncCacheRegion<Long, Object> async = region.async();
        return new Cache() {
            @Override
            public @Nullable Object get(Long id) {
                return read.apply(id);
            }

            @Override
            public CompletionStage<?> getAsync(Long id) {
                return async.get(id, table::applyAsync);
            }

            @Override
            public Map<Long, Object> getAll(Set<Long> ids) {
                return region.getAll(ids, table::applyAll);
            }

            @Override
            public void evict(Long id) {
                client.evict(prefix, id);
            }

            @Override
            public void evictLists() {
                client.evictTag(TAG);
            }

            @Override
            public void buildFilter(long ids) {
                Assert.state(region.rebuildFilter(() -> LongStream.range(0, ids).boxed()), "The filter was not built");
            }
        };
    }

    @SuppressWarnings("unchecked")
    private static Class<Object> classOf(Shape shape) {
        return (Class<Object>) shape.type();
    }

    @Override
    public ShopCaches openShops(Api api, ShopRepository repository) {
        return new CacheClientShops(client, Library.CACHE_CLIENT.servicePrefix(api), api == Api.TAGGED, repository);
    }

    @Override
    public void close() {
        context.close();
    }
}
