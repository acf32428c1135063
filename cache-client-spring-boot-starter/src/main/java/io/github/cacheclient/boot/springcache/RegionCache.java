package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.Strategy;
import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.RegionExtension;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.ClassUtils;

/** A region as a Spring cache. Its own methods are for code that calls them; annotations go through {@link #keys}. */
final class RegionCache implements Cache {
    private static final Object MISS = new Object();

    private final ClientExtension client;
    private final String regionName;
    private final CacheRules rules;

    /** The keys that each type was last used with. Unless tenants take turns, every call finds its own here. */
    private final Map<Type, Keys> lastKeys = new ConcurrentHashMap<>();

    RegionCache(ClientExtension client, String regionName, CacheRules rules) {
        this.client = client;
        this.regionName = regionName;
        this.rules = rules;
    }

    /** Returns the region cache that serves {@code cache}, or null if it is another manager's. */
    static @Nullable RegionCache behind(Cache cache) {
        if (cache instanceof AdoptedCache adopted) {
            return adopted.region;
        }
        return cache instanceof RegionCache region ? region : null;
    }

    /** Returns the prefix that applies to the caller now. */
    String keyPrefix() {
        return rules.keyPrefix();
    }

    /** Returns the keys under that prefix. */
    Keys keys(Type type) {
        String prefix = keyPrefix();
        Keys keys = lastKeys.get(type);
        if (keys == null || !keys.prefix().equals(prefix)) {
            RegionExtension<Object> region = client.region(regionName, prefix, type);
            keys = new Keys(prefix, rules.sharesKeysWithSpring() ? region.markedOnly() : region, rules);
            lastKeys.put(type, keys);
        }
        return keys;
    }

    @Override
    public String getName() {
        return regionName;
    }

    @Override
    public Object getNativeCache() {
        return client;
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        return wrap(region(Object.class).peeking(MISS).get(rules.idOf(key), id -> MISS));
    }

    /** A value of another type is a miss. */
    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        Class<?> boxed = type == null ? Object.class : ClassUtils.resolvePrimitiveIfNecessary(type);
        return (T) region(boxed).getIfPresent(rules.idOf(key));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable T get(Object key, Callable<T> loader) {
        return (T) loading(key).get(rules.idOf(key), id -> {
            try {
                return loader.call();
            } catch (Exception failure) {
                throw new ValueRetrievalException(key, loader, failure);
            }
        });
    }

    /** Implements Spring 6.1's method of this name. */
    public CompletableFuture<@Nullable ValueWrapper> retrieve(Object key) {
        return region(Object.class)
                .peeking(MISS)
                .async()
                .get(rules.idOf(key), id -> CompletableFuture.completedFuture(MISS))
                .thenApply(RegionCache::wrap);
    }

    /** Implements Spring 6.1's method of this name. */
    @SuppressWarnings("unchecked")
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
        return (CompletableFuture<T>) loading(key).async().get(rules.idOf(key), id -> loader.get());
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        storing(key).put(rules.idOf(key), value);
    }

    /** This is a load that has its value already, so of several callers the one that holds the lease wins. */
    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        AtomicBoolean absent = new AtomicBoolean();
        Object present = storing(key).get(rules.idOf(key), id -> {
            absent.set(true);
            return value;
        });
        return absent.get() ? null : new SimpleValueWrapper(present);
    }

    @Override
    public void evict(Object key) {
        region(Object.class).evict(rules.idOf(key));
    }

    @Override
    public boolean evictIfPresent(Object key) {
        boolean present = get(key) != null;
        evict(key);
        return present;
    }

    @Override
    public void clear() {
        region(Object.class).clear();
    }

    @Override
    public boolean invalidate() {
        return region(Object.class).clear() > 0;
    }

    private RegionExtension<Object> region(Type type) {
        return keys(type).region();
    }

    private RegionExtension<Object> storing(Object key) {
        return keys(Object.class).storing(key, any -> true);
    }

    /** Nothing here tells what a loader takes from its caller's thread, such as a tenant, so none runs in the background. */
    private RegionExtension<Object> loading(Object key) {
        RegionExtension<Object> region = storing(key);
        return region.settings().strategy() == Strategy.LOGICAL_EXPIRE ? region.unshared() : region;
    }

    private static @Nullable ValueWrapper wrap(@Nullable Object peeked) {
        return MISS.equals(peeked) ? null : new SimpleValueWrapper(peeked);
    }

    /** The cache's entries under one prefix, as values of one type. */
    record Keys(String prefix, RegionExtension<Object> region, CacheRules rules) {
        Keys pinned() {
            return new Keys(prefix, region.pinned(), rules);
        }

        RegionExtension<Object> storing(Object key, Predicate<@Nullable Object> storable) {
            return region.storing(value -> storable.test(value) ? rules.ttl(key, value) : Duration.ZERO);
        }
    }
}
