package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.internal.client.DefaultCacheRegion;
import io.github.cacheclient.internal.read.Lookup;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.support.SimpleValueWrapper;

/**
 * One cache as one annotation sees it during one call. Without {@code sync}, Spring asks, runs the method and puts in
 * three steps, and this object carries the fence from the first to the last, whichever thread that is on.
 */
final class InvocationCache extends RegionCache {
    private final DefaultCacheRegion<Object, Object> view;
    private final boolean cacheable;
    private final Supplier<Object> currentKey;
    private final Consumer<MethodRunner> runMethodBy;
    private final Thread caller = Thread.currentThread();
    private @Nullable Lookup<Object> miss;

    InvocationCache(
            RegionCache cache,
            Type type,
            boolean cacheable,
            Supplier<Object> currentKey,
            Consumer<MethodRunner> runMethodBy) {
        super(cache);
        this.view = view(type);
        this.cacheable = cacheable;
        this.currentKey = currentKey;
        this.runMethodBy = runMethodBy;
    }

    @Override
    public @Nullable ValueWrapper get(Object key) {
        Lookup<Object> lookup = view.lookup(KeyText.idOf(key));
        if (lookup.hit()) {
            return new SimpleValueWrapper(lookup.value());
        }
        miss = lookup;
        runMethodBy.accept(method -> lookup.underCap(() -> MethodFailures.unwrapping(method::invoke)));
        return null;
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        if (!cacheable) {
            view.put(KeyText.idOf(key), value);
        } else if (miss != null && Thread.currentThread().equals(caller)) {
            miss.fill(value);
        } else if (miss != null) {
            miss.fillWithoutWaiting(value); // A future may complete on an event loop.
        }
    }

    /** Serves {@code sync = true}. */
    @Override
    @SuppressWarnings("unchecked")
    public <T> @Nullable T get(Object key, Callable<T> method) {
        try {
            return (T) view.get(idOfLoad(key), id -> MethodFailures.unwrapping(method));
        } catch (RuntimeException failure) {
            // Spring would hand any other exception to the error handler, and then run the method outside the cap.
            throw new ValueRetrievalException(key, method, failure);
        }
    }

    /** Implements Spring 6.1's {@code Cache.retrieve}, for a method that returns a future. Null is a miss. */
    public @Nullable CompletableFuture<?> retrieve(Object key) {
        ValueWrapper hit = get(key);
        return hit == null ? null : CompletableFuture.completedFuture(hit);
    }

    /** The same with {@code sync = true}. The loader holds the lease, so it waits for the method's future. */
    @SuppressWarnings("unchecked")
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> method) {
        try {
            return CompletableFuture.completedFuture((T)
                    view.get(idOfLoad(key), id -> MethodFailures.unwrapping(() -> await(method.get()))));
        } catch (RuntimeException failure) {
            CompletableFuture<T> failed = CompletableFuture.failedFuture(MethodFailures.original(failure));
            // If the error handler lets this pass, Spring runs the method again, outside the cap.
            runMethodBy.accept(again -> failed);
            return failed;
        }
    }

    /**
     * A rebuild runs the method later, on arguments that the caller may have changed by then. The client stores nothing
     * for an id whose text has changed, so off the caller's thread this one's text follows the arguments.
     */
    private Object idOfLoad(Object key) {
        Object id = KeyText.idOf(key);
        if (view.settings().strategy() != Strategy.LOGICAL_EXPIRE) {
            return id;
        }
        return new Object() {
            @Override
            public String toString() {
                return (Thread.currentThread().equals(caller) ? id : KeyText.idOf(currentKey.get())).toString();
            }
        };
    }

    private <T> T await(CompletableFuture<T> future) {
        Duration timeout = view.settings().loadTimeout();
        try {
            return future.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException failed) {
            throw new CompletionException(failed.getCause());
        } catch (TimeoutException late) {
            throw new CacheOverloadException("The future for cache '" + getName()
                    + "' did not complete within load-timeout, " + timeout.toMillis() + " ms");
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new CompletionException(interrupted);
        }
    }

    /** What happens when Spring next runs the method. */
    interface MethodRunner {
        @Nullable
        Object run(CacheOperationInvoker method);
    }
}
