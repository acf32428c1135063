package io.github.cacheclient.boot.springcache;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CachePutOperation;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.support.NoOpCache;
import org.springframework.core.MethodClassKey;
import org.springframework.util.StringUtils;

/**
 * Spring's interceptor, which still resolves caches and evaluates keys and conditions. A call that has a cache of the
 * client's is then run as a {@link CachedCall}, and any other as Spring runs it.
 */
@SuppressWarnings("serial")
final class RegionCacheInterceptor extends CacheInterceptor {
    private final Map<MethodClassKey, Annotated> methods = new ConcurrentHashMap<>();
    private final BooleanSupplier enabled;
    private volatile boolean started;
    private volatile boolean disabled;

    /** If the client is not {@code enabled}, no other manager's cache is used either. */
    RegionCacheInterceptor(CacheInterceptor springs, CacheOperationSource operations, BooleanSupplier enabled) {
        this.enabled = enabled;
        setCacheOperationSource(operations);
        configure(springs::getErrorHandler, springs::getKeyGenerator, springs::getCacheResolver, null);
    }

    @Override
    public void afterSingletonsInstantiated() {
        super.afterSingletonsInstantiated();
        disabled = !enabled.getAsBoolean();
        started = true;
    }

    @Override
    protected Collection<? extends Cache> getCaches(
            CacheOperationInvocationContext<CacheOperation> context, CacheResolver resolver) {
        Collection<? extends Cache> caches = super.getCaches(context, resolver);
        return disabled
                ? caches.stream()
                        .map(cache -> RegionCache.behind(cache) == null ? new NoOpCache(cache.getName()) : cache)
                        .toList()
                : caches;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        if (!started) {
            return invocation.proceed(); // Spring caches nothing either while beans are being made.
        }
        Object target = Objects.requireNonNull(invocation.getThis());
        Annotated annotated = annotated(invocation.getMethod(), AopProxyUtils.ultimateTargetClass(target));
        if (annotated.operations().isEmpty()) {
            return invocation.proceed();
        }
        Object[] arguments = annotated.method().keyArguments(invocation.getArguments());
        List<Operation> operations = new ArrayList<>(annotated.operations().size());
        for (CacheOperationMetadata metadata : annotated.operations()) {
            operations.add(new Operation(metadata, arguments, target));
        }
        if (!canServe(operations)) {
            return super.invoke(invocation);
        }
        try {
            return new CachedCall<>(annotated.method().style(), annotated.method(), operations, invocation).serve();
        } catch (ThrowableWrapper thrown) {
            throw thrown.getOriginal();
        }
    }

    /** Spring refuses {@code sync} beside anything else, with a message of its own. */
    private static boolean canServe(List<Operation> operations) {
        boolean served = false;
        for (Operation operation : operations) {
            if (operation.getOperation() instanceof CacheableOperation cacheable
                    && cacheable.isSync()
                    && (operations.size() > 1
                            || operation.caches().size() > 1
                            || StringUtils.hasText(cacheable.getUnless()))) {
                return false;
            }
            for (Cache cache : operation.caches()) {
                served |= RegionCache.behind(cache) != null;
            }
        }
        return served;
    }

    private Annotated annotated(Method method, Class<?> targetClass) {
        MethodClassKey key = new MethodClassKey(method, targetClass);
        Annotated known = methods.get(key);
        if (known == null) {
            Collection<CacheOperation> operations =
                    Objects.requireNonNull(getCacheOperationSource()).getCacheOperations(method, targetClass);
            known = new Annotated(
                    new CachedMethod(method, targetClass),
                    Objects.requireNonNullElse(operations, List.<CacheOperation>of()).stream()
                            .map(operation -> getCacheOperationMetadata(operation, method, targetClass))
                            .toList());
            methods.put(key, known);
        }
        return known;
    }

    private record Annotated(CachedMethod method, List<CacheOperationMetadata> operations) {}

    /** One annotation in one call. This opens up what Spring keeps for subclasses. */
    final class Operation extends CacheOperationContext {
        private final CacheOperationMetadata metadata;
        private final Object[] arguments;

        private Operation(CacheOperationMetadata metadata, Object[] arguments, Object target) {
            super(metadata, arguments, target);
            this.metadata = metadata;
            this.arguments = arguments;
        }

        /** Resolves the caches again, as the current thread would. */
        Operation again() {
            return new Operation(metadata, arguments, getTarget());
        }

        Collection<? extends Cache> caches() {
            return getCaches();
        }

        boolean isSync() {
            return getOperation() instanceof CacheableOperation cacheable && cacheable.isSync();
        }

        /** Before the method has run, the result is null. */
        boolean appliesTo(@Nullable Object result) {
            return isConditionPassing(result);
        }

        /** Whether this is a {@code @CachePut} that its condition does not rule out before there is a result. */
        boolean mayPut() {
            return getOperation() instanceof CachePutOperation put
                    && (put.getCondition().contains("#result") || appliesTo(null));
        }

        boolean stores(@Nullable Object result) {
            return canPutToCache(result);
        }

        boolean keyNeedsResult() {
            return getOperation().getKey().contains("#result");
        }

        Object key(@Nullable Object result) {
            Object key = generateKey(result);
            if (key == null) {
                throw new IllegalArgumentException("The cache key is null for " + getOperation()
                        + ": if it names a parameter, compile with -parameters");
            }
            return key;
        }

        // The rest call another manager's cache as Spring does, with the application's error handler.

        Cache.@Nullable ValueWrapper getFrom(Cache cache, Object key) {
            return doGet(cache, key);
        }

        void putInto(Cache cache, Object key, @Nullable Object value) {
            doPut(cache, key, value);
        }

        /** Evicts every entry if the key is null. */
        void evictFrom(Cache cache, @Nullable Object key) {
            boolean immediate = getOperation() instanceof CacheEvictOperation evict && evict.isBeforeInvocation();
            if (key == null) {
                doClear(cache, immediate);
            } else {
                doEvict(cache, key, immediate);
            }
        }
    }
}
