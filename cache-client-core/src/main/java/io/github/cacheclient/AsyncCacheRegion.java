package io.github.cacheclient;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A view of a {@link CacheRegion} whose calls never block their thread. It shares keys, loads and guarantees with the
 * blocking calls, and each future completes when the blocking call would have returned. It is thread-safe.
 *
 * <p>A bad argument is thrown at once. Any other failure, including a loader's, fails the future.
 *
 * <p>Loaders are called, and futures are completed, on the calling thread or on one of the client's own, and never on a
 * driver's I/O thread. So hand any blocking work that follows a future to an executor. A loader gets the caller's MDC,
 * and whatever the {@linkplain CacheClientBuilder#taskDecorator task decorator} carries.
 *
 * <p>Cancelling a read ends its wait and fails no other caller. A load that it has begun goes on for the others.
 * Cancelling a write or an eviction does not stop it.
 *
 * @param <ID> the id, whose {@code toString()} completes the key
 * @param <V> the cached value
 */
public interface AsyncCacheRegion<ID, V> {
    /**
     * Does what {@link CacheRegion#get} does. The loader returns a stage, never null, which yields {@code null} for "no
     * such row". That stage counts against {@code max-concurrent-loads} until it completes. If it takes longer than
     * {@code load-timeout}, the future fails with {@link CacheOverloadException}.
     */
    CompletableFuture<@Nullable V> get(ID id, Function<ID, ? extends CompletionStage<? extends @Nullable V>> loader);

    /** Does what {@link CacheRegion#getAll} does. */
    CompletableFuture<Map<ID, V>> getAll(
            Collection<ID> ids, Function<Set<ID>, ? extends CompletionStage<Map<ID, V>>> loader);

    /** Does what {@link CacheRegion#getIfPresent} does. */
    CompletableFuture<@Nullable V> getIfPresent(ID id);

    /** Does what {@link CacheRegion#put} does. */
    CompletableFuture<@Nullable Void> put(ID id, @Nullable V value);

    /**
     * Does what {@link CacheRegion#evict} does. Outside a transaction, a read that starts after the future has
     * completed does not get the old value.
     */
    CompletableFuture<@Nullable Void> evict(ID id);

    /** Does what {@link CacheRegion#evictAll} does. */
    CompletableFuture<@Nullable Void> evictAll(Collection<ID> ids);

    /** Does what {@link CacheClient#evictTag} does, which reaches every region. */
    CompletableFuture<@Nullable Void> evictTag(String tag);

    /** Does what {@link CacheRegion#clear} does. */
    CompletableFuture<Long> clear();
}
