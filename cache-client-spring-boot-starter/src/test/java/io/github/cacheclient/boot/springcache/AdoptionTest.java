package io.github.cacheclient.boot.springcache;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;
import static org.springframework.data.redis.cache.RedisCacheConfiguration.defaultCacheConfig;
import static org.springframework.data.redis.cache.RedisCacheWriter.nonLockingRedisCacheWriter;
import static org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair.fromSerializer;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.boot.springcache.Prices.Price;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.testkit.RedisServer;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.autoconfigure.cache.RedisCacheManagerBuilderCustomizer;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.concurrent.ConcurrentMapCache;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.support.CompositeCacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.cache.RedisCacheWriter;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.StringRedisSerializer;

/** The bridge in an application that has Redis caches already. */
class AdoptionTest {
    private static final Price OLD = new Price("old");
    private static final Price NEW = new Price("new");
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
    private static final RedisServer REDIS = RedisServer.start();

    private final ApplicationContextRunner application = Applications.on(REDIS)
            .withUserConfiguration(Prices.class)
            .withPropertyValues("cache-client.spring-cache.enabled=true");

    private final Logger logger = (Logger) LoggerFactory.getLogger(ManagerPostProcessor.class);
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();

    @AfterEach
    void stopListening() {
        logger.detachAppender(log);
    }

    @BeforeEach
    void empty() {
        log.start();
        logger.setLevel(Level.WARN);
        logger.addAppender(log);
        REDIS.call("FLUSHALL");
        TENANT.remove();
    }

    @AfterAll
    static void stop() {
        REDIS.close();
    }

    @Test
    void theBuildRunsThisOnTheBootThatItNames() {
        assertThat(SpringBootVersion.getVersion()).startsWith(System.getProperty("expected.boot", "2.7"));
    }

    @Test
    void bootsPropertiesDecideThePrefixTheTtlAndNulls() {
        application
                .withPropertyValues(
                        "spring.cache.redis.key-prefix=staging:",
                        "spring.cache.redis.time-to-live=100s",
                        "spring.cache.redis.cache-null-values=false")
                .run(context -> {
                    Prices prices = context.getBean(Prices.class);
                    prices.find(1, OLD);
                    prices.find(2, null);

                    assertServedByClient("staging:price::1");
                    assertThat(ttl("staging:price::1")).isBetween(50L, 100L);
                    assertThat(prices.find(2, NEW)).isEqualTo(NEW);
                    prices.save(1, null);
                    assertThat(prices.find(1, NEW)).isEqualTo(NEW);
                });
    }

    @Test
    void aCustomizersTtlHoldsAndNoTtlStaysNone() {
        application
                .withBean(
                        RedisCacheManagerBuilderCustomizer.class,
                        () -> builder -> builder.transactionAware()
                                .withCacheConfiguration(
                                        "price", defaultCacheConfig().entryTtl(Duration.ofHours(5))))
                .run(context -> {
                    context.getBean(Prices.class).save(1, OLD);
                    context.getBean(Prices.class).facts(1, Map.of());

                    assertServedByClient("price::1");
                    assertThat(ttl("price::1")).isBetween(16_000L, 18_000L);
                    assertThat(ttl("facts::1")).isEqualTo(-1);
                });
    }

    @Test
    void withNothingConfiguredTheBridgesOwnKeysAndTtlApply() {
        application.run(context -> {
            context.getBean(Prices.class).inShop("a", 1, OLD);

            assertThat(ttl("price::~(\"a\",1)")).isBetween(1_500L, 1_800L);
        });
    }

    @Test
    void aRegionOverridesOnlyWhatItSets() {
        ApplicationContextRunner configured = application.withPropertyValues("spring.cache.redis.time-to-live=100s");

        configured
                .withPropertyValues("cache-client.regions.price.key-prefix=p:", "cache-client.regions.facts.ttl=30m")
                .run(context -> {
                    context.getBean(Prices.class).find(1, OLD);
                    context.getBean(Prices.class).facts(1, Map.of());
                });
        application
                .withPropertyValues("spring.cache.redis.key-prefix=x:", "cache-client.ttl=30m")
                .run(context -> context.getBean(Prices.class).find(1, OLD));

        assertThat(ttl("p:1")).isBetween(50L, 100L);
        assertThat(ttl("facts::1")).isBetween(1_500L, 1_800L);
        assertThat(ttl("x:price::1")).isBetween(1_500L, 1_800L);
    }

    @Test
    void aRegionsPrefixReplacesTheDefaultThatStartsWithIt() {
        application
                .withPropertyValues("cache-client.regions.price.key-prefix=price:")
                .run(context -> {
                    Prices prices = context.getBean(Prices.class);
                    prices.find(1, OLD);

                    context.getBean(CacheClient.class).evict("price:", 1);

                    assertThat(prices.find(1, NEW)).isEqualTo(NEW);
                });
    }

    @Test
    void aPrimarySubclassThatAddsTheTenantKeepsTenantsApart() {
        application.withUserConfiguration(TwoManagers.class).run(context -> {
            assertTenantsApart(context, "price:a::1");

            assertThat(context.getBean(TenantManager.class)
                            .getCache("price")
                            .get(1L)
                            .get())
                    .isEqualTo(NEW);
        });
    }

    @Test
    void aConfigurersManagerThatIsNoBeanIsAdopted() {
        application.withBean(Configurer.class).run(context -> assertTenantsApart(context, "price:a::1"));
    }

    @Test
    void aRegionsPrefixNeverDropsTheTenant() {
        byTenant()
                .withPropertyValues("cache-client.regions.price.key-prefix=p:")
                .run(context -> assertTenantsApart(context, "p:a:price:1"));
    }

    @Test
    void aRebuildThatLacksItsCallersTenantStoresNothing() {
        byTenant()
                .withPropertyValues(
                        "cache-client.regions.price.strategy=logical-expire", "cache-client.regions.price.ttl=1ms")
                .run(context -> {
                    Prices prices = context.getBean(Prices.class);
                    AtomicBoolean rebuilt = new AtomicBoolean();
                    TENANT.set("a");

                    await().pollInSameThread().until(() -> {
                        AtomicBoolean loadedHere = new AtomicBoolean();
                        Price price = prices.findSync(1, () -> {
                            (TENANT.get() == null ? rebuilt : loadedHere).set(true);
                            return new Price("of " + TENANT.get());
                        });
                        assertThat(price.amount()).isEqualTo("of a");
                        return rebuilt.get() && loadedHere.get();
                    });
                });
    }

    @Test
    void aFutureThatRanWithoutItsCallersTenantIsNotCachedForThatTenant() {
        byTenant().run(context -> {
            Prices prices = context.getBean(Prices.class);
            TENANT.set("a");
            REDIS.freeze(); // The reply then cannot arrive in time for the caller's thread to run the method.
            CompletableFuture<Price> loaded = prices.findLater(1, () -> new Price("of " + TENANT.get()));
            REDIS.thaw();
            loaded.join();

            assertThat(prices.find(1, NEW)).isEqualTo(NEW);
        });
    }

    @Test
    void aTtlInTheNameHolds() {
        withManager(redis -> new TtlInName(nonLockingRedisCacheWriter(redis))).run(context -> {
            Prices prices = context.getBean(Prices.class);
            prices.findBriefly(1, OLD);

            assertServedByClient("price::1");
            assertThat(ttl("price::1")).isBetween(500L, 600L);
            prices.change(1);
            assertThat(prices.findBriefly(1, NEW)).isEqualTo(NEW);
        });
    }

    @Test
    void eachNameHasItsOwnCountsAndSpringsStatisticsShowThem() {
        application
                .withPropertyValues("spring.cache.redis.enable-statistics=true")
                .run(context -> {
                    Prices prices = context.getBean(Prices.class);
                    prices.find(1, OLD);
                    prices.find(1, OLD);
                    prices.facts(1, Map.of());
                    RedisCache cache =
                            (RedisCache) context.getBean(CacheManager.class).getCache("price");

                    assertThat(context.getBean(CacheClient.class).extension().regions())
                            .filteredOn(region -> region.count(Count.MISSES) == 1)
                            .extracting(RegionReport::name)
                            .containsExactly("price", "facts");
                    assertThat(cache.getStatistics().getHits()).isEqualTo(1);
                    cache.clearStatistics();
                    assertThat(cache.getStatistics().getGets()).isZero();
                });
    }

    @Test
    void aManagerWhoseMeaningCannotBeKeptStaysInCharge() {
        Map<String, Function<RedisConnectionFactory, CacheManager>> managers = Map.of(
                "its keys have no prefix",
                        redis -> manager(redis, defaultCacheConfig().disableKeyPrefix()),
                "not plain UTF-8",
                        redis -> manager(
                                redis,
                                defaultCacheConfig()
                                        .serializeKeysWith(fromSerializer(new StringRedisSerializer(UTF_16)))),
                "its writer is a",
                        redis -> new RedisCacheManager(
                                decorated(RedisCacheWriter.class, nonLockingRedisCacheWriter(redis)),
                                defaultCacheConfig()),
                "the cache is a", redis -> new OwnCaches(nonLockingRedisCacheWriter(redis)),
                "is final", redis -> new FinalManager(nonLockingRedisCacheWriter(redis)),
                "not a RedisCacheManager", redis -> new CompositeCacheManager(manager(redis, defaultCacheConfig())));

        managers.forEach((reason, manager) -> withManager(manager).run(context -> {
            REDIS.call("FLUSHALL");
            Prices prices = context.getBean(Prices.class);
            prices.find(1, OLD);
            prices.facts(2, null);

            assertThat(context.getBean(CacheManager.class).getCache("price")).isNotInstanceOf(AdoptedCache.class);
            assertThat((Long) REDIS.call("DBSIZE")).isPositive();
            assertThat(missesOf(context)).isZero();
            assertThat(logged()).containsOnlyOnce(reason);
        }));
    }

    @Test
    void aManagerOnAnotherRedisStaysThere() {
        try (RedisServer other = RedisServer.start()) {
            LettuceConnectionFactory connections = new LettuceConnectionFactory(other.host(), other.port());
            connections.afterPropertiesSet();

            withManager(redis -> manager(connections, defaultCacheConfig()))
                    .run(context -> context.getBean(Prices.class).find(1, OLD));

            connections.destroy();
            assertThat(other.call("EXISTS", "price::1")).isEqualTo(1L);
            assertThat(REDIS.call("EXISTS", "price::1")).isEqualTo(0L);
            assertThat(logged()).contains("another RedisConnectionFactory");
        }
    }

    @Test
    void aRedisForTheCacheAloneTakesTheConfiguredCaches() {
        try (RedisServer apart = RedisServer.start()) {
            application
                    .withPropertyValues(
                            "cache-client.redis.url=redis://" + apart.host() + ":" + apart.port(),
                            "spring.cache.redis.key-prefix=staging:")
                    .run(context -> context.getBean(Prices.class).find(1, OLD));

            assertThat(apart.call("EXISTS", "staging:price::1")).isEqualTo(1L);
            assertThat(REDIS.call("DBSIZE")).isEqualTo(0L);
        }
    }

    @Test
    void aKeySerializerThatAddsTheTenantIsRefusedByName() {
        RedisSerializer<String> byTenant = new StringRedisSerializer() {
            @Override
            public byte[] serialize(String key) {
                return super.serialize(Objects.requireNonNullElse(TENANT.get(), "") + key);
            }
        };
        withManager(redis -> manager(redis, defaultCacheConfig().serializeKeysWith(fromSerializer(byTenant))))
                .run(context -> {
                    Prices prices = context.getBean(Prices.class);
                    prices.find(1, OLD);
                    TENANT.set("a");

                    assertThatIllegalStateException()
                            .isThrownBy(() -> prices.find(1, NEW))
                            .withMessageContainingAll("'price'", "computePrefixWith");
                });
    }

    @Test
    void oneAnnotationMayNameACacheOfEachKind() {
        Cache local = new ConcurrentMapCache("local");
        withManager(redis -> new RedisCacheManager(nonLockingRedisCacheWriter(redis), defaultCacheConfig()) {
                    @Override
                    public Cache getCache(String name) {
                        return name.equals("local") ? local : super.getCache(name);
                    }
                })
                .run(context -> {
                    Prices prices = context.getBean(Prices.class);
                    prices.inTwo(1, OLD);

                    assertServedByClient("price::1");
                    assertThat(local.get(1L, Price.class)).isEqualTo(OLD);
                    local.clear();
                    assertThat(prices.inTwo(1, NEW)).isEqualTo(OLD);
                    assertThat(local.get(1L)).isNull();
                });
    }

    @Test
    void aDisabledClientRunsTheMethodsAndLeavesRedisAlone() {
        List<ApplicationContextRunner> applications = List.of(
                application,
                application.withPropertyValues("spring.cache.redis.use-key-prefix=false"),
                application.withBean(CacheManager.class, ConcurrentMapCacheManager::new),
                withManager(redis -> new FinalManager(nonLockingRedisCacheWriter(redis))));
        long connections = Long.parseLong(REDIS.info("total_connections_received"));
        long perInfo = Long.parseLong(REDIS.info("total_connections_received")) - connections;

        applications.forEach(
                each -> each.withPropertyValues("cache-client.enabled=false").run(AdoptionTest::assertUncached));

        assertThat(Long.parseLong(REDIS.info("total_connections_received"))).isEqualTo(connections + 2 * perInfo);
    }

    @Test
    void aMockedClientRunsTheMethods() {
        CacheClient mock = (CacheClient) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {CacheClient.class},
                (self, method, arguments) ->
                        method.getDeclaringClass() == Object.class ? method.invoke(this, arguments) : null);

        application.withBean(CacheClient.class, () -> mock).run(AdoptionTest::assertUncached);
    }

    @Test
    void aDecoratedClientServes() {
        application.withUserConfiguration(DecoratedClient.class).run(context -> {
            context.getBean(Prices.class).find(1, OLD);

            assertServedByClient("price::1");
        });
    }

    private String logged() {
        return log.list.toString();
    }

    private ApplicationContextRunner byTenant() {
        return application.withBean(
                RedisCacheConfiguration.class,
                () -> defaultCacheConfig().computePrefixWith(name -> TENANT.get() + ":" + name + ":"));
    }

    private ApplicationContextRunner withManager(Function<RedisConnectionFactory, CacheManager> manager) {
        return application.withInitializer(context -> ((GenericApplicationContext) context)
                .registerBean(CacheManager.class, () -> manager.apply(context.getBean(RedisConnectionFactory.class))));
    }

    private static RedisCacheManager manager(RedisConnectionFactory redis, RedisCacheConfiguration configuration) {
        return new RedisCacheManager(nonLockingRedisCacheWriter(redis), configuration);
    }

    private static <T> T decorated(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, method, arguments) -> method.invoke(target, arguments)));
    }

    private static void assertTenantsApart(ApplicationContext context, String keyOfA) {
        Prices prices = context.getBean(Prices.class);
        TENANT.set("a");
        prices.find(1, OLD);
        TENANT.set("b");
        assertThat(prices.find(1, NEW)).isEqualTo(NEW);
        TENANT.set("a");
        assertThat(prices.find(1, NEW)).isEqualTo(OLD);
        assertServedByClient(keyOfA);
        prices.changeAll();
        assertThat(REDIS.call("EXISTS", keyOfA)).isEqualTo(0L);
        TENANT.set("b");
        assertThat(prices.find(1, OLD)).isEqualTo(NEW);
    }

    private static void assertUncached(ApplicationContext context) {
        Prices prices = context.getBean(Prices.class);
        prices.save(1, OLD);
        prices.find(1, OLD);
        prices.changeInShop("a", 1);

        assertThat(prices.find(1, NEW)).isEqualTo(NEW);
        prices.changeAll();
    }

    /** Spring would have used Java serialization. */
    private static void assertServedByClient(String key) {
        assertThat(REDIS.callOnceStored("GET", key)).asString().startsWith("{\"amount\"");
    }

    private static long missesOf(ApplicationContext context) {
        return context.getBean(CacheClient.class).extension().regions().stream()
                .mapToLong(region -> region.count(Count.MISSES))
                .sum();
    }

    private static long ttl(String key) {
        return (Long) REDIS.callOnceStored("TTL", key);
    }

    static class TenantManager extends RedisCacheManager {
        TenantManager(RedisConnectionFactory redis) {
            super(nonLockingRedisCacheWriter(redis), defaultCacheConfig());
        }

        @Override
        public Cache getCache(String name) {
            return super.getCache(name + ":" + TENANT.get());
        }
    }

    static class TtlInName extends RedisCacheManager {
        TtlInName(RedisCacheWriter writer) {
            super(writer, defaultCacheConfig());
        }

        @Override
        protected RedisCache createRedisCache(String name, RedisCacheConfiguration configuration) {
            String[] parts = name.split("#", -1);
            return super.createRedisCache(
                    parts[0],
                    parts.length == 1 ? configuration : configuration.entryTtl(DurationStyle.detectAndParse(parts[1])));
        }
    }

    static class OwnCaches extends RedisCacheManager {
        private final RedisCacheWriter writer;

        OwnCaches(RedisCacheWriter writer) {
            super(writer, defaultCacheConfig());
            this.writer = writer;
        }

        @Override
        protected RedisCache createRedisCache(String name, RedisCacheConfiguration configuration) {
            return new RedisCache(name, writer, configuration) {};
        }
    }

    static final class FinalManager extends RedisCacheManager {
        FinalManager(RedisCacheWriter writer) {
            super(writer, defaultCacheConfig());
        }
    }

    static class TwoManagers {
        @Bean
        @Primary
        TenantManager tenants(RedisConnectionFactory redis) {
            return new TenantManager(redis);
        }

        @Bean
        CacheManager local() {
            return new ConcurrentMapCacheManager();
        }
    }

    record Configurer(RedisConnectionFactory redis) implements CachingConfigurer {
        @Override
        public CacheManager cacheManager() {
            return new TenantManager(redis);
        }
    }

    static class DecoratedClient {
        @Bean
        CacheClient client(CacheClientBuilder builder) {
            return decorated(CacheClient.class, builder.build());
        }
    }
}
