package io.github.cacheclient.faults;

import io.github.cacheclient.AsyncCacheRegion;
import io.github.cacheclient.CacheRegion;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.util.ClassUtils;

/** The API through which an {@link App} calls its regions. {@code -Dapi=blocking} or {@code -Dapi=async} pins one. */
enum Api {
    BLOCKING,
    ASYNC,
    /** The calls of each method take turns, so one run covers both APIs, and their sharing of loads. */
    MIXED;

    static final Api CHOSEN = valueOf(System.getProperty("api", "mixed").toUpperCase(Locale.ROOT));

    /** Each loader gets a thread that ends with it, since some tests check that no thread is left. */
    private static final Executor DATABASE = databaseThreads();

    /** Returns the region with its calls made through this API. Those with no asynchronous twin stay as they are. */
    @SuppressWarnings("unchecked")
    <ID, V> CacheRegion<ID, V> drive(CacheRegion<ID, V> region) {
        Map<Method, Integer> calls = new ConcurrentHashMap<>();
        return (CacheRegion<ID, V>) Proxy.newProxyInstance(
                Api.class.getClassLoader(), new Class<?>[] {CacheRegion.class}, (proxy, method, arguments) -> {
                    Method twin = ClassUtils.getMethodIfAvailable(
                            AsyncCacheRegion.class, method.getName(), method.getParameterTypes());
                    boolean async = twin != null
                            && twin.getReturnType() == CompletableFuture.class
                            && (this == ASYNC || (this == MIXED && calls.merge(method, 1, Integer::sum) % 2 == 0));
                    try {
                        return async
                                ? ((Future<?>) twin.invoke(region.async(), withAsyncLoader(arguments))).get()
                                : method.invoke(region, arguments);
                    } catch (InvocationTargetException | ExecutionException wrapped) {
                        throw wrapped.getCause();
                    }
                });
    }

    @SuppressWarnings("unchecked")
    private static Object[] withAsyncLoader(Object[] arguments) {
        if (arguments == null || !(arguments[arguments.length - 1] instanceof Function<?, ?> loader)) {
            return arguments;
        }
        Function<Object, Future<?>> onAnotherThread =
                id -> CompletableFuture.supplyAsync(() -> ((Function<Object, ?>) loader).apply(id), DATABASE);
        return new Object[] {arguments[0], onAnotherThread};
    }

    private static Executor databaseThreads() {
        SimpleAsyncTaskExecutor threads = new SimpleAsyncTaskExecutor("database-");
        threads.setDaemon(true);
        return threads;
    }
}
