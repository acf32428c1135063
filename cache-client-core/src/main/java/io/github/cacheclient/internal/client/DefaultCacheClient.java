package io.github.cacheclient.internal.client;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.CacheStatus;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.format.StoredFormats;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.region.Policy;
import java.lang.reflect.Type;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;

/** The client's own methods, and the way to its regions. It is not final, so that a test can spy on it. */
public class DefaultCacheClient implements CacheClient {
    private static final long REGION_TTL = 0;

    private final StoredFormats formats;
    private final ClientAssembly client;

    public DefaultCacheClient(ClientConfig config) {
        this.formats = new StoredFormats(config.codec(), config.interop());
        this.client = new ClientAssembly(config);
    }

    @Override
    public <R, ID> @Nullable R queryWithPassThrough(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback, long time, TimeUnit unit) {
        return query(Strategy.PASS_THROUGH, keyPrefix, id, type, dbFallback, Arguments.ttlMillis(time, unit));
    }

    @Override
    public <R, ID> @Nullable R queryWithPassThrough(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback) {
        return query(Strategy.PASS_THROUGH, keyPrefix, id, type, dbFallback, REGION_TTL);
    }

    @Override
    public <R, ID> @Nullable R queryWithMutex(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback, long time, TimeUnit unit) {
        return query(Strategy.MUTEX, keyPrefix, id, type, dbFallback, Arguments.ttlMillis(time, unit));
    }

    @Override
    public <R, ID> @Nullable R queryWithMutex(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback) {
        return query(Strategy.MUTEX, keyPrefix, id, type, dbFallback, REGION_TTL);
    }

    @Override
    public <R, ID> @Nullable R queryWithLogicalExpire(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback, long time, TimeUnit unit) {
        return query(Strategy.LOGICAL_EXPIRE, keyPrefix, id, type, dbFallback, Arguments.ttlMillis(time, unit));
    }

    @Override
    public <R, ID> @Nullable R queryWithLogicalExpire(
            String keyPrefix, ID id, Class<R> type, Function<ID, @Nullable R> dbFallback) {
        return query(Strategy.LOGICAL_EXPIRE, keyPrefix, id, type, dbFallback, REGION_TTL);
    }

    private <R, ID> @Nullable R query(
            Strategy strategy,
            String keyPrefix,
            ID id,
            Class<R> type,
            Function<ID, @Nullable R> dbFallback,
            long ttlMillis) {
        Keyspace keyspace = client.regions.of(keyPrefix);
        StoredFormat<R> format = keyspace.format(Arguments.present("type", type), formats);
        Policy<R> policy =
                new Policy<>(keyspace, format, strategy, ttlMillis == REGION_TTL ? keyspace.ttlMillis : ttlMillis);
        return new Calls<ID, R>(client, policy).get(id, Arguments.present("dbFallback", dbFallback));
    }

    @Override
    public void set(String key, @Nullable Object value, long time, TimeUnit unit) {
        set(Strategy.MUTEX, key, value, Arguments.ttlMillis(time, unit));
    }

    @Override
    public void setWithLogicalExpire(String key, @Nullable Object value, long time, TimeUnit unit) {
        set(Strategy.LOGICAL_EXPIRE, key, value, Arguments.ttlMillis(time, unit));
    }

    private void set(Strategy strategy, String key, @Nullable Object value, long ttlMillis) {
        Keyspace keyspace = client.regions.ofKey(Arguments.keyText("key", key));
        StoredFormat<Object> format = value == null ? formats.of(String.class) : formats.ofInstance(value);
        Policy<Object> policy = new Policy<>(keyspace, format, strategy, ttlMillis);
        client.redis.await(client.writes()
                .put(
                        policy,
                        keyspace.scope(),
                        key.substring(keyspace.prefix.length()),
                        value,
                        client.transactions.current()));
    }

    @Override
    public void evict(String keyPrefix, Object id) {
        Keyspace keyspace = client.regions.of(keyPrefix);
        client.redis.await(client.writes()
                .evict(keyspace, keyspace.scope(), Collections.singletonList(id), client.transactions.current()));
    }

    @Override
    public void evictTag(String tag) {
        client.redis.await(client.evictTag(tag, client.transactions.current()));
    }

    @Override
    public <ID, V> CacheRegion<ID, V> region(String keyPrefix, Class<V> type) {
        return region(client.regions.of(keyPrefix), Arguments.present("type", type));
    }

    @Override
    public <ID, V> CacheRegion<ID, V> region(String keyPrefix, ParameterizedTypeReference<V> type) {
        return region(
                client.regions.of(keyPrefix), Arguments.present("type", type).getType());
    }

    private <ID, V> CacheRegion<ID, V> region(Keyspace keyspace, Type type) {
        return new DefaultCacheRegion<>(new Calls<ID, V>(client, Policy.of(keyspace, formats.<V>of(type))));
    }

    @Override
    public CacheStatus status() {
        Redis redis = client.redis;
        return new CacheStatus(
                redis.isOutage(),
                Stream.concat(redis.problems().stream(), client.fleet.problems().stream())
                        .toList(),
                redis.evictions().pendingKeys(),
                redis.evictions().pendingClears());
    }

    @Override
    public ClientExtension extension() {
        return new DefaultClientExtension(client, formats);
    }

    @Override
    public void close() {
        client.close();
    }
}
