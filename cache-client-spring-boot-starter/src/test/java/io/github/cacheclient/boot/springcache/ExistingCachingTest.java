package io.github.cacheclient.boot.springcache;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.boot.Applications;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.concurrent.ConcurrentMapCache;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.cache.config.CacheManagementConfigUtils;
import org.springframework.cache.interceptor.BeanFactoryCacheOperationSourceAdvisor;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.KeyGenerator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The bridge in an application that has configured Spring's caching already. */
class ExistingCachingTest {
    private final RedisServer redis = RedisServer.shared();
    private final ApplicationContextRunner application = Applications.on(redis).withBean(Greeter.class);

    @Test
    void theBridgeIsOffUnlessAskedFor() {
        application.withUserConfiguration(OwnManager.class).run(context -> {
            context.getBean(Greeter.class).greet("off");

            assertThat(context.getBean(CacheManager.class).getCache("greeting").get("own-off"))
                    .isNotNull();
            assertThat(redis.call("EXISTS", "greeting::own-off")).isEqualTo(0L);
        });
    }

    @Test
    void theApplicationKeepsItsOrderItsKeyGeneratorAndItsManager() {
        application
                .withUserConfiguration(OwnManager.class)
                .withPropertyValues("cache-client.spring-cache.enabled=true")
                .run(context -> {
                    context.getBean(Greeter.class).greetInRedis("on");
                    context.getBean(Greeter.class).greet("named");

                    assertThat(redis.callOnceStored("GET", "greeting::own-on"))
                            .asString()
                            .startsWith("\"hi on\"");
                    assertThat(context.getBean(CacheManager.class)
                                    .getCache("greeting")
                                    .get("own-named"))
                            .isNotNull();
                    assertThat(context.getBean(
                                            CacheManagementConfigUtils.CACHE_ADVISOR_BEAN_NAME,
                                            BeanFactoryCacheOperationSourceAdvisor.class)
                                    .getOrder())
                            .isEqualTo(7);
                });
    }

    @Test
    void theApplicationsResolverStillPicksTheCache() {
        application
                .withUserConfiguration(TenantResolver.class)
                .withPropertyValues("cache-client.spring-cache.enabled=true")
                .run(context -> {
                    context.getBean(Greeter.class).greet("ann");

                    assertThat(redis.callOnceStored("GET", "tenant-1::ann"))
                            .asString()
                            .startsWith("\"hello ann\"");
                });
    }

    @Test
    void bootPicksNoProviderForAnApplicationThatHasNotCachedBefore() {
        application
                .withBean(ConcurrentMapCache.class, "a cache that Boot would make a manager for")
                .withPropertyValues("cache-client.spring-cache.enabled=true")
                .run(context -> {
                    context.getBean(Greeter.class).greet("first");

                    assertThat(redis.call("EXISTS", "greeting::first")).isEqualTo(1L);
                });
    }

    @Test
    void cacheTypeNoneTurnsTheBridgeOff() {
        application
                .withPropertyValues("cache-client.spring-cache.enabled=true", "spring.cache.type=NONE")
                .run(context -> {
                    context.getBean(Greeter.class).greet("none");

                    assertThat(redis.call("EXISTS", "greeting::none")).isEqualTo(0L);
                });
    }

    @Test
    void aBeanThatIsShuttingDownCanStillEvict() {
        application
                .withBean(Leaver.class)
                .withPropertyValues("cache-client.spring-cache.enabled=true")
                .run(context -> {
                    context.getBean(Greeter.class).greet("leaver");
                    assertThat(redis.call("EXISTS", "greeting::leaver")).isEqualTo(1L);
                });

        assertThat(redis.call("EXISTS", "greeting::leaver")).isEqualTo(0L);
    }

    record Leaver(Greeter greeter) implements AutoCloseable {
        @Override
        public void close() {
            greeter.forget("leaver");
        }
    }

    static class Greeter {
        @CacheEvict("greeting")
        public void forget(String name) {}

        @Cacheable("greeting")
        public String greet(String name) {
            return "hello " + name;
        }

        @Cacheable(cacheNames = "greeting", cacheManager = "cacheClientCacheManager")
        public String greetInRedis(String name) {
            return "hi " + name;
        }
    }

    @Configuration
    @EnableCaching(order = 7)
    static class OwnManager implements CachingConfigurer {
        @Bean
        @Override
        public CacheManager cacheManager() {
            return new ConcurrentMapCacheManager();
        }

        @Override
        public KeyGenerator keyGenerator() {
            return (target, method, arguments) -> "own-" + arguments[0];
        }
    }

    @Configuration
    @EnableCaching
    static class TenantResolver implements CachingConfigurer {
        private final ObjectProvider<CacheManager> manager;

        TenantResolver(ObjectProvider<CacheManager> manager) {
            this.manager = manager;
        }

        @Override
        public CacheResolver cacheResolver() {
            return call -> List.of(manager.getObject().getCache("tenant-1"));
        }
    }
}
