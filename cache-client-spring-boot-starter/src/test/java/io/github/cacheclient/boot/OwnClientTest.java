package io.github.cacheclient.boot;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.CacheClientBuilder;
import io.github.cacheclient.testkit.RedisServer;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.data.redis.core.StringRedisTemplate;

/** An application that declares a CacheClient bean of its own. */
class OwnClientTest {
    private final RedisServer redis = RedisServer.shared();
    private final ApplicationContextRunner application = Applications.on(redis);

    @Test
    void aClientFromTheBuilderBeanHasTheSettingsAndMayBeDecorated() {
        application
                .withUserConfiguration(FromTheBuilder.class)
                .withPropertyValues("cache-client.ttl=100s")
                .run(context -> {
                    context.getBean(CacheClient.class).queryWithMutex("own:", 1, Integer.class, id -> 7);

                    assertThat(context).getBeanNames(CacheClient.class).containsExactly("own");
                    assertThat((Long) redis.callOnceStored("TTL", "own:1")).isBetween(1L, 100L);
                });
    }

    @Test
    void settingsThatNothingUsedStopStartUp() {
        application
                .withUserConfiguration(FromScratch.class)
                .withPropertyValues("cache-client.regions.shop.key-prefix=shop:", "cache-client.enabled=false")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(
                                "cache-client.enabled",
                                "cache-client.regions.shop.key-prefix",
                                "'own'",
                                "CacheClientBuilder"));
    }

    @Test
    void withoutSettingsAClientFromScratchReplacesOurs() {
        application
                .withUserConfiguration(FromScratch.class)
                .withPropertyValues(
                        "cache-client.redis-timeout=",
                        "cache-client.enabled=true",
                        "cache-client.spring-cache.enabled=false")
                .run(context ->
                        assertThat(context).getBeanNames(CacheClient.class).containsExactly("own"));
    }

    static class FromTheBuilder {
        @Bean
        CacheClient own(CacheClientBuilder builder) {
            return (CacheClient) new ProxyFactory(builder.build()).getProxy();
        }
    }

    static class FromScratch {
        @Bean
        CacheClient own(StringRedisTemplate template) {
            return CacheClient.builder(template).build();
        }
    }
}
