package io.github.cacheclient;

import io.github.cacheclient.extension.ClientExtension;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.data.redis.core.StringRedisTemplate;

/**
 * Reads through Redis to a database. Thread-safe; an application needs one.
 *
 * <p>The key is {@code keyPrefix + id}, through the template's key serializer. Every read keeps these promises, within
 * the limits that the manual's page of guarantees lists:
 *
 * <ul>
 *   <li>A read that starts after an eviction has returned, or after its transaction has committed, never yields a value
 *       loaded before it.
 *   <li>The result equals what the loader returned and is the caller's own. A value that cannot be stored exactly
 *       fails with {@link CacheValueException}.
 *   <li>A loader's {@code null} means "no such row", and is cached for {@code null-ttl}.
 *   <li>A loader runs on the caller's thread, except in a background rebuild, and may call the cache. Its exception
 *       reaches the caller, and those who shared the load, unwrapped; nothing is cached.
 *   <li>With Redis out of reach, reads are answered from the loader, under the cap on concurrent loads. A call that
 *       waits longer than {@code load-timeout} fails with {@link CacheOverloadException}.
 * </ul>
 *
 * <p>A bad argument fails with {@link IllegalArgumentException} before Redis or the loader is touched. That includes an
 * id whose text cannot be relied on: an array, {@link Object#toString()}'s own, a {@link java.util.Date}, or an unordered
 * set or map. A key that holds another Redis type fails with {@link CacheClientException} and is left alone.
 */
public interface CacheClient extends AutoCloseable {

    /** Starts a client that reaches Redis as {@code template} does. The template is not changed. */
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

    /** Starts a client that is {@linkplain #disabled() disabled}, to give it the regions or the codec of the real one. */
    static CacheClientBuilder disabledBuilder() {
        return new CacheClientBuilder();
    }

    /** Reads by {@link Strategy#PASS_THROUGH}, caching a loaded value for at most {@code time}. */
    <R, ID> @Nullable R queryWithPassThrough(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback, long time, TimeUnit unit);

    /** Reads by {@link Strategy#PASS_THROUGH}, with the configured TTL. */
    <R, ID> @Nullable R queryWithPassThrough(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback);

    /** Reads by {@link Strategy#MUTEX}, caching a loaded value for at most {@code time}. */
    <R, ID> @Nullable R queryWithMutex(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback, long time, TimeUnit unit);

    /** Reads by {@link Strategy#MUTEX}, with the configured TTL. */
    <R, ID> @Nullable R queryWithMutex(String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback);

    /** Reads by {@link Strategy#LOGICAL_EXPIRE}; a loaded value counts as fresh for at most {@code time}. */
    <R, ID> @Nullable R queryWithLogicalExpire(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback, long time, TimeUnit unit);

    /** Reads by {@link Strategy#LOGICAL_EXPIRE}, with the configured TTL. */
    <R, ID> @Nullable R queryWithLogicalExpire(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback);

    /**
     * Stores {@code value} for at most {@code time} and voids any load of the key in flight; {@code null} stores "no
     * such row". Inside a transaction the value is stored after commit, unless someone changed the key meanwhile.
     * Whenever it cannot be stored, the key is {@linkplain #evict evicted} instead.
     */
    void set(String key, @Nullable Object value, long time, TimeUnit unit);

    /** As {@link #set}, but after {@code time} the value may still be served while it is rebuilt. */
    void setWithLogicalExpire(String key, @Nullable Object value, long time, TimeUnit unit);

    /**
     * Removes a key and voids any load of it in flight. Call it after each insert, update and delete.
     *
     * <p>Blocks until Redis has answered, or has been silent for {@code redis-timeout}; while Redis is busy answering
     * earlier requests, that can be ten times as long. If other instances keep the key in a local tier, it then waits until
     * they have dropped it, for a second at most. A Redis failure is not thrown: the eviction is queued, and this instance
     * does not read the key from Redis until it has been replayed.
     *
     * <p>Inside a transaction it returns at once. The key is hidden from just before the commit, and removed afterwards;
     * until then the transaction reads it from its loader. A rollback evicts nothing.
     */
    void evict(String keyPrefix, Object id);

    /**
     * Evicts every entry that has the tag, in every region and on every instance, with one write however many there are.
     * It has the promises of {@link #evict}. Under a {@link KeyScope} it reaches the caller's entries, and those of regions
     * that are not scoped.
     *
     * @throws IllegalStateException under {@code interop}, whose entries cannot carry tags
     */
    void evictTag(String tag);

    /** Returns a typed view of the keys under {@code keyPrefix}. Views are cheap, and share the prefix's settings. */
    <ID, V> CacheRegion<ID, V> region(String keyPrefix, Class<V> type);

    /** As {@link #region(String, Class)}, for a generic type such as {@code List<Shop>}. */
    <ID, V> CacheRegion<ID, V> region(String keyPrefix, ParameterizedTypeReference<V> type);

    /** Returns how the client and Redis are getting on, as the health contributor shows it. Asks Redis nothing. */
    CacheStatus status();

    /** Returns what the starter builds on. It is not for applications, but a decorator should pass the call on. */
    ClientExtension extension();

    /**
     * Tries queued evictions a last time, then stops the client's threads and connections, within seconds whatever
     * Redis does. Later calls fail with {@link IllegalStateException}. Spring calls this for a bean.
     */
    @Override
    void close();
}
