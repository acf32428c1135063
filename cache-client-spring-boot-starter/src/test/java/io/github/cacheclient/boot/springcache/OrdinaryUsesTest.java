package io.github.cacheclient.boot.springcache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.springframework.data.redis.cache.RedisCacheConfiguration.defaultCacheConfig;

import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.boot.springcache.Prices.Price;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** What works on Spring's own Redis cache, and so has to go on working. */
class OrdinaryUsesTest {
    private static final Price OLD = new Price("old");
    private static final Price NEW = new Price("new");
    private static final RedisServer REDIS = RedisServer.start();
    private static final ConfigurableApplicationContext APPLICATION = Applications.start(
            REDIS, List.of(Caches.class, Prices.class, Reports.class), "cache-client.spring-cache.enabled=true");

    private final Prices prices = APPLICATION.getBean(Prices.class);
    private final Reports reports = APPLICATION.getBean(Reports.class);
    private final Cache cache = APPLICATION.getBean(CacheManager.class).getCache("price");

    @BeforeEach
    void empty() {
        REDIS.call("FLUSHALL");
    }

    @AfterAll
    static void stop() {
        APPLICATION.close();
        REDIS.close();
    }

    @Test
    void codeAndAnnotationsReadEachOthersEntriesThroughAManagerThatAPostProcessorNeeds() {
        prices.find(1, OLD);
        cache.put(2L, OLD);
        cache.put(3L, List.of(OLD));

        assertThat(cache.get(1L).get()).isEqualTo(OLD);
        assertThat(cache.get(2L, Price.class)).isEqualTo(OLD);
        assertThat(prices.find(2, NEW)).isEqualTo(OLD);
        assertThat((Object) cache.get(3L, List.class)).isEqualTo(List.of(OLD));
        assertThat(cache.putIfAbsent(1L, NEW).get()).isEqualTo(OLD);
        assertThat(cache.evictIfPresent(1L)).isTrue();
    }

    @Test
    void aLongListOfIdsIsAKey() {
        List<Long> ids = LongStream.range(0, 5_000).boxed().toList();
        List<Long> fewer = ids.subList(0, 4_999);

        reports.of(ids, () -> "all");

        assertThat(reports.of(fewer, () -> "fewer")).isEqualTo("fewer");
        assertThat(reports.of(ids, () -> "not cached")).isEqualTo("all");
        reports.change(ids);
        assertThat(reports.of(ids, () -> "changed")).isEqualTo("changed");
    }

    @Test
    void aServiceAndItsRepositoryMayCacheTheSameKey() {
        assertThat(prices.findSync(1, () -> prices.find(1, OLD))).isEqualTo(OLD);
        assertThat(reports.of(2, () -> reports.of(2, () -> "inner"))).isEqualTo("inner");
        assertThat(prices.findSync(3, () -> prices.findSync(3, () -> OLD))).isEqualTo(OLD);
    }

    @Test
    void aResultThatUnlessRulesOutNeedNotBeStorable() {
        Stream<String> rows = Stream.of("row");

        assertThat(reports.of(1, () -> rows)).isSameAs(rows);
    }

    @Test
    void aCacheWithAnEmptyPrefixKeepsItsKeys() {
        APPLICATION.getBean(CacheManager.class).getCache("bare").put("key", "value");

        assertThat(REDIS.call("EXISTS", "key")).isEqualTo(1L);
    }

    static class Caches {
        @Bean
        static RedisCacheManager cacheManager(RedisConnectionFactory redis) {
            return RedisCacheManager.builder(redis)
                    .withCacheConfiguration("bare", defaultCacheConfig().computePrefixWith(name -> ""))
                    .build();
        }

        /** Shiro's filter factory is such a bean. */
        @Bean
        static BeanPostProcessor security(CacheManager manager) {
            return new BeanPostProcessor() {};
        }
    }

    @CacheConfig(cacheNames = "report")
    static class Reports {
        @Cacheable(key = "#ids", unless = "#result instanceof T(java.util.stream.Stream)")
        public Object of(Object ids, Supplier<Object> database) {
            return database.get();
        }

        @CacheEvict
        public void change(Object ids) {}
    }
}
