package io.github.cacheclient.internal.client;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.CacheStatus;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.RegionExtension;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.format.StoredFormats;
import io.github.cacheclient.internal.read.Loader;
import io.github.cacheclient.internal.read.Read;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Arguments;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.region.Region;
import java.lang.reflect.Type;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ParameterizedTypeReference;

/** The client's doors onto the read path, and what the starter needs to report on it. */
public final class DefaultCacheClient implements CacheClient, ClientExtension {
    private static final long REGION_TTL = 0;

    private final ClientConfig config;
    private final StoredFormats types;
    private final ClientAssembly engine;

    public DefaultCacheClient(ClientConfig config) {
        this.config = config;
        this.types = new StoredFormats(config.codec());
        this.engine = new ClientAssembly(config);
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
        Keyspace region = engine.regions.of(keyPrefix);
        Read<ID, R> query = new Read<>(
                region,
                region.type(Arguments.present("type", type), types),
                strategy,
                ttlMillis == REGION_TTL ? region.ttlMillis : ttlMillis,
                Loader.ofOne(Arguments.present("dbFallback", dbFallback)));
        return engine.reads().readOne(query, id);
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
        Keyspace region = engine.regions.ofKey(Arguments.keyText("key", key));
        StoredFormat<Object> type = value == null ? types.of(String.class) : types.ofInstance(value);
        engine.writes()
                .put(new Read<>(region, type, strategy, ttlMillis, null), Arguments.key(engine.keys, key), value);
    }

    @Override
    public void evict(String keyPrefix, Object id) {
        Keyspace region = engine.regions.of(keyPrefix);
        engine.writes().evict(region, region.key(id));
    }

    @Override
    public <ID, V> CacheRegion<ID, V> region(String keyPrefix, Class<V> type) {
        return view(keyPrefix, type);
    }

    @Override
    public <ID, V> CacheRegion<ID, V> region(String keyPrefix, ParameterizedTypeReference<V> type) {
        return view(keyPrefix, Arguments.present("type", type).getType());
    }

    public <ID, V> DefaultCacheRegion<ID, V> view(String keyPrefix, Type type) {
        return new DefaultCacheRegion<>(
                engine, engine.regions.of(keyPrefix), types.<V>of(Arguments.present("type", type)));
    }

    public ClientExtension extension() {
        return this;
    }

    public boolean enabled() {
        return config.template() != null;
    }

    public java.time.Duration lease() {
        return config.lease();
    }

    public java.time.Duration redisTimeout() {
        return config.redisTimeout();
    }

    public java.time.Duration outageTtl() {
        return config.outageTtl();
    }

    public boolean interop() {
        return config.interop();
    }

    public void onRegion(Consumer<RegionReport> listener) {
        regions().forEach(listener);
    }

    public <V> RegionExtension<V> region(String name, String keyPrefix, Type type) {
        return new DefaultRegionExtension<V>(view(keyPrefix, type), value -> null, false, null);
    }

    public ClientConfig config() {
        return config;
    }

    /** Asks Redis nothing. */
    public CacheStatus status() {
        Redis redis = engine.redis;
        return new CacheStatus(
                redis.isOutage(),
                redis.problems(),
                redis.evictions().pendingKeys(),
                redis.evictions().pendingClears());
    }

    /** The named regions, then the unnamed prefixes as one. */
    public List<Region> regions() {
        return engine.regions.states();
    }

    @Override
    public void close() {
        engine.close();
    }
}
