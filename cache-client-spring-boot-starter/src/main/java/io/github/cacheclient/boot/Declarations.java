package io.github.cacheclient.boot;

import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Tells the starter's conditions what the application has declared, without making a bean. It is not for applications. */
public final class Declarations {
    private Declarations() {}

    /** Says whether a setting or a bean is meant for Spring's own Redis caches. */
    public static boolean configureRedisCaches(ConfigurableListableBeanFactory beans, Environment environment) {
        return Flags.isSet(environment, "cache-client.spring-cache.coexist")
                || Binder.get(environment)
                        .bind("spring.cache.redis", Bindable.mapOf(String.class, String.class))
                        .isBound()
                || hasBean(beans, "org.springframework.data.redis.cache.RedisCacheConfiguration")
                || inBootsCachePackages("RedisCacheManagerBuilderCustomizer").anyMatch(type -> hasBean(beans, type));
    }

    /** Returns the names that a class of Boot's cache support has, before and from Boot 4. */
    public static Stream<String> inBootsCachePackages(String type) {
        return Stream.of("autoconfigure.cache", "cache.autoconfigure")
                .map(name -> "org.springframework.boot." + name + "." + type);
    }

    /** Says whether there is a bean of the named type, which need not be on the class path. */
    public static boolean hasBean(ConfigurableListableBeanFactory beans, String type) {
        ClassLoader loader = beans.getBeanClassLoader();
        return ClassUtils.isPresent(type, loader)
                && beans.getBeanNamesForType(ClassUtils.resolveClassName(type, loader), false, false).length > 0;
    }
}
