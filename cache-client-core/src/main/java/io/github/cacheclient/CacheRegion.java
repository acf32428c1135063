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
 * A typed view of the keys under one prefix, which reads by the configured strategy and TTL. It is thread-safe. What
 * {@link CacheClient} says of freshness, nulls, blocking and failures holds here too.
 *
 * @param <ID> the id, whose {@code toString()} completes the key
 * @param <V> the cached value
 */
public interface CacheRegion<ID, V> {

    /** Returns the cached value, or else loads and caches it. Returns {@code null} if there is no such row. */
    @Nullable
    V get(ID id, Function<ID, @Nullable V> loader);

    /**
     * Returns the values of {@code ids} in the order asked, and leaves out the ids that have no row. Each id is read as
     * {@link #get} reads it, so the result is not a snapshot: an eviction may fall between two ids.
     *
     * <p>The ids are handled 1,000 at a time, and each 1,000 are read in one round trip to each master. On a Cluster, it
     * is one for each id if commands cannot be pipelined: on a borrowed Lettuce connection, on one that the application
     * has wrapped, or while a slot is moving.
     *
     * <p>The loader is called once for each 1,000, with those that are missing. It returns a map, never null, whose
     * keys are the ids that it was given. An id that it leaves out is cached as "no such row". Ids that another caller
     * is loading are awaited afterwards, and take a further loader call only if that load is slow or comes to nothing.
     */
    Map<ID, V> getAll(Collection<ID> ids, Function<Set<ID>, Map<ID, V>> loader);

    /**
     * Returns the cached value. Returns {@code null} if there is none, it has expired, "no such row" is cached, or
     * Redis is out of reach. It loads nothing, stores nothing, and waits for Redis but for no other caller.
     */
    @Nullable
    V getIfPresent(ID id);

    /**
     * Stores a value as {@link CacheClient#set} does, with the region's TTL. It also adds the id to the region's Bloom
     * filter, if there is one.
     */
    void put(ID id, @Nullable V value);

    /**
     * Evicts a key as {@link CacheClient#evict} does. Like that method, it adds the id to the region's Bloom filter, if
     * there is one, since the row may be new.
     */
    void evict(ID id);

    /**
     * Evicts each id as {@link #evict} does, but sends them together and waits for them together. It is not atomic:
     * until it returns, a reader may find some of the keys gone and others not.
     */
    void evictAll(Collection<ID> ids);

    /**
     * Evicts every string key under the prefix, except those under a longer prefix that is a region itself. Under a
     * {@link KeyScope} it keeps to the caller's tenant. A transaction defers it and an outage queues it, as they do an
     * eviction.
     *
     * <p>In a region that has {@linkplain RegionSettings#tags() tags}, this is one write. In any other it blocks while
     * it scans all of Redis, and is not atomic.
     *
     * @return how many keys a scan removed, which is 0 in a region with tags or inside a transaction
     * @throws CacheClientException if it has to scan, and the server does not allow that
     */
    long clear();

    /** Does what {@link #clear} does, for every tenant of the {@link KeyScope}. */
    long clearAllScopes();

    /**
     * Loads and caches the ids that are neither cached nor being loaded elsewhere. It blocks until it is done, and
     * takes 1,000 ids at a time, so its memory does not grow with their number. With Redis out of reach it loads
     * nothing. A loader's exception ends it, and what was stored before then stays cached.
     *
     * @throws IllegalStateException inside a transaction, whose rows may be uncommitted or out of date
     */
    WarmUpResult warmUp(Iterable<ID> ids, Function<Set<ID>, Map<ID, V>> loader);

    /**
     * Builds a Bloom filter of {@code allIds}, and then replaces the region's filter with it, atomically and for all
     * instances. It blocks until it is done. Ids that {@link #evict} or {@link #put} add meanwhile are kept.
     *
     * @param allIds supplies every id that has a row. It must run its query when it is called and not before, or it
     *     could miss an insert. The stream is closed afterwards
     * @return false if the new filter was not installed, because Redis was out of reach, denies {@code INFO} or lost
     *     the half-built filter, or because a later rebuild took over
     * @throws IllegalStateException if the region has no filter, or inside a transaction, whose snapshot may lack ids
     */
    boolean rebuildFilter(Supplier<Stream<ID>> allIds);

    /**
     * Returns a view whose entries also have the tags that {@code tags} gives their ids, so that
     * {@link CacheClient#evictTag} evicts them. Tags come from the id and not from the value, because they must be
     * known before the load begins. An entry that was stored without one of them is a miss for this view.
     *
     * @throws IllegalStateException under {@code interop}, whose entries cannot carry tags
     */
    CacheRegion<ID, V> withTags(Function<ID, ? extends Collection<String>> tags);

    /**
     * Returns a view that asks {@code ttl} how long each value may be cached, in place of the region's TTL. The value
     * is never served after that time, whatever the strategy, {@code stale-if-error} or the local tier would allow.
     * Zero or less means that the value is returned but not cached, and that a {@link #put} evicts. The function must
     * not return null. It is not asked about "no such row", which keeps its {@code null-ttl}.
     */
    CacheRegion<ID, V> withTtl(Function<V, Duration> ttl);

    /** Returns a view whose calls return futures, and never block. */
    AsyncCacheRegion<ID, V> async();

    /** Returns a view whose calls return a {@code Mono}, and never block. It needs {@code reactor-core}. */
    ReactiveCacheRegion<ID, V> reactive();

    /**
     * Returns the counts of this prefix's region. All the prefixes that belong to no region share one set of counts.
     */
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
