package io.github.cacheclient.reactive;

import static io.github.cacheclient.reactive.Application.COFFEE;
import static io.github.cacheclient.reactive.Application.PATIENCE;
import static io.github.cacheclient.reactive.Application.TEA;
import static io.github.cacheclient.reactive.Application.result;
import static io.github.cacheclient.reactive.Application.row;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.springframework.data.redis.cache.RedisCacheConfiguration.defaultCacheConfig;

import io.github.cacheclient.KeyScope;
import io.github.cacheclient.testkit.RedisServer;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.util.ClassUtils;
import reactor.core.publisher.Sinks;

/** Adoption of what Spring's caches have gained since Boot 3.2, and of tenants that live in a thread. */
class NewerCachesTest {
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final RedisServer REDIS = RedisServer.start();
    private static final ConfigurableApplicationContext APPLICATION = Application.on(REDIS)
            .sources(Caches.class, Scopes.class)
            .run("--cache-client.regions.other.scoped=false", "--cache-client.regions.moved.key-prefix=moved:");

    private final Shops shops = APPLICATION.getBean(Shops.class);
    private final CacheManager manager = APPLICATION.getBean(CacheManager.class);

    @BeforeEach
    void empty() {
        REDIS.call("FLUSHALL");
        TENANT.remove();
    }

    @AfterAll
    static void stop() {
        APPLICATION.close();
        REDIS.close();
    }

    @Test
    void aTtlFunctionIsAskedAboutEachKeyAndValue() {
        result(shops.mono(1, row(TEA)));
        result(shops.monoSave(2, row(COFFEE)));

        assertThat(ttlOf("shop::*1")).isBetween(800L, 1_000L);
        assertThat(ttlOf("shop::*2")).isBetween(16_000L, 20_000L);
    }

    @Test
    void timeToIdleStaysWithSpring() {
        manager.getCache("idle").put(1, "tea");
        await().until(() -> REDIS.call("EXPIRE", "idle::1", 100).equals(1L));

        assertThat(manager.getCache("idle").get(1, String.class)).isEqualTo("tea");
        assertThat(ttlOf("idle::1")).isGreaterThan(100);
    }

    @Test
    void retrieveSharesItsEntriesWithTheAnnotations() {
        Cache cache = manager.getCache("shop");

        assertThat(cache.retrieve(1L)).succeedsWithin(PATIENCE).isNull();
        assertThat(cache.retrieve(1L, () -> completedFuture(TEA)))
                .succeedsWithin(PATIENCE)
                .isEqualTo(TEA);
        assertThat(((Cache.ValueWrapper) cache.retrieve(1L).join()).get()).isEqualTo(TEA);
        assertThat(result(shops.mono(1, row(COFFEE)))).isEqualTo(TEA);
    }

    @Test
    void resettingTheManagerClearsTheKeysThatARegionHasMoved() throws ReflectiveOperationException {
        Method reset = ClassUtils.getMethodIfAvailable(CacheManager.class, "resetCaches");
        assumeTrue(reset != null, "Spring 7 added the method");
        manager.getCache("moved").put(1L, TEA);
        assertThat(REDIS.call("EXISTS", "moved:@:1")).isEqualTo(1L);

        reset.invoke(manager);

        assertThat(REDIS.call("EXISTS", "moved:@:1")).isEqualTo(0L);
    }

    @Test
    void anEvictionAfterTheMethodReachesItsCallersTenant() {
        Sinks.One<Shop> written = Sinks.one();
        TENANT.set("a");
        manager.getCache("shop").put(1L, TEA);
        CompletableFuture<Void> change = shops.futureChange(1, written::asMono);

        TENANT.set("b");
        manager.getCache("shop").put(1L, TEA);
        written.tryEmitValue(COFFEE).orThrow();
        change.join();

        assertThat(manager.getCache("shop").get(1L, Shop.class)).isEqualTo(TEA);
        TENANT.set("a");
        assertThat(manager.getCache("shop").get(1L)).isNull();
    }

    @Test
    void springsOwnInstancesTakeTheBridgesEntriesForMisses() {
        try (ConfigurableApplicationContext first = Application.on(REDIS)
                .sources(Caches.class)
                .run("--cache-client.spring-cache.enabled=false", "--cache-client.spring-cache.coexist=true")) {
            Cache springs = first.getBean(CacheManager.class).getCache("other");
            manager.getCache("other").put(1L, "bridge");

            assertThat(REDIS.call("EXISTS", "other::1")).isEqualTo(1L);
            assertThat(springs.get(1L)).isNull();
            assertThat(springs.retrieve(1L)).succeedsWithin(PATIENCE).isNull();
            assertThat(springs.get(1L, () -> "spring")).isEqualTo("spring");
            await().until(() -> manager.getCache("other").get(1L) == null);
        }
    }

    private static long ttlOf(String pattern) {
        return (Long) REDIS.callOnceStored("TTL", ((List<?>) REDIS.call("KEYS", pattern)).get(0));
    }

    @EnableCaching
    static class Caches {
        @Bean
        RedisCacheManager cacheManager(RedisConnectionFactory redis) {
            return RedisCacheManager.builder(redis)
                    .withCacheConfiguration(
                            "shop",
                            defaultCacheConfig()
                                    .computePrefixWith(
                                            name -> Objects.requireNonNullElse(TENANT.get(), "") + name + "::")
                                    .entryTtl((key, value) ->
                                            Duration.ofSeconds((Long) key * (TEA.equals(value) ? 1_000 : 10_000))))
                    .withCacheConfiguration(
                            "idle",
                            defaultCacheConfig().entryTtl(Duration.ofHours(1)).enableTimeToIdle())
                    .build();
        }
    }

    static class Scopes {
        @Bean
        KeyScope scope() {
            return () -> Objects.requireNonNullElse(TENANT.get(), "");
        }
    }
}
