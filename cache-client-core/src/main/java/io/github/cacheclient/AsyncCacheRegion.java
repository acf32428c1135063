package io.github.cacheclient;

import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A {@link CacheRegion} whose calls never block their thread. It has the same keys, shares loads with the blocking
 * calls, and keeps the same promises. Thread-safe.
 *
 * <p>A bad argument is thrown at once. Any other failure, a loader's included, fails the future. Loaders are called,
 * and futures completed, on the calling thread or on one of the client's own, never on a driver's I/O thread. A loader
 * gets the caller's context as a background rebuild does. Hand blocking work that follows a future to an executor.
 *
 * <p>Cancelling a read ends its wait and fails no other caller. A load that it has begun goes on for the others.
 *
 * @param <ID> the id, whose {@code toString()} completes the key
 * @param <V> the cached value
 */
public interface AsyncCacheRegion<ID, V> {
    /**
     * Yields the cached value, else the loader's; {@code null} if there is no such row. The loader's stage counts
     * against the load cap until it completes, and the caller waits for it for {@code load-timeout} at most.
     */
    CompletableFuture<@Nullable V> get(ID id, Function<ID, ? extends CompletionStage<? extends @Nullable V>> loader);

    /** Does what {@link CacheRegion#getAll} does. */
    CompletableFuture<Map<ID, V>> getAll(
            Collection<ID> ids, Function<Set<ID>, ? extends CompletionStage<Map<ID, V>>> loader);

    /** Does what {@link CacheRegion#getIfPresent} does. */
    CompletableFuture<@Nullable V> getIfPresent(ID id);

    /** Does what {@link CacheRegion#put} does. Cancelling the future does not stop the write. */
    CompletableFuture<@Nullable Void> put(ID id, @Nullable V value);

    /** Does what {@link CacheRegion#evict} does. A read that starts after the future has completed is fresh. */
    CompletableFuture<@Nullable Void> evict(ID id);

    /** Does what {@link CacheRegion#evictAll} does. */
    CompletableFuture<@Nullable Void> evictAll(Collection<ID> ids);

    /** Does what {@link CacheClient#evictTag} does, which reaches every region. */
    CompletableFuture<@Nullable Void> evictTag(String tag);

    /** Does what {@link CacheRegion#clear} does. */
    CompletableFuture<Long> clear();
}
