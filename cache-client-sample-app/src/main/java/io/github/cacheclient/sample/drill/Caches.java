package io.github.cacheclient.sample.drill;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheRegion;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.env.Environment;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;

/** Gives each run an empty cache. Both sides take their keys and TTL from the drill's region in drills.yml. */
@Component
class Caches {
    private static final Duration RECONNECTION = Duration.ofSeconds(10);

    private final CacheClient cacheClient;
    private final StringRedisTemplate redis;
    private final Items items;
    private final Environment settings;

    Caches(CacheClient cacheClient, StringRedisTemplate redis, Items items, Environment settings) {
        this.cacheClient = cacheClient;
        this.redis = redis;
        this.items = items;
        this.settings = settings;
    }

    ItemCache empty(String drill, Side side) {
        String regionPath = "cache-client.regions." + drill;
        String prefix = settings.getRequiredProperty(regionPath + ".key-prefix");
        Duration ttl = DurationStyle.detectAndParse(settings.getRequiredProperty(regionPath + ".ttl"));
        CacheRegion<Long, Item> region = cacheClient.region(prefix, Item.class);
        awaitRedis(region, prefix);
        region.clear();
        return switch (side) {
            case UNPROTECTED -> new PlainCache(redis, prefix, ttl, items);
            case PROTECTED ->
                new ProtectedCache(region, settings.containsProperty(regionPath + ".bloom.expected-ids"), items);
        };
    }

    /** An earlier drill may have restarted Redis, and neither side should pay for that. */
    private void awaitRedis(CacheRegion<Long, Item> region, String prefix) {
        long deadline = System.nanoTime() + RECONNECTION.toNanos();
        while (!bothReachRedis(region, prefix)) {
            if (System.nanoTime() - deadline > 0) {
                throw new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, "Redis is out of reach");
            }
            Waits.sleep(Duration.ofMillis(50));
        }
    }

    private boolean bothReachRedis(CacheRegion<Long, Item> region, String prefix) {
        try {
            redis.delete(prefix + 1);
            return region.warmUp(List.of(1L), items::findAll).loaded() == 1;
        } catch (DataAccessException redisIsDown) {
            return false;
        }
    }
}
