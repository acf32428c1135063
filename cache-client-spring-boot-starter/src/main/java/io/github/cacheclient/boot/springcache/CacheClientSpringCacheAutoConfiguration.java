package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.boot.CacheClientAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Serves Spring's caching annotations from the client, if {@code cache-client.spring-cache.enabled} is true. */
@AutoConfiguration(
        after = CacheClientAutoConfiguration.class,
        beforeName = {
            "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration",
            "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration"
        })
@Conditional(CacheClientSpringCacheAutoConfiguration.Enabled.class)
public final class CacheClientSpringCacheAutoConfiguration {

    CacheClientSpringCacheAutoConfiguration() {}

    @Bean
    @Primary
    RegionCacheManager cacheClientCacheManager(CacheClient client) {
        return new RegionCacheManager(client.extension());
    }

    /** Leaves an application's own {@code @EnableCaching}, with its order, as it is. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnMissingBean(CacheAspectSupport.class)
    @EnableCaching
    static class Annotations {}

    /** Reads the flag as the binder does; {@code @ConditionalOnProperty} would take "yes" or "true " for false. */
    static final class Enabled implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            if ("none"
                    .equalsIgnoreCase(context.getEnvironment()
                            .getProperty("spring.cache.type", "")
                            .strip())) {
                return false; // Boot's way to turn the annotations off, as a test profile does.
            }
            try {
                return Binder.get(context.getEnvironment())
                        .bind("cache-client.spring-cache.enabled", Boolean.class)
                        .orElse(false);
            } catch (BindException reportedWithTheOtherSettings) {
                return true;
            }
        }
    }
}
