package io.github.cacheclient.boot.springcache;

import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.ProxyMethodInvocation;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;

/** Runs an intercepted method, on any thread and any number of times. */
final class Invocations {
    private Invocations() {}

    static @Nullable Object proceed(MethodInvocation invocation) {
        return proceed(invocation, invocation.getArguments());
    }

    /** Only a checked exception is wrapped, so that logs and observations name the real one where they can. */
    static @Nullable Object proceed(MethodInvocation invocation, Object[] arguments) {
        try {
            // On another thread, AspectJ advice fails unless the invocation is exposed again.
            return ExposeInvocationInterceptor.INSTANCE.invoke(
                    ((ProxyMethodInvocation) invocation).invocableClone(arguments));
        } catch (Throwable thrown) {
            throw unchecked(thrown);
        }
    }

    static RuntimeException unchecked(Throwable thrown) {
        return thrown instanceof RuntimeException unchecked ? unchecked : new ThrowableWrapper(thrown);
    }

    static Throwable original(Throwable failure) {
        return failure instanceof ThrowableWrapper wrapper ? wrapper.getOriginal() : failure;
    }
}
