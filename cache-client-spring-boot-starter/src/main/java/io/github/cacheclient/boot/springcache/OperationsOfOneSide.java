package io.github.cacheclient.boot.springcache;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.transaction.interceptor.TransactionAttributeSource;

/**
 * Shares the annotated methods between the two interceptors.
 *
 * <p>Boot runs caching around {@code @Transactional}. That suits a read, whose hit then takes no connection, and an
 * eviction after the method. But a put after the commit is unfenced: another update can commit and evict first, and then
 * be overwritten. And an eviction before the method comes before the commit. So those two are served from inside the
 * transaction, unless they may reach another manager's cache, which would not wait for the commit.
 */
record OperationsOfOneSide(
        CacheInterceptor springs, @Nullable TransactionAttributeSource transactions, boolean inside)
        implements CacheOperationSource {

    @Override
    public @Nullable Collection<CacheOperation> getCacheOperations(Method method, @Nullable Class<?> target) {
        Collection<CacheOperation> operations =
                Objects.requireNonNull(springs.getCacheOperationSource()).getCacheOperations(method, target);
        return operations != null && belongInside(operations, method, target) == inside ? operations : null;
    }

    private boolean belongInside(Collection<CacheOperation> operations, Method method, @Nullable Class<?> target) {
        boolean unsafeOutside = false;
        for (CacheOperation operation : operations) {
            if (operation instanceof CacheableOperation
                    || !operation.getCacheManager().isEmpty()
                    || !operation.getCacheResolver().isEmpty()) {
                return false;
            }
            unsafeOutside |= !(operation instanceof CacheEvictOperation evict) || evict.isBeforeInvocation();
        }
        return unsafeOutside
                && RegionCacheInterceptor.customResolverOf(springs) == null
                && transactions != null
                && transactions.getTransactionAttribute(method, target) != null;
    }
}
