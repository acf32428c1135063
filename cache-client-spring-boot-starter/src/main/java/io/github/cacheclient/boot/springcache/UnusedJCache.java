package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.boot.Declarations;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.util.ClassUtils;

/**
 * Keeps Boot from preferring Redisson's JCache provider to Redis. That provider comes with the driver, and can make no
 * cache until it is configured. Any other provider is on the class path because the application wants it.
 */
final class UnusedJCache implements ImportBeanDefinitionRegistrar {
    private static final String PROVIDER = "javax.cache.spi.CachingProvider";
    private static final String TYPE = "spring.cache.type";

    /** A bean of one of these types configures JCache, or gives Boot other caches to prefer. */
    private static final List<String> CONFIGURING_BEANS = List.of(
            "javax.cache.CacheManager",
            "javax.cache.configuration.Configuration",
            "org.springframework.boot.autoconfigure.cache.JCacheManagerCustomizer",
            "org.springframework.boot.cache.autoconfigure.JCacheManagerCustomizer",
            "org.springframework.cache.Cache");

    private final ConfigurableEnvironment environment;
    private final ClassLoader classes;

    UnusedJCache(Environment environment, ClassLoader classes) {
        this.environment = (ConfigurableEnvironment) environment;
        this.classes = classes;
    }

    /** This runs after the application's beans are declared, and before Boot picks its provider. */
    @Override
    public void registerBeanDefinitions(AnnotationMetadata importer, BeanDefinitionRegistry registry) {
        ConfigurableListableBeanFactory beans = (ConfigurableListableBeanFactory) registry;
        if (Declarations.hasBean(beans, Adoption.class.getName()) && onlyRedissonProvides() && !isConfigured(beans)) {
            environment
                    .getPropertySources()
                    .addLast(new MapPropertySource("cacheClientDefaults", Map.of(TYPE, "redis")));
        }
    }

    private boolean onlyRedissonProvides() {
        return ClassUtils.isPresent(PROVIDER, classes)
                && ServiceLoader.load(ClassUtils.resolveClassName(PROVIDER, classes), classes).stream()
                        .map(provider -> provider.type().getName())
                        .toList()
                        .equals(List.of("org.redisson.jcache.JCachingProvider"));
    }

    private boolean isConfigured(ConfigurableListableBeanFactory beans) {
        return environment.containsProperty(TYPE)
                || Binder.get(environment)
                        .bind("spring.cache.jcache", Bindable.mapOf(String.class, String.class))
                        .isBound()
                || Stream.of("yaml", "json").anyMatch(form -> classes.getResource("redisson-jcache." + form) != null)
                || CONFIGURING_BEANS.stream().anyMatch(type -> Declarations.hasBean(beans, type));
    }
}
