package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.extension.ClientExtension;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.cache.CacheStatistics;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;

/**
 * A cache of the application's {@code RedisCacheManager}, whose reading and writing the client does. It is still a
 * {@link RedisCache}, so that casts work, and so that its keys are Spring's own.
 */
final class AdoptedCache extends RedisCache {
    final RegionCache region;
    private final RegionStatistics statistics;

    /** If the application has not {@code configured} its caches, they get the bridge's own keys and TTLs. */
    AdoptedCache(RedisCache original, ClientExtension client, RegionOverrides overrides, boolean configured) {
        super(original.getName(), original.getNativeCache(), original.getCacheConfiguration());
        String ownPrefix = overrides.keyPrefix(overrides.name() + "::");
        this.region =
                new RegionCache(client, overrides.name(), configured ? new Configured(overrides) : () -> ownPrefix);
        this.statistics = new RegionStatistics(getName(), client, overrides.name());
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        return region.get(key);
    }

    @Override
    public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        return region.get(key, type);
    }

    @Override
    public <T> @Nullable T get(Object key, Callable<T> loader) {
        return region.get(key, loader);
    }

    /** Overrides Spring Data Redis 3.2's method of this name. */
    public CompletableFuture<@Nullable ValueWrapper> retrieve(Object key) {
        return region.retrieve(key);
    }

    /** Overrides Spring Data Redis 3.2's method of this name. */
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
        return region.retrieve(key, loader);
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        region.put(key, value);
    }

    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        return region.putIfAbsent(key, value);
    }

    @Override
    public void evict(Object key) {
        region.evict(key);
    }

    @Override
    public boolean evictIfPresent(Object key) {
        return region.evictIfPresent(key);
    }

    @Override
    public void clear() {
        region.clear();
    }

    /** Overrides Spring Data Redis 3's method. The client has no patterns, and to evict more is safe. */
    public void clear(String keyPattern) {
        region.clear();
    }

    @Override
    public boolean invalidate() {
        return region.invalidate();
    }

    @Override
    public CacheStatistics getStatistics() {
        return statistics;
    }

    @Override
    public void clearStatistics() {
        statistics.reset();
    }

    private final class Configured implements CacheRules {
        private final RedisCacheConfiguration configuration = getCacheConfiguration();
        private final RegionOverrides overrides;

        Configured(RegionOverrides overrides) {
            this.overrides = overrides;
        }

        @Override
        public String keyPrefix() {
            String prefix = configuration.getKeyPrefixFor(getName());
            if (!RedisCaches.writesPlainly(configuration, prefix)) {
                throw new IllegalStateException("The key serializer of cache '" + getName() + "' changes the keys of"
                        + " some callers, who would share entries without it: put the tenant in computePrefixWith");
            }
            return overrides.keyPrefix(prefix);
        }

        @Override
        public Object idOf(Object key) {
            return LongIds.shortened(convertKey(key));
        }

        @Override
        public @Nullable Duration ttl(Object key, @Nullable Object value) {
            return value == null && !isAllowNullValues()
                    ? Duration.ZERO
                    : overrides.ttl(RedisCaches.ttl(configuration, key, value));
        }

        @Override
        public boolean sharesKeysWithSpring() {
            return true;
        }
    }
}
