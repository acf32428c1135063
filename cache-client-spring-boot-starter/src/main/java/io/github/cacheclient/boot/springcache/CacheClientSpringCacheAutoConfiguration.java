package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.boot.CacheClientAutoConfiguration;
import io.github.cacheclient.boot.Flags;
import java.util.Objects;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CachingConfigurer;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Has the client serve the caches of the application's cache managers, if {@code cache-client.spring-cache.enabled} is
 * true. Boot makes its cache manager as it did before.
 */
@AutoConfiguration(
        after = CacheClientAutoConfiguration.class,
        beforeName = {
            CacheClientSpringCacheAutoConfiguration.BOOTS_CACHING,
            CacheClientSpringCacheAutoConfiguration.BOOT_4S_CACHING
        })
@Import(UnusedJCache.class)
public final class CacheClientSpringCacheAutoConfiguration {
    static final String BOOTS_CACHING = "org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration";
    static final String BOOT_4S_CACHING = "org.springframework.boot.cache.autoconfigure.CacheAutoConfiguration";
    static final String COEXIST = "cache-client.spring-cache.coexist";
    private static final String ENABLED = "cache-client.spring-cache.enabled";

    CacheClientSpringCacheAutoConfiguration() {}

    @Bean
    @Conditional(Enabled.class)
    static Adoption cacheClientAdoption(ConfigurableListableBeanFactory beans, Environment environment) {
        return new Adoption(beans, environment);
    }

    @Bean
    @Conditional(OnlyCoexisting.class)
    static Coexistence cacheClientCoexistence(ConfigurableListableBeanFactory beans) {
        return new Coexistence(beans);
    }

    /** Leaves an application's own {@code @EnableCaching}, with its order, as it is. */
    @Configuration(proxyBeanMethods = false)
    @Conditional(Enabled.class)
    @ConditionalOnMissingBean(CacheAspectSupport.class)
    @EnableCaching
    static class Annotations {
        /** The application has not cached before, so Boot must not pick a provider that a library happens to bring. */
        @Bean(CacheClientInterceptorsAutoConfiguration.OWN_MANAGER)
        @Conditional(NothingConfigured.class)
        @ConditionalOnMissingBean({CacheManager.class, CachingConfigurer.class})
        static RegionCacheManager firstCacheManager(CacheClient client) {
            return new RegionCacheManager(client.extension());
        }
    }

    static final class NothingConfigured implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Environment environment = context.getEnvironment();
            return !Binder.get(environment)
                            .bind("spring.cache", Bindable.mapOf(String.class, String.class))
                            .isBound()
                    && !Adoption.configuresRedisCaches(Objects.requireNonNull(context.getBeanFactory()), environment);
        }
    }

    static final class Enabled implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            Environment environment = context.getEnvironment();
            // This type is Boot's way to turn the annotations off, as a test profile does.
            return !"none"
                            .equalsIgnoreCase(environment
                                    .getProperty("spring.cache.type", "")
                                    .strip())
                    && Flags.isSet(environment, ENABLED);
        }
    }

    static final class OnlyCoexisting implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return Flags.isSet(context.getEnvironment(), COEXIST) && !Flags.isSet(context.getEnvironment(), ENABLED);
        }
    }
}
