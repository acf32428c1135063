package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.boot.springcache.InvocationCache.MethodRunner;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;
import org.springframework.cache.interceptor.CacheOperationSource;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.cache.interceptor.SimpleCacheResolver;

/**
 * Spring's interceptor, with what its {@link Cache} interface cannot carry: the method's return type, a fence that
 * belongs to one invocation, and the load cap around a method that Spring runs itself.
 */
@SuppressWarnings("serial")
final class RegionCacheInterceptor extends CacheInterceptor {
    /** Set from when a cache has no answer until Spring runs the method, which it does on the same thread. */
    private static final ThreadLocal<@Nullable MethodRunner> RUNNER = new ThreadLocal<>();

    private final ValueTypes valueTypes = new ValueTypes();

    RegionCacheInterceptor(CacheInterceptor springs, CacheOperationSource operations, Supplier<CacheManager> manager) {
        setCacheOperationSource(operations);
        configure(springs::getErrorHandler, springs::getKeyGenerator, () -> customResolverOf(springs), manager);
    }

    /** An application's resolver may pick caches by tenant, so it stays in charge. */
    static @Nullable CacheResolver customResolverOf(CacheInterceptor springs) {
        CacheResolver resolver = springs.getCacheResolver();
        return resolver == null || resolver.getClass() == SimpleCacheResolver.class ? null : resolver;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
        Method method = invocation.getMethod();
        Object target = Objects.requireNonNull(invocation.getThis());
        try {
            return execute(() -> proceed(invocation), target, method, invocation.getArguments());
        } catch (ThrowableWrapper thrown) {
            throw thrown.getOriginal();
        } finally {
            RUNNER.set(null);
        }
    }

    /** A rebuild proceeds on another thread, where AspectJ advice fails unless the invocation is exposed again. */
    private static @Nullable Object proceed(MethodInvocation invocation) {
        try {
            return ExposeInvocationInterceptor.INSTANCE.invoke(invocation);
        } catch (Throwable thrown) {
            throw new ThrowableWrapper(thrown);
        }
    }

    @Override
    protected CacheOperationContext getOperationContext(
            CacheOperation operation, Method method, Object[] args, Object target, Class<?> targetClass) {
        return new Call(getCacheOperationMetadata(operation, method, targetClass), args, target);
    }

    @Override
    protected Collection<? extends Cache> getCaches(
            CacheOperationInvocationContext<CacheOperation> context, CacheResolver resolver) {
        Collection<? extends Cache> resolved = super.getCaches(context, resolver);
        if (context.getOperation() instanceof CacheEvictOperation) {
            return resolved;
        }
        List<Cache> caches = new ArrayList<>(resolved.size());
        for (Cache cache : resolved) {
            caches.add(cache instanceof RegionCache region ? forOneCall(region, context) : cache);
        }
        return caches;
    }

    private Cache forOneCall(RegionCache region, CacheOperationInvocationContext<CacheOperation> context) {
        return new InvocationCache(
                region,
                valueTypes.of(context.getMethod(), context.getTarget().getClass()),
                context.getOperation() instanceof CacheableOperation,
                () -> ((Call) context).key(),
                RUNNER::set);
    }

    @Override
    protected @Nullable Object invokeOperation(CacheOperationInvoker invoker) {
        MethodRunner runner = RUNNER.get();
        RUNNER.set(null);
        return runner == null ? invoker.invoke() : runner.run(invoker);
    }

    /** Spring's context of one annotation in one call, which can be asked for its key again. */
    private final class Call extends CacheOperationContext {
        Call(CacheOperationMetadata metadata, Object[] args, Object target) {
            super(metadata, args, target);
        }

        Object key() {
            return Objects.requireNonNullElse(generateKey(null), "");
        }
    }
}
