package io.github.cacheclient.boot;

import java.util.stream.Stream;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Keeps the jars that the starter brings from changing an application unnoticed. Boot picks by class path: Redis before
 * Caffeine and its simple cache, and Jackson before Gson. Nothing records which dependency brought a jar, so without a
 * sign that the application had it before, neither guess is safe, and this asks for the setting that decides.
 */
final class ClassPathGuard implements BeanFactoryPostProcessor {
    private static final String MARSHALLER = "org.springframework.oxm.Marshaller";

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        if (bootChoseRedis(beans) && !applicationMeantRedis(beans)) {
            throw new BadSettingException("spring.cache.type is not set, so Spring Boot would move @Cacheable to its"
                    + " RedisCacheManager now that the CacheClient starter has brought Redis: set it to the cache that"
                    + " the application has used so far (simple, caffeine or redis), or set"
                    + " cache-client.spring-cache.enabled to true to serve @Cacheable from CacheClient");
        }
        if (bootChoseJacksonOverGson(beans) && !applicationMeantJackson(beans)) {
            throw new BadSettingException("spring.mvc.converters.preferred-json-mapper is not set, so Spring Boot would"
                    + " write HTTP JSON with Jackson now that the CacheClient starter has brought it: set it to the"
                    + " library that the application has used so far (gson or jackson)");
        }
    }

    private static boolean bootChoseRedis(ConfigurableListableBeanFactory beans) {
        return Declarations.inBootsCachePackages("RedisCacheConfiguration").anyMatch(beans::containsBeanDefinition);
    }

    /** Spring Data Redis comes with spring-oxm, but not through the starter. That shows nothing if it is used for XML. */
    private static boolean applicationMeantRedis(ConfigurableListableBeanFactory beans) {
        Environment environment = beans.getBean(Environment.class);
        return environment.containsProperty("spring.cache.type")
                || Flags.isSet(environment, "cache-client.spring-cache.enabled")
                || Declarations.configureRedisCaches(beans, environment)
                || (hasClass(beans, MARSHALLER) && !Declarations.hasBean(beans, MARSHALLER));
    }

    /** Boot 4 makes no Jackson 2 converter unless the application has added its module for that. */
    private static boolean bootChoseJacksonOverGson(ConfigurableListableBeanFactory beans) {
        return beans.containsBeanDefinition("org.springframework.boot.autoconfigure.http."
                        + "JacksonHttpMessageConvertersConfiguration$MappingJackson2HttpMessageConverterConfiguration")
                && Declarations.hasBean(beans, "com.google.gson.Gson");
    }

    /** Boot's JSON starter comes with Jackson's java.time module, which ours does not. */
    private static boolean applicationMeantJackson(ConfigurableListableBeanFactory beans) {
        Environment environment = beans.getBean(Environment.class);
        return Stream.of("mvc", "http")
                        .anyMatch(web ->
                                environment.containsProperty("spring." + web + ".converters.preferred-json-mapper"))
                || hasClass(beans, "com.fasterxml.jackson.datatype.jsr310.JavaTimeModule");
    }

    private static boolean hasClass(ConfigurableListableBeanFactory beans, String type) {
        return ClassUtils.isPresent(type, beans.getBeanClassLoader());
    }
}
