package io.github.cacheclient.boot;

import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.util.ClassUtils;

/**
 * Keeps the starter from moving an application's {@code @Cacheable} data unnoticed. Boot prefers Redis to Caffeine and
 * to its simple cache as soon as Spring Data Redis is on the class path, and the starter puts it there.
 *
 * <p>The starter's POM leaves out spring-oxm, so with that jar present the application brought Spring Data Redis
 * itself, and Boot's choice is the one it made before. Without it, or settings for a Redis cache, either is possible, and neither guess is safe.
 */
final class CacheManagerGuard implements BeanFactoryPostProcessor {

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        boolean bootChoseRedis = Stream.of("autoconfigure.cache", "cache.autoconfigure")
                .map(name -> "org.springframework.boot." + name + ".RedisCacheConfiguration")
                .anyMatch(beans::containsBeanDefinition);
        if (bootChoseRedis && !applicationMeantRedis(beans)) {
            throw new BadSettingException("spring.cache.type is not set, so Spring Boot would move @Cacheable to its"
                    + " RedisCacheManager now that the CacheClient starter has brought Redis: set it to the cache that"
                    + " the application has used so far (simple, caffeine or redis), or set"
                    + " cache-client.spring-cache.enabled to true to serve @Cacheable from CacheClient");
        }
    }

    private static boolean applicationMeantRedis(ConfigurableListableBeanFactory beans) {
        Environment environment = beans.getBean(Environment.class);
        return environment.containsProperty("spring.cache.type")
                || Binder.get(environment)
                        .bind("spring.cache.redis", Bindable.mapOf(String.class, String.class))
                        .isBound()
                || beans.getBeanNamesForType(RedisCacheConfiguration.class, false, false).length > 0
                || ClassUtils.isPresent("org.springframework.oxm.Marshaller", beans.getBeanClassLoader());
    }
}
