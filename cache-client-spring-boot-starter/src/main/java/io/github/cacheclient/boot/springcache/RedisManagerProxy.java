package io.github.cacheclient.boot.springcache;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.transaction.TransactionAwareCacheDecorator;
import org.springframework.core.NativeDetector;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.util.ClassUtils;

/**
 * Replaces the caches that a {@link RedisCacheManager} hands out. The manager is still asked at every call, and keeps its
 * class, so that tenant-aware subclasses and beans that inject it work as they did.
 */
final class RedisManagerProxy implements MethodInterceptor {
    /** Spring 7's method that clears every cache. */
    private static final String RESET = "resetCaches";

    private final Replacement replacement;

    /** The keys are weak, because some managers make a new cache for every call. */
    private final Map<Cache, Replaced> replaced = Caffeine.newBuilder()
            .weakKeys()
            .executor(Runnable::run)
            .<Cache, Replaced>build()
            .asMap();

    private RedisManagerProxy(Replacement replacement) {
        this.replacement = replacement;
    }

    /** Returns why the manager's caches cannot be replaced, or null if they can. */
    static @Nullable String obstacle(CacheManager manager) {
        Class<?> type = AopProxyUtils.ultimateTargetClass(manager);
        if (!(manager instanceof RedisCacheManager)) {
            return "it is not a RedisCacheManager";
        }
        if (Modifier.isFinal(type.getModifiers())
                || Modifier.isFinal(
                        ClassUtils.getMethod(type, "getCache", String.class).getModifiers())) {
            return "its class or its getCache method is final";
        }
        return NativeDetector.inNativeImage() ? "a native image cannot make a proxy of it" : null;
    }

    static CacheManager of(CacheManager manager, Replacement replacement) {
        NameMatchMethodPointcutAdvisor caches = new NameMatchMethodPointcutAdvisor(new RedisManagerProxy(replacement));
        caches.setMappedNames("getCache", RESET);
        ProxyFactory proxy = new ProxyFactory(manager);
        proxy.setProxyTargetClass(true);
        proxy.addAdvisor(caches);
        proxy.setFrozen(true);
        return (CacheManager) proxy.getProxy(AopUtils.getTargetClass(manager).getClassLoader());
    }

    /** Returns the cache without the decorator that a transaction-aware manager puts around it. */
    static Cache undecorated(Cache cache) {
        return cache.getClass() == TransactionAwareCacheDecorator.class
                ? ((TransactionAwareCacheDecorator) cache).getTargetCache()
                : cache;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Object returned = invocation.proceed();
        if (invocation.getMethod().getName().equals(RESET)) {
            clearAdopted((CacheManager) ((ProxyMethodInvocation) invocation).getProxy());
        }
        if (!(returned instanceof Cache cache)) {
            return returned;
        }
        Object[] arguments = invocation.getArguments();
        String name = arguments.length > 0 && arguments[0] instanceof String asked ? asked : cache.getName();
        Replaced known = replaced.get(cache);
        if (known == null || !known.name().equals(name)) {
            known = new Replaced(name, replacement.of(name, cache));
            replaced.put(cache, known);
        }
        return Objects.requireNonNullElse(known.cache(), cache);
    }

    /** The manager has cleared its own caches, which know nothing of a namespace, a region's prefix or a Redis apart. */
    private void clearAdopted(CacheManager proxy) {
        List.copyOf(proxy.getCacheNames()).forEach(proxy::getCache);
        for (Replaced each : replaced.values()) {
            if (each.cache() instanceof AdoptedCache adopted) {
                adopted.clear();
            }
        }
    }

    interface Replacement {
        /** Returns a cache that holds no reference to {@code original}, or null to keep that one. */
        @Nullable
        Cache of(String askedFor, Cache original);
    }

    private record Replaced(String name, @Nullable Cache cache) {}
}
