package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.internal.client.ClientConfig;
import io.github.cacheclient.internal.client.DefaultCacheClient;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/** Has a cache for every name: the region of that name, or else the prefix {@code name::}. */
final class RegionCacheManager implements CacheManager {
    /** A resolver can make names at run time. Those past this many work, but are not remembered. */
    private static final int REMEMBERED_NAMES = 10_000;

    private final DefaultCacheClient client;
    private final Map<String, Cache> caches = new ConcurrentHashMap<>();

    RegionCacheManager(CacheClient bean) {
        if (!(bean instanceof DefaultCacheClient built)) {
            throw new IllegalStateException("The Spring Cache bridge needs a client from CacheClient.builder, not a "
                    + bean.getClass().getName() + ": set cache-client.spring-cache.enabled to false");
        }
        this.client = built;
        for (ClientConfig.NamedRegion region : client.config().regions()) {
            caches.put(region.name(), new RegionCache(client, region.name(), region.keyPrefix()));
        }
    }

    @Override
    public Cache getCache(String name) {
        Cache cache = caches.get(name);
        if (cache == null) {
            cache = new RegionCache(client, name, name + "::");
            if (caches.size() < REMEMBERED_NAMES) {
                caches.putIfAbsent(name, cache);
            }
        }
        return cache;
    }

    @Override
    public Collection<String> getCacheNames() {
        return List.copyOf(caches.keySet());
    }
}
