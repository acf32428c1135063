package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.boot.CacheClientAutoConfiguration;
import io.github.cacheclient.boot.CacheClientConnection;
import io.github.cacheclient.boot.Declarations;
import io.github.cacheclient.extension.ClientExtension;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.support.NoOpCache;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ClassUtils;

/** Decides which of the application's caches the client serves. */
final class Adoption extends ManagerPostProcessor {
    private final Environment environment;

    Adoption(ConfigurableListableBeanFactory beans, Environment environment) {
        super(beans);
        this.environment = environment;
    }

    @Override
    @Nullable
    Cache replace(String managerName, String askedFor, Cache original) {
        ClientExtension client = beans.getBean(CacheClient.class).extension();
        if (client == null) {
            return new NoOpCache(original.getName());
        }
        // The client waits for a transaction by itself, and fences its puts, which the decorator would not.
        Cache cache = RedisManagerProxy.undecorated(original);
        RegionOverrides region = RegionOverrides.find(client, environment, askedFor, cache.getName());
        if (cache instanceof RedisCache redis && isBootsDefault(managerName)) {
            return new AdoptedCache(redis, client, region, false);
        }
        String obstacle = RedisCaches.obstacle(cache);
        if (obstacle == null && client.enabled() && !sharesRedis(client, (RedisCache) cache)) {
            obstacle = "it has another RedisConnectionFactory than CacheClient";
        }
        if (obstacle == null) {
            return new AdoptedCache((RedisCache) cache, client, region, true);
        }
        if (!client.enabled()) {
            return new NoOpCache(original.getName());
        }
        leftInCharge(managerName, "'" + askedFor + "' and the caches like it", obstacle);
        return null;
    }

    /** A Redis that the application has given to the cache alone takes the caches from its default one. */
    private boolean sharesRedis(ClientExtension client, RedisCache cache) {
        Object factory = RedisCaches.connectionFactory(cache);
        return factory == client.connectionFactory()
                || (hasRedisForTheCache()
                        && factory
                                == beans.getBeanProvider(RedisConnectionFactory.class)
                                        .getIfUnique());
    }

    private boolean hasRedisForTheCache() {
        return RegionOverrides.isSet(environment, "redis.url")
                || Stream.of(beans.getBeanNamesForType(CacheClientConnection.class))
                        .anyMatch(name ->
                                !CacheClientAutoConfiguration.class.getName().equals(factoryBeanOf(name)));
    }

    private @Nullable String factoryBeanOf(String name) {
        return beans.containsBeanDefinition(name)
                ? beans.getBeanDefinition(name).getFactoryBeanName()
                : null;
    }

    /** Whether Boot made the manager with nothing to go by, so that there is nothing to adopt. */
    private boolean isBootsDefault(String managerName) {
        String madeBy = factoryBeanOf(managerName);
        return madeBy != null
                && madeBy.startsWith("org.springframework.boot.")
                && !configuresRedisCaches(beans, environment)
                && !hasOwnManager();
    }

    /** Boot makes a manager beside one that is no bean, and code that evicts through it must reach the same keys. */
    private boolean hasOwnManager() {
        return beans.getBeanProvider(CachingConfigurer.class).stream()
                .map(configurer -> ClassUtils.getMethod(ClassUtils.getUserClass(configurer), "cacheManager"))
                .anyMatch(method -> !method.getDeclaringClass().getName().startsWith("org.springframework.cache."));
    }

    static boolean configuresRedisCaches(ConfigurableListableBeanFactory beans, Environment environment) {
        return Declarations.configureRedisCaches(beans, environment)
                || Declarations.inBootsCachePackages("CacheManagerCustomizer")
                        .anyMatch(type -> Declarations.hasBean(beans, type));
    }
}
