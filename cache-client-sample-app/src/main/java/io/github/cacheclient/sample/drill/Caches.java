package io.github.cacheclient.sample.drill;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.boot.CacheClientConnection;
import java.time.Duration;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.properties.bind.BindResult;
import org.springframework.boot.context.properties.bind.Binder;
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
    private final ObjectProvider<CacheClientConnection> connection;
    private final StringRedisTemplate redis;
    private final Items items;
    private final Binder settings;

    Caches(
            CacheClient cacheClient,
            ObjectProvider<CacheClientConnection> connection,
            StringRedisTemplate redis,
            Items items,
            Environment environment) {
        this.cacheClient = cacheClient;
        this.connection = connection;
        this.redis = redis;
        this.items = items;
        this.settings = Binder.get(environment);
    }

    /** Another instance of the application, which shares only Redis and the database with this one. */
    record Instance(ItemCache cache, Lifeline lifeline, Runnable close) {}

    ItemCache empty(String drill, Side side) {
        String prefix = prefix(drill);
        CacheRegion<Long, Item> region = cacheClient.region(prefix, Item.class);
        awaitRedis(region, prefix);
        region.clear();
        boolean hasFilter =
                setting("regions." + drill + ".bloom.expected-ids", Long.class).isBound();
        return switch (side) {
            case UNPROTECTED -> new PlainCache(redis, prefix, ttl(drill), items);
            case PROTECTED -> new ProtectedCache(region, hasFilter, items);
        };
    }

    Instance secondInstance(String drill, Side side) {
        return switch (side) {
            case UNPROTECTED -> plainInstance(drill);
            case PROTECTED -> protectedInstance(drill);
        };
    }

    private Instance plainInstance(String drill) {
        Lifeline lifeline = new Lifeline(redis.getRequiredConnectionFactory());
        ItemCache cache = new PlainCache(new StringRedisTemplate(lifeline), prefix(drill), ttl(drill), items);
        return new Instance(cache, lifeline, () -> {});
    }

    /** Its client has those of the application's settings that bear on an eviction. */
    private Instance protectedInstance(String drill) {
        Lifeline lifeline = new Lifeline(connection.getObject().template().getRequiredConnectionFactory());
        CacheClientBuilder builder =
                CacheClient.builder(new StringRedisTemplate(lifeline)).useTemplate(true);
        setting("namespace", String.class).ifBound(builder::namespace);
        setting("interop", Boolean.class).ifBound(builder::interop);
        setting("lease", Duration.class).ifBound(builder::lease);
        setting("redis-timeout", Duration.class).ifBound(builder::redisTimeout);
        CacheClient client = builder.build();
        ItemCache cache = new ProtectedCache(client.region(prefix(drill), Item.class), false, items);
        return new Instance(cache, lifeline, client::close);
    }

    private String prefix(String drill) {
        return setting("regions." + drill + ".key-prefix", String.class).get();
    }

    private Duration ttl(String drill) {
        return setting("regions." + drill + ".ttl", Duration.class).get();
    }

    private <T> BindResult<T> setting(String name, Class<T> type) {
        return settings.bind("cache-client." + name, type);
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
