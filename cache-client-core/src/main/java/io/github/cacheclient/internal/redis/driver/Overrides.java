package io.github.cacheclient.internal.redis.driver;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Map;

/** Changes a few answers of an interface whose other methods differ from one version of its library to the next. */
final class Overrides {
    private Overrides() {}

    /** Returns a view of {@code target} in which each method that {@code results} names returns that result. */
    static <T> T of(Class<T> type, Object target, Map<String, Object> results) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            Object result = results.get(method.getName());
            try {
                return result != null ? result : method.invoke(target, args);
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}
