package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.extension.ClientExtension;
import io.github.cacheclient.extension.RegionReport;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.support.NoOpCache;

/** Has a cache for every name: the region of that name, or else the prefix {@code name::}. */
final class RegionCacheManager implements CacheManager {
    /** A resolver can make names at run time. Those past this many work, but are not remembered. */
    private static final int REMEMBERED_NAMES = 10_000;

    private final @Nullable ClientExtension client;
    private final Map<String, Cache> caches = new ConcurrentHashMap<>();

    /** A mocked client has no extension, and then nothing is cached. */
    RegionCacheManager(@Nullable ClientExtension client) {
        this.client = client;
        for (RegionReport region : client == null ? List.<RegionReport>of() : client.regions()) {
            if (region.keyPrefix() != null) {
                caches.put(region.name(), create(region.name(), region.keyPrefix()));
            }
        }
    }

    @Override
    public Cache getCache(String name) {
        Cache cache = caches.get(name);
        if (cache == null) {
            cache = create(name, name + "::");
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

    private Cache create(String name, String keyPrefix) {
        return client == null ? new NoOpCache(name) : new RegionCache(client, name, () -> keyPrefix);
    }
}
