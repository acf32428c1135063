package io.github.cacheclient.boot.springcache;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker.ThrowableWrapper;

/** Takes Spring's wrapper off a method's exception where it can, so that logs and observations name the real one. */
final class MethodFailures {
    private MethodFailures() {}

    static @Nullable Object unwrapping(Callable<?> method) {
        try {
            return method.call();
        } catch (Exception failure) {
            Throwable original = original(failure);
            throw original instanceof RuntimeException unchecked ? unchecked : new ThrowableWrapper(original);
        }
    }

    static Throwable original(Exception failure) {
        return failure instanceof ThrowableWrapper wrapper ? wrapper.getOriginal() : failure;
    }
}
