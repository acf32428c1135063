package adopters.prices;

import java.io.Serializable;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.cache.autoconfigure.RedisCacheManagerBuilderCustomizer;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.stereotype.Service;

/** Configures its caches with Boot's properties, and one of them with a customizer. */
@SpringBootApplication
@EnableCaching
class PriceApplication {

    @Bean
    RedisCacheManagerBuilderCustomizer hourlyRates() {
        return builder -> builder.withCacheConfiguration(
                "rate", RedisCacheConfiguration.defaultCacheConfig().entryTtl(Duration.ofHours(1)));
    }

    record Price(long product, BigDecimal amount) implements Serializable {}

    @Service
    static class Prices {
        private final Map<Long, Price> table = new ConcurrentHashMap<>();
        private final AtomicInteger queries = new AtomicInteger();

        @Cacheable(cacheNames = "price", unless = "#result == null")
        public Price find(long product) {
            queries.incrementAndGet();
            return table.get(product);
        }

        @Cacheable(cacheNames = "rate", sync = true)
        public BigDecimal rate(String currency) {
            return BigDecimal.TEN;
        }

        @CachePut(cacheNames = "price", key = "#price.product()")
        public Price save(Price price) {
            insert(price);
            return price;
        }

        @CacheEvict(cacheNames = "price", allEntries = true)
        public void removeAll() {
            table.clear();
        }

        public void insert(Price price) {
            table.put(price.product(), price);
        }

        public int queries() {
            return queries.get();
        }
    }
}
