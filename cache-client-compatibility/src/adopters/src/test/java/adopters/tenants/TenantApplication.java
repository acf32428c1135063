package adopters.tenants;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.context.annotation.Profile;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.stereotype.Service;

/** Keeps its tenants apart in its cache manager. Each profile does so in another way. */
@SpringBootApplication
@EnableCaching
class TenantApplication {
    static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    @Configuration(proxyBeanMethods = false)
    @Profile("subclass")
    static class AsAPrimaryBean {
        @Bean
        @Primary
        TenantCacheManager tenantCacheManager(RedisConnectionFactory factory) {
            return new TenantCacheManager(factory);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Profile("configurer")
    static class FromAConfigurer implements CachingConfigurer {
        private final RedisConnectionFactory factory;

        FromAConfigurer(RedisConnectionFactory factory) {
            this.factory = factory;
        }

        @Override
        public CacheManager cacheManager() {
            return new TenantCacheManager(factory);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Profile("prefix")
    static class InTheKeyPrefix {
        @Bean
        RedisCacheConfiguration cacheConfiguration() {
            return RedisCacheConfiguration.defaultCacheConfig()
                    .entryTtl(Duration.ofMinutes(10))
                    .computePrefixWith(name -> name.replace("#10m", "") + ":" + TENANT.get() + "::");
        }
    }

    /** Appends the tenant to a cache's name, and reads a TTL from a name such as {@code user#10m}. */
    static class TenantCacheManager extends RedisCacheManager {
        TenantCacheManager(RedisConnectionFactory factory) {
            super(RedisCacheWriter.nonLockingRedisCacheWriter(factory), RedisCacheConfiguration.defaultCacheConfig());
        }

        @Override
        public Cache getCache(String name) {
            return super.getCache(name + ":" + TENANT.get());
        }

        @Override
        protected RedisCache createRedisCache(String name, RedisCacheConfiguration configuration) {
            String[] parts = name.split("[#:]");
            return super.createRedisCache(
                    parts[0] + ":" + parts[2], configuration.entryTtl(DurationStyle.detectAndParse(parts[1])));
        }
    }

    @Service
    static class Users {
        private final AtomicInteger queries = new AtomicInteger();

        @Cacheable("user#10m")
        public String name(long id) {
            queries.incrementAndGet();
            return "user " + id + " of " + TENANT.get();
        }

        @CacheEvict("user#10m")
        public void changed(long id) {}

        @CacheEvict(cacheNames = "user#10m", allEntries = true)
        public void allChanged() {}

        public int queries() {
            return queries.get();
        }
    }
}
