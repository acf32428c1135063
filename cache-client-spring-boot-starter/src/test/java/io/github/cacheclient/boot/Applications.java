package io.github.cacheclient.boot;

import io.github.cacheclient.boot.observe.CacheClientObservabilityAutoConfiguration;
import io.github.cacheclient.boot.springcache.CacheClientInterceptorsAutoConfiguration;
import io.github.cacheclient.boot.springcache.CacheClientSpringCacheAutoConfiguration;
import io.github.cacheclient.testkit.RedisServer;
import java.util.List;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.cache.CacheAutoConfiguration;
import org.springframework.boot.autoconfigure.data.redis.RedisAutoConfiguration;
import org.springframework.boot.context.annotation.Configurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

/** Applications with the starter, on a Redis of the tests' own. */
public final class Applications {
    private static final AutoConfigurations STARTER = AutoConfigurations.of(
            RedisAutoConfiguration.class,
            CacheAutoConfiguration.class,
            CacheClientAutoConfiguration.class,
            CacheClientObservabilityAutoConfiguration.class,
            CacheClientSpringCacheAutoConfiguration.class,
            CacheClientInterceptorsAutoConfiguration.class);

    private Applications() {}

    public static ApplicationContextRunner on(RedisServer redis) {
        return new ApplicationContextRunner().withConfiguration(STARTER).withPropertyValues(propertiesFor(redis));
    }

    /** Starts one that several tests can share. */
    public static AnnotationConfigApplicationContext start(RedisServer redis, List<Class<?>> beans, String... more) {
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        TestPropertyValues.of(propertiesFor(redis)).and(more).applyTo(context);
        beans.forEach(context::register);
        context.register(Configurations.getClasses(STARTER));
        context.refresh();
        return context;
    }

    /** The long timeout keeps a busy machine from looking like an outage. */
    private static String[] propertiesFor(RedisServer redis) {
        return new String[] {
            "spring.redis.host=" + redis.host(),
            "spring.redis.port=" + redis.port(),
            "spring.redis.lettuce.shutdown-timeout=0ms",
            "spring.data.redis.host=" + redis.host(),
            "spring.data.redis.port=" + redis.port(),
            "spring.data.redis.lettuce.shutdown-timeout=0ms",
            "cache-client.redis-timeout=20s"
        };
    }
}
