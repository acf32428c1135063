package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.AsyncCacheRegion;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.ReactiveCacheRegion;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.util.Assert;
import reactor.core.publisher.Mono;

/** One of CacheClient's regions. A call through the asynchronous or the Reactor view waits for its answer. */
final class RegionCache implements Cache {
    static final String TAG = "shops";
    private static final List<String> HUNDRED_TAGS =
            IntStream.range(0, 100).mapToObj(i -> "tag:" + i).toList();

    private final CacheClient client;
    private final Api api;
    private final String prefix;
    private final Shape shape;
    private final Table table;
    private final CacheRegion<Long, Object> region;
    private final AsyncCacheRegion<Long, Object> async;
    private final ReactiveCacheRegion<Long, Object> reactive;
    private final Function<Long, @Nullable Object> read;

    RegionCache(CacheClient client, Api api, String prefix, Shape shape, Table table, Variant variant) {
        this.client = client;
        this.api = api;
        this.prefix = prefix;
        this.shape = shape;
        this.table = table;
        CacheRegion<Long, Object> plain = client.region(prefix, ParameterizedTypeReference.forType(shape.type()));
        this.region = switch (variant) {
            case PLAIN, TAGGED_REGION -> plain;
            case ONE_TAG -> plain.withTags(id -> List.of("shop:" + id));
            case HUNDRED_TAGS -> plain.withTags(id -> HUNDRED_TAGS);
            case OWN_TTL -> plain.withTtl(value -> Subject.TTL.minusSeconds(Shape.idOf(value) % 60));
        };
        this.async = region.async();
        this.reactive = region.reactive();
        this.read = switch (api) {
            case MUTEX, LOCAL -> id -> client.queryWithMutex(prefix, id, classOf(shape), table);
            case PASS_THROUGH -> id -> client.queryWithPassThrough(prefix, id, classOf(shape), table);
            case LOGICAL_EXPIRE -> id -> client.queryWithLogicalExpire(prefix, id, classOf(shape), table);
            case ASYNC -> id -> async.get(id, table::applyAsync).join();
            case REACTOR -> id -> reactive.get(id, table::applyReactive).block();
            default -> id -> region.get(id, table);
        };
    }

    @SuppressWarnings("unchecked")
    private static Class<Object> classOf(Shape shape) {
        return (Class<Object>) shape.type();
    }

    @Override
    public Cache with(Variant variant) {
        String where = variant == Variant.TAGGED_REGION ? Library.CACHE_CLIENT.prefix(Api.TAGGED, shape) : prefix;
        return new RegionCache(client, api, where, shape, table, variant);
    }

    @Override
    public @Nullable Object get(Long id) {
        return read.apply(id);
    }

    @Override
    public CompletionStage<?> getAsync(Long id) {
        return async.get(id, table::applyAsync);
    }

    @Override
    public void evict(Long id) {
        client.evict(prefix, id);
    }

    @Override
    public Map<Long, Object> getAll(Set<Long> ids) {
        return switch (api) {
            case ASYNC ->
                async.getAll(ids, missing -> CompletableFuture.completedFuture(table.applyAll(missing)))
                        .join();
            case REACTOR ->
                reactive.getAll(ids, missing -> Mono.just(table.applyAll(missing)))
                        .blockOptional()
                        .orElseThrow();
            default -> region.getAll(ids, table::applyAll);
        };
    }

    @Override
    public @Nullable Object getIfPresent(Long id) {
        return switch (api) {
            case ASYNC -> async.getIfPresent(id).join();
            case REACTOR -> reactive.getIfPresent(id).block();
            default -> region.getIfPresent(id);
        };
    }

    @Override
    public void put(Long id, Object value) {
        switch (api) {
            case ASYNC -> async.put(id, value).join();
            case REACTOR -> reactive.put(id, value).block();
            default -> region.put(id, value);
        }
    }

    @Override
    public void evictAll(Set<Long> ids) {
        switch (api) {
            case ASYNC -> async.evictAll(ids).join();
            case REACTOR -> reactive.evictAll(ids).block();
            default -> region.evictAll(ids);
        }
    }

    @Override
    public void clear() {
        switch (api) {
            case ASYNC -> async.clear().join();
            case REACTOR -> reactive.clear().block();
            default -> region.clear();
        }
    }

    @Override
    public void evictLists() {
        switch (api) {
            case ASYNC -> async.evictTag(TAG).join();
            case REACTOR -> reactive.evictTag(TAG).block();
            default -> client.evictTag(TAG);
        }
    }

    @Override
    public void buildFilter(long ids) {
        Assert.state(region.rebuildFilter(() -> LongStream.range(0, ids).boxed()), "The filter was not built");
    }
}
