package io.github.cacheclient.boot;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.github.cacheclient.testkit.RedisServer;
import javax.xml.transform.Result;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.cache.RedisCacheManagerBuilderCustomizer;
import org.springframework.boot.autoconfigure.gson.GsonAutoConfiguration;
import org.springframework.boot.autoconfigure.http.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.autoconfigure.jackson.JacksonAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.caffeine.CaffeineCacheManager;
import org.springframework.cache.concurrent.ConcurrentMapCacheManager;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.http.converter.json.GsonHttpMessageConverter;
import org.springframework.http.converter.json.MappingJackson2HttpMessageConverter;
import org.springframework.oxm.Marshaller;

/** What Boot picks by class path, to which the starter adds Redis and Jackson. */
class BootsChoicesTest {
    private final ApplicationContextRunner hadRedis =
            Applications.on(RedisServer.shared()).withUserConfiguration(Caching.class);
    private final ApplicationContextRunner caching =
            hadRedis.withClassLoader(new FilteredClassLoader(Marshaller.class));

    private final ApplicationContextRunner hadJackson = Applications.on(RedisServer.shared())
            .withConfiguration(AutoConfigurations.of(
                    JacksonAutoConfiguration.class,
                    GsonAutoConfiguration.class,
                    HttpMessageConvertersAutoConfiguration.class));
    private final ApplicationContextRunner hadOnlyGson =
            hadJackson.withClassLoader(new FilteredClassLoader(JavaTimeModule.class));

    @Test
    void aCacheManagerThatTheApplicationChoseStays() {
        caching.withPropertyValues("spring.cache.type=caffeine")
                .run(context -> assertThat(context).hasSingleBean(CaffeineCacheManager.class));
        caching.withBean(ConcurrentMapCacheManager.class, () -> new ConcurrentMapCacheManager())
                .run(context ->
                        assertThat(context).getBean(CacheManager.class).isInstanceOf(ConcurrentMapCacheManager.class));
    }

    @Test
    void anApplicationThatHadARedisCacheKeepsIt() {
        hadRedis.run(context -> assertThat(context).hasSingleBean(RedisCacheManager.class));
        caching.withPropertyValues("spring.cache.redis.time-to-live=1m")
                .run(context -> assertThat(context).hasSingleBean(RedisCacheManager.class));
        caching.withBean(RedisCacheConfiguration.class, () -> RedisCacheConfiguration.defaultCacheConfig())
                .run(context -> assertThat(context).hasSingleBean(RedisCacheManager.class));
        caching.withBean(RedisCacheManagerBuilderCustomizer.class, () -> builder -> {})
                .run(context -> assertThat(context).hasSingleBean(RedisCacheManager.class));
    }

    @Test
    void eitherOfTheBridgesFlagsAsksForRedis() {
        caching.withPropertyValues("cache-client.spring-cache.enabled=true")
                .run(context -> assertThat(context).hasNotFailed());
        caching.withPropertyValues("cache-client.spring-cache.coexist=true")
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void bootMayNotMoveCacheableToRedisOnlyBecauseTheStarterBroughtIt() {
        caching.run(context -> assertThat(context)
                .getFailure()
                .hasMessageContainingAll("spring.cache.type", "simple, caffeine or redis"));
    }

    @Test
    void anApplicationThatMarshalsXmlIsNotTakenForOneThatHadRedis() {
        hadRedis.withBean(Marshaller.class, () -> new Marshaller() {
                    @Override
                    public boolean supports(Class<?> type) {
                        return false;
                    }

                    @Override
                    public void marshal(Object graph, Result result) {}
                })
                .run(context -> assertThat(context).getFailure().hasMessageContaining("spring.cache.type"));
    }

    @Test
    void bootMayNotMoveHttpJsonToJacksonOnlyBecauseTheStarterBroughtIt() {
        hadOnlyGson.run(context -> assertThat(context).getFailure().hasMessageContaining("preferred-json-mapper"));
        hadOnlyGson
                .withPropertyValues("spring.mvc.converters.preferred-json-mapper=gson")
                .run(context -> assertThat(context).hasSingleBean(GsonHttpMessageConverter.class));
    }

    @Test
    void anApplicationThatHadJacksonBesideGsonKeepsIt() {
        hadJackson.run(context -> assertThat(context).hasSingleBean(MappingJackson2HttpMessageConverter.class));
        hadOnlyGson
                .withPropertyValues("spring.mvc.converters.preferred-json-mapper=jackson")
                .run(context -> assertThat(context).hasSingleBean(MappingJackson2HttpMessageConverter.class));
    }

    @Configuration(proxyBeanMethods = false)
    @EnableCaching
    static class Caching {}
}
