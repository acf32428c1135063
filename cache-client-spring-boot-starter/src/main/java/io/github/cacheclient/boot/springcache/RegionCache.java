package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.internal.client.DefaultCacheClient;
import io.github.cacheclient.internal.client.DefaultCacheRegion;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;

/** A cache as its manager hands it out. It evicts; reading and writing need the type that only a method declares. */
class RegionCache implements Cache {
    private final DefaultCacheClient client;
    private final String name;
    private final String keyPrefix;
    private final Map<Type, DefaultCacheRegion<Object, Object>> views;

    RegionCache(DefaultCacheClient client, String name, String keyPrefix) {
        this.client = client;
        this.name = name;
        this.keyPrefix = keyPrefix;
        this.views = new ConcurrentHashMap<>();
    }

    RegionCache(RegionCache same) {
        this.client = same.client;
        this.name = same.name;
        this.keyPrefix = same.keyPrefix;
        this.views = same.views;
    }

    final DefaultCacheRegion<Object, Object> view(Type type) {
        DefaultCacheRegion<Object, Object> view = views.get(type);
        return view != null ? view : views.computeIfAbsent(type, missing -> client.view(keyPrefix, missing));
    }

    @Override
    public final String getName() {
        return name;
    }

    @Override
    public final Object getNativeCache() {
        return client;
    }

    @Override
    public final void evict(Object key) {
        client.evict(keyPrefix, KeyText.idOf(key));
    }

    @Override
    public final void clear() {
        view(String.class).clear();
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        throw onlyThroughAnnotations();
    }

    @Override
    public final <T> @Nullable T get(Object key, @Nullable Class<T> type) {
        throw onlyThroughAnnotations();
    }

    @Override
    public <T> @Nullable T get(Object key, Callable<T> loader) {
        throw onlyThroughAnnotations();
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        throw onlyThroughAnnotations();
    }

    private UnsupportedOperationException onlyThroughAnnotations() {
        return new UnsupportedOperationException("Cache '" + name + "' stores no class names, so it reads and writes"
                + " only for @Cacheable and @CachePut methods: use cacheClient.region(\"" + keyPrefix + "\", type)");
    }
}
