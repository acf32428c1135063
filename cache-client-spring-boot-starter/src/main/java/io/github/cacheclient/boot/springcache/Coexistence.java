package io.github.cacheclient.boot.springcache;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.data.redis.cache.RedisCache;

/** Prepares an instance without the bridge to share its caches with instances that have it. */
final class Coexistence extends ManagerPostProcessor {

    Coexistence(ConfigurableListableBeanFactory beans) {
        super(beans);
    }

    /** The bridge never writes to a cache that it cannot adopt, so such a cache needs no change. */
    @Override
    @Nullable
    Cache replace(String managerName, String askedFor, Cache original) {
        Cache cache = RedisManagerProxy.undecorated(original);
        String obstacle = RedisCaches.obstacle(cache);
        if (obstacle != null) {
            leftInCharge(managerName, "'" + askedFor + "' and the caches like it", obstacle);
            return null;
        }
        Cache tolerant = new TolerantCache((RedisCache) cache);
        return original instanceof TransactionAwareCacheDecorator
                ? new TransactionAwareCacheDecorator(tolerant)
                : tolerant;
    }
}
