package io.github.cacheclient.boot.springcache;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.AbstractCacheResolver;
import org.springframework.cache.interceptor.CacheAspectSupport;
import org.springframework.core.PriorityOrdered;

/** Puts a {@link RedisManagerProxy} in the place of each of the application's Redis cache managers. */
abstract class ManagerPostProcessor implements BeanPostProcessor, PriorityOrdered, SmartInitializingSingleton {
    private static final Log LOG = LogFactory.getLog(ManagerPostProcessor.class);
    private static final String NO_BEAN = "of the CachingConfigurer";

    final ConfigurableListableBeanFactory beans;
    private final Set<CacheManager> processed =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
    private final Set<String> logged = ConcurrentHashMap.newKeySet();

    ManagerPostProcessor(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** Answers for the manager of that name as {@link RedisManagerProxy.Replacement#of} does. */
    abstract @Nullable Cache replace(String managerName, String askedFor, Cache original);

    /** Another post-processor may need a manager, which is then made before all those that have no priority. */
    @Override
    public final int getOrder() {
        return LOWEST_PRECEDENCE;
    }

    @Override
    public final Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof CacheManager manager ? process(manager, name) : bean;
    }

    /** A {@code CachingConfigurer} may give Spring a manager that is no bean. */
    @Override
    public final void afterSingletonsInstantiated() {
        if (beans.containsBean("cacheInterceptor")
                && beans.getBean("cacheInterceptor") instanceof CacheAspectSupport springs
                && springs.getCacheResolver() instanceof AbstractCacheResolver resolver) {
            resolver.setCacheManager(process(resolver.getCacheManager(), NO_BEAN));
        }
    }

    private CacheManager process(CacheManager manager, String name) {
        if (manager instanceof RegionCacheManager || processed.contains(manager)) {
            return manager;
        }
        String obstacle = RedisManagerProxy.obstacle(manager);
        CacheManager result = manager;
        if (obstacle == null) {
            result = RedisManagerProxy.of(manager, (askedFor, cache) -> replace(name, askedFor, cache));
        } else {
            leftInCharge(name + " (" + manager.getClass().getName() + ")", "its caches", obstacle);
        }
        processed.add(result);
        return result;
    }

    /** Logs once for each manager and reason, since a manager may have a cache for each tenant. */
    final void leftInCharge(String managerName, String caches, String reason) {
        if (logged.add(managerName + reason)) {
            LOG.warn("The cache manager " + managerName + " stays in charge of " + caches + ", because " + reason
                    + ". CacheClient does not protect them");
        }
    }
}
