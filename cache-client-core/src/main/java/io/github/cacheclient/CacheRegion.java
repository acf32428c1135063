package io.github.cacheclient;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything under one key prefix, read by the region's strategy and TTL. Thread-safe, and bound by the promises of
 * {@link CacheClient}.
 *
 * @param <ID> the id, whose {@code toString()} completes the key
 * @param <V> the cached value
 */
public interface CacheRegion<ID, V> {

    /** Returns the cached value, else the loader's; {@code null} if there is no such row. */
    @Nullable
    V get(ID id, Function<ID, @Nullable V> loader);

    /**
     * Returns the values of {@code ids} in the order asked, without the ids that have no row.
     *
     * <p>Each 1,000 distinct ids cost one loader call with the missing ids, and with Lettuce one round trip for the
     * hits; other drivers may take one for each id on a Cluster. An id that
     * the loader leaves out is cached as absent, so its map must have the ids as they were asked for. Ids that another caller is loading are awaited afterwards, and take a
     * further loader call only if that load comes to nothing.
     */
    Map<ID, V> getAll(Collection<ID> ids, Function<Set<ID>, Map<ID, V>> loader);

    /**
     * Returns the cached value, or {@code null} if there is none, it has expired, or Redis is out of reach. It loads
     * nothing, stores nothing and waits for no other caller.
     */
    @Nullable
    V getIfPresent(ID id);

    /** Stores a value as {@link CacheClient#set} does, and adds the id to the region's filter. */
    void put(ID id, @Nullable V value);

    /** Evicts a key as {@link CacheClient#evict} does, and adds the id to the region's filter. */
    void evict(ID id);

    /** Evicts each id as {@link #evict} does, in one round trip for each master. */
    void evictAll(Collection<ID> ids);

    /**
     * Evicts every string key under the prefix, except those of configured regions nested under it. Blocks
     * while it scans Redis. It is deferred by a transaction and queued by an outage, as an eviction is.
     *
     * <p>In a region that has {@linkplain RegionSettings#tags() tags} it scans nothing, and is one write.
     *
     * @return how many keys a scan removed before it returned
     */
    long clear();

    /** Does what {@link #clear} does, which keeps to the caller's {@link KeyScope}, for every scope. */
    long clearAllScopes();

    /**
     * Loads the ids that are neither cached nor being loaded elsewhere, a chunk at a time, in constant memory. With
     * Redis out of reach it loads nothing. A loader's exception ends it; earlier chunks stay cached.
     *
     * @throws IllegalStateException inside a transaction, whose rows may not be cached
     */
    WarmUpResult warmUp(Iterable<ID> ids, Function<Set<ID>, Map<ID, V>> loader);

    /**
     * Replaces the region's Bloom filter, for all instances, with one that holds {@code allIds}. The supplier must run
     * its query when it is called, not before; the stream is closed afterwards. Ids added meanwhile are kept.
     *
     * @return false if the new filter was not installed, because Redis was out of reach, denies INFO, lost the half-built filter,
     *     or a later rebuild took over
     * @throws IllegalStateException if the region has no filter, or inside a transaction, whose snapshot may lack ids
     */
    boolean rebuildFilter(Supplier<Stream<ID>> allIds);

    /**
     * Returns a view whose entries also have the tags that {@code tags} gives their ids, so that
     * {@link CacheClient#evictTag} evicts them. A tag comes from the id and never from the value, because it must be known
     * before the load begins. An entry that lacks one of them is a miss.
     *
     * @throws IllegalStateException under {@code interop}, whose entries cannot carry tags
     */
    CacheRegion<ID, V> withTags(Function<ID, ? extends Collection<String>> tags);

    /**
     * Returns a view that asks {@code ttl} how long each value may be cached, in place of the region's TTL. That is a
     * ceiling in every tier: jitter only shortens it, and such a value is never served stale. Zero or less means that the
     * value is returned but not cached, and that a {@link #put} evicts. "No such row" keeps its {@code null-ttl}.
     */
    CacheRegion<ID, V> withTtl(Function<V, Duration> ttl);

    /** Returns this region with calls that return futures, and never block. */
    AsyncCacheRegion<ID, V> async();

    /** Returns this region with calls that return a {@code Mono}. It needs {@code reactor-core}. */
    ReactiveCacheRegion<ID, V> reactive();

    /** Returns the counts of the region that the prefix belongs to. All prefixes that no region names share theirs. */
    RegionStats stats();

    /**
     * What a warm-up did with each id.
     *
     * @param loaded ids whose value it loaded and stored
     * @param absent ids that it found to have no row
     * @param skipped ids that were cached already, or being loaded by someone else
     * @param failed ids left uncached, because Redis was out of reach or the key was evicted during the load
     */
    record WarmUpResult(long loaded, long absent, long skipped, long failed) {}
}
