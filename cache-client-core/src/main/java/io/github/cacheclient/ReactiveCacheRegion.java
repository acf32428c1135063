package io.github.cacheclient;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * A view of a {@link CacheRegion} for Reactor, which behaves as {@link AsyncCacheRegion} does. An empty {@link Mono}
 * stands for "no such row", and a loader's {@code Mono} gets the subscriber's context.
 *
 * <p>Nothing happens until a result is subscribed to, so an eviction must be part of your chain. A null loader is
 * thrown at once, and any other failure, including a bad id, is signalled to the subscriber.
 *
 * <p>Inside a reactive transaction, evictions and clears take effect at commit, {@code put} evicts instead of storing,
 * and what a loader reads is not cached.
 *
 * @param <ID> the id, whose {@code toString()} completes the key
 * @param <V> the cached value
 */
public interface ReactiveCacheRegion<ID, V> {
    /** Does what {@link CacheRegion#get} does. */
    Mono<V> get(ID id, Function<ID, ? extends Mono<? extends V>> loader);

    /** Does what {@link CacheRegion#getAll} does. */
    Mono<Map<ID, V>> getAll(Collection<ID> ids, Function<Set<ID>, ? extends Mono<Map<ID, V>>> loader);

    /** Does what {@link CacheRegion#getIfPresent} does. */
    Mono<V> getIfPresent(ID id);

    /** Does what {@link CacheRegion#put} does. */
    Mono<Void> put(ID id, @Nullable V value);

    /** Does what {@link CacheRegion#evict} does. */
    Mono<Void> evict(ID id);

    /** Does what {@link CacheRegion#evictAll} does. */
    Mono<Void> evictAll(Collection<ID> ids);

    /** Does what {@link CacheClient#evictTag} does, which reaches every region. */
    Mono<Void> evictTag(String tag);

    /** Does what {@link CacheRegion#clear} does. */
    Mono<Long> clear();
}
