package io.github.cacheclient.boot.springcache;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.annotation.BeanFactoryAnnotationUtils;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleCacheResolver;
import org.springframework.core.MethodClassKey;
import org.springframework.transaction.interceptor.TransactionAttributeSource;

/**
 * Shares the annotated methods between the interceptor outside a method's transaction and the one inside it.
 *
 * <p>Boot runs caching around {@code @Transactional}. That suits a read, whose hit then takes no connection. But a put
 * after the commit is unfenced: another update can commit and evict first, and then be overwritten. An eviction after it
 * leaves the old value to readers meanwhile, and for good if the instance dies. So writes are served from inside the
 * transaction, unless they may reach another manager's cache, which would not wait for the commit.
 */
final class TransactionSides {
    private final CacheInterceptor springs;
    private final @Nullable TransactionAttributeSource transactions;
    private final BeanFactory beans;

    /** Each method's side is decided once, so that the two interceptors cannot disagree. */
    private final Map<MethodClassKey, Boolean> inside = new ConcurrentHashMap<>();

    TransactionSides(CacheInterceptor springs, @Nullable TransactionAttributeSource transactions, BeanFactory beans) {
        this.springs = springs;
        this.transactions = transactions;
        this.beans = beans;
    }

    CacheOperationSource operationsInside() {
        return (method, target) -> operations(method, target, true);
    }

    CacheOperationSource operationsOutside() {
        return (method, target) -> operations(method, target, false);
    }

    private @Nullable Collection<CacheOperation> operations(Method method, @Nullable Class<?> target, boolean side) {
        Collection<CacheOperation> operations =
                Objects.requireNonNull(springs.getCacheOperationSource()).getCacheOperations(method, target);
        if (operations == null) {
            return null;
        }
        MethodClassKey key = new MethodClassKey(method, target);
        if (!inside.containsKey(key)) {
            inside.putIfAbsent(key, belongInside(operations, method, target));
        }
        return Objects.equals(inside.get(key), side) ? operations : null;
    }

    /** Before 6.1, Spring's transaction interceptor calls a suspend function directly, past any advice inside it. */
    private boolean belongInside(Collection<CacheOperation> operations, Method method, @Nullable Class<?> target) {
        return transactions != null
                && !CachedMethod.isUnadaptedSuspend(method)
                && transactions.getTransactionAttribute(method, target) != null
                && operations.stream().noneMatch(CacheableOperation.class::isInstance)
                && operations.stream().allMatch(this::isServedByClient);
    }

    /** An application's own resolver may pick any cache, so nothing is known of it beforehand. */
    private boolean isServedByClient(CacheOperation operation) {
        CacheResolver resolver = springs.getCacheResolver();
        CacheManager manager;
        if (!operation.getCacheManager().isEmpty()) {
            manager = BeanFactoryAnnotationUtils.qualifiedBeanOfType(
                    beans, CacheManager.class, operation.getCacheManager());
        } else if (operation.getCacheResolver().isEmpty()
                && resolver != null
                && resolver.getClass() == SimpleCacheResolver.class) {
            manager = ((SimpleCacheResolver) resolver).getCacheManager();
        } else {
            return false;
        }
        return operation.getCacheNames().stream().allMatch(name -> {
            Cache cache = manager.getCache(name);
            return cache != null && RegionCache.behind(cache) != null;
        });
    }
}
