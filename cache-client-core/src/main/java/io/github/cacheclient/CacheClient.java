package io.github.cacheclient;

import io.github.cacheclient.extension.ClientExtension;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.data.redis.core.StringRedisTemplate;

/**
 * Caches the results of database reads in Redis. It is thread-safe, and an application needs only one.
 *
 * <pre>{@code
 * Shop shop = client.queryWithMutex("cache:shop:", id, Shop.class, shops::findById);
 *
 * shops.update(shop);
 * client.evict("cache:shop:", id);
 * }</pre>
 *
 * <p>The key is {@code keyPrefix + id}, passed through the template's key serializer. The function that fetches a
 * missing value is the <em>loader</em>. The following holds for every read, within the limits that the manual's page of
 * guarantees lists.
 *
 * <ul>
 *   <li><b>Freshness.</b> A read that starts after an eviction has returned, or after its transaction has committed,
 *       never returns a value that was loaded before it.
 *   <li><b>Values.</b> The result equals what the loader returned, and changing it affects no other caller. A value
 *       that cannot be stored exactly fails the call with {@link CacheValueException}.
 *   <li><b>Nulls.</b> A loader returns {@code null} for "no such row". That is cached for {@code null-ttl}, and the
 *       read returns {@code null}.
 *   <li><b>Loaders.</b> A loader runs on the caller's thread, except in a background rebuild, and may call the cache.
 *       If it throws, nothing is cached, and the exception reaches the caller and those who shared the load, unwrapped.
 *       With {@code stale-if-error}, they get a recently expired value instead.
 *   <li><b>Blocking.</b> A read waits for Redis, and on a miss it may wait for another caller's load or for its turn
 *       under {@code max-concurrent-loads}. Past {@code load-timeout} it gives up those two waits with
 *       {@link CacheOverloadException}, and if it is interrupted in them, with {@link CacheClientException}. Its own
 *       loader is never interrupted, and so needs a timeout of its own.
 *   <li><b>Storing.</b> A miss may return just before its value reaches Redis. A mutex read that follows, on any
 *       instance, does not load it again.
 *   <li><b>Redis failures.</b> They are not thrown. The loader answers the read instead.
 * </ul>
 *
 * <p>A bad argument fails with {@link IllegalArgumentException} before Redis or the loader is touched. That includes a
 * null, other than a value to store; a TTL that is not positive; and an id whose text is not reliable, such as an
 * array, an object with {@link Object#toString()}'s own text, a {@link java.util.Date}, or an unordered set or map. A
 * key that holds another Redis type than a string fails with {@link CacheClientException}, and is left alone.
 */
public interface CacheClient extends AutoCloseable {

    /** Returns a builder for a client that connects to Redis as {@code template} does. The template is not changed. */
    static CacheClientBuilder builder(StringRedisTemplate template) {
        return new CacheClientBuilder(template);
    }

    /**
     * Returns a client for tests, which never touches Redis. Every read calls its loader, and a value that could not be
     * cached is still refused.
     */
    static CacheClient disabled() {
        return disabledBuilder().build();
    }

    /**
     * Returns a builder for a {@linkplain #disabled() disabled} client, which can be given the regions and the codec of
     * the real one.
     */
    static CacheClientBuilder disabledBuilder() {
        return new CacheClientBuilder();
    }

    /**
     * Returns the cached value, or else loads it with {@code dbFallback} and caches it for at most {@code time}.
     * Callers in this instance share one load, but do not wait for another instance's. See
     * {@link Strategy#PASS_THROUGH}.
     */
    <R, ID> @Nullable R queryWithPassThrough(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback, long time, TimeUnit unit);

    /** Reads by {@link Strategy#PASS_THROUGH}, with the configured TTL. */
    <R, ID> @Nullable R queryWithPassThrough(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback);

    /**
     * Returns the cached value, or else loads it with {@code dbFallback} and caches it for at most {@code time}. One
     * caller across all instances loads, and the others wait for its result. See {@link Strategy#MUTEX}.
     */
    <R, ID> @Nullable R queryWithMutex(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback, long time, TimeUnit unit);

    /** Reads by {@link Strategy#MUTEX}, with the configured TTL. */
    <R, ID> @Nullable R queryWithMutex(String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback);

    /**
     * Reads as {@code queryWithMutex} does, except that a value older than {@code time} is still returned, for up to
     * {@code max-stale}, while {@code dbFallback} replaces it on a background thread. See
     * {@link Strategy#LOGICAL_EXPIRE}.
     */
    <R, ID> @Nullable R queryWithLogicalExpire(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback, long time, TimeUnit unit);

    /** Reads by {@link Strategy#LOGICAL_EXPIRE}, with the configured TTL. */
    <R, ID> @Nullable R queryWithLogicalExpire(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback);

    /**
     * Stores {@code value} under the whole {@code key} for at most {@code time}. A {@code null} value stores "no such
     * row". A load of the key that is under way will not overwrite it. It blocks as {@link #evict} does, and if Redis
     * does not take the value, the key is evicted instead.
     *
     * <p>The last write to reach Redis wins, and that need not be the last to have reached the database. So for a row
     * with several writers, prefer {@link #evict}.
     *
     * <p>Inside a transaction, the old value is removed now and the new one is stored after the commit. If anyone has
     * touched the key meanwhile, or the object has changed, the key is evicted instead.
     *
     * @throws CacheValueException if the value cannot be stored exactly; the key is still evicted
     * @throws IllegalStateException if the client has a {@link KeyScope}, and the key does not start with a region's
     *     prefix
     */
    void set(String key, @Nullable Object value, long time, TimeUnit unit);

    /**
     * Does what {@link #set} does, but keeps the value after {@code time}, for {@code max-stale} more. A read by
     * {@link Strategy#LOGICAL_EXPIRE} returns it meanwhile, and rebuilds it in the background.
     */
    void setWithLogicalExpire(String key, @Nullable Object value, long time, TimeUnit unit);

    /**
     * Removes a key, and keeps any load of it that is under way from being stored. Call it after each insert, update
     * and delete.
     *
     * <p>Outside a transaction it blocks, usually for one round trip. It has two waits, one after the other:
     *
     * <ol>
     *   <li>It waits for Redis to confirm the eviction. That takes up to {@code redis-timeout} if Redis is silent, 10
     *       times as long while Redis keeps answering earlier requests, and with Lettuce 120 times as long while the
     *       reply itself is arriving.
     *   <li>Once Redis has confirmed, it waits for the other instances' local tiers, even if this instance has none.
     *       Learning who has one normally costs nothing more, but can take a second wait for Redis, with the same
     *       bounds. Those that have one then get until a second after the confirmation to drop their copies.
     * </ol>
     *
     * <p>So with the default timeout, a Redis that has gone silent costs the call about half a second, and a frozen
     * instance with a local tier costs it a second. A Redis that is very slow but keeps answering can hold it for 10
     * seconds or more. An interrupt ends neither wait.
     *
     * <p>A Redis failure is not thrown. If Redis does not confirm, the eviction is queued and the call returns without
     * the second wait. If Redis is already known to be down, that happens at once. Until the eviction has been
     * replayed, this instance does not read the key from Redis, but an instance that can reach Redis may still read the
     * old value.
     *
     * <p>Inside a transaction it returns at once, and the commit does the waiting. The key is hidden just before the
     * commit, and removed after it. Until then this transaction reads the key from its loader. A rollback evicts
     * nothing. A call that is made during the commit, as from a JPA entity listener, hides the key at once and waits as
     * above.
     *
     * @throws CacheOverloadException if the queue of evictions, or the transaction's own, is full
     */
    void evict(String keyPrefix, Object id);

    /**
     * Evicts every entry that has the tag, in every region, with one write however many there are. It blocks, fails and
     * takes part in a transaction as {@link #evict} does. Under a {@link KeyScope} it reaches the entries of the
     * caller's tenant, and those of regions that all tenants share.
     *
     * @throws IllegalStateException under {@code interop}, whose entries cannot carry tags
     */
    void evictTag(String tag);

    /**
     * Returns a typed view of the keys under {@code keyPrefix}. It has the settings of the region with exactly that
     * prefix, or the default settings if there is none. A view is cheap to make, and can be kept in a field.
     */
    <ID, V> CacheRegion<ID, V> region(String keyPrefix, Class<V> type);

    /** Does what {@link #region(String, Class)} does, for a generic type such as {@code List<Shop>}. */
    <ID, V> CacheRegion<ID, V> region(String keyPrefix, ParameterizedTypeReference<V> type);

    /** Returns whether Redis is in reach, what is wrong, and how many evictions are queued. It does not call Redis. */
    CacheStatus status();

    /**
     * Returns the hooks that the starter uses. Applications do not need them, but a decorator must pass the call on.
     */
    ClientExtension extension();

    /**
     * Stops the client's threads and connections. It first tries to deliver queued evictions and loaded values, and
     * returns within a few seconds whatever Redis does. Later reads and writes fail with
     * {@link IllegalStateException}. Spring calls this for a bean.
     *
     * <p>If a transaction with evictions is still open, the client stays connected in the background until that has
     * completed, for 10 minutes at most.
     */
    @Override
    void close();
}
