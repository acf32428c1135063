package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.CacheValueException;
import java.io.Closeable;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;
import org.springframework.aop.support.AopUtils;
import org.springframework.cache.Cache;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.MethodClassKey;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Finds the type of what a method caches: its return type, less an {@code Optional} or a future around it. */
final class ValueTypes {
    private static final List<Class<?>> NOT_DATA = List.of(
            void.class,
            Void.class,
            Future.class,
            CompletionStage.class,
            Flow.Publisher.class,
            BaseStream.class,
            Iterator.class,
            Closeable.class);

    /** Before 6.1, Spring gives {@code unless} and the cache the future itself, and not its result. */
    private static final boolean SPRING_AWAITS_FUTURES = ClassUtils.hasMethod(Cache.class, "retrieve", Object.class);

    /** Deeper than any declared type. Only a variable that is bounded by itself gets there. */
    private static final int MAX_DEPTH = 32;

    private final Map<MethodClassKey, Type> known = new ConcurrentHashMap<>();

    Type of(Method method, Class<?> target) {
        MethodClassKey key = new MethodClassKey(method, target);
        Type type = known.get(key);
        return type != null ? type : known.computeIfAbsent(key, missing -> new Signature(method, target).valueType());
    }

    private record Signature(Method called, Class<?> target) {

        Type valueType() {
            ResolvableType value = resolve(method().getGenericReturnType(), 0);
            if (value.toClass() == CompletableFuture.class && !SPRING_AWAITS_FUTURES) {
                throw refusal("Spring caches a future's result only from 6.1 (Boot 3.2). Return the value itself");
            }
            // Spring takes off only the wrapper that the called method declares.
            if (called.getReturnType() == CompletableFuture.class || called.getReturnType() == Optional.class) {
                value = value.getGeneric(0);
            }
            Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(value.toClass());
            if (raw == Object.class) {
                throw refusal("no class names are stored, so declare the value's own type");
            }
            if (NOT_DATA.stream().anyMatch(type -> type.isAssignableFrom(raw))
                    || ReactiveAdapterRegistry.getSharedInstance().getAdapter(raw) != null) {
                throw refusal("return data, such as a List, on its own or in an Optional or a CompletableFuture");
            }
            return value.toClass().isPrimitive() ? raw : value.getType();
        }

        private Method method() {
            return Proxy.isProxyClass(target) ? called : AopUtils.getMostSpecificMethod(called, target);
        }

        /** Replaces the variables that the target's class binds, at any depth, as Spring 5 does only at the first. */
        private ResolvableType resolve(Type type, int depth) {
            if (type instanceof TypeVariable<?> variable) {
                Type bound = GenericTypeResolver.getTypeVariableMap(target).get(variable);
                if (bound == null || depth > MAX_DEPTH) {
                    throw refusal("nothing says what " + variable + " is, so declare the value's own type");
                }
                return resolve(bound, depth + 1);
            }
            if (type instanceof ParameterizedType generic) {
                ResolvableType[] arguments = Arrays.stream(generic.getActualTypeArguments())
                        .map(argument -> resolve(argument, depth + 1))
                        .toArray(ResolvableType[]::new);
                return ResolvableType.forClassWithGenerics((Class<?>) generic.getRawType(), arguments);
            }
            if (type instanceof GenericArrayType array
                    && resolve(array.getGenericComponentType(), depth + 1).getType() instanceof Class<?> element) {
                return ResolvableType.forClass(Array.newInstance(element, 0).getClass());
            }
            return type instanceof WildcardType wildcard
                    ? resolve(wildcard.getUpperBounds()[0], depth + 1)
                    : ResolvableType.forType(type);
        }

        private CacheValueException refusal(String fix) {
            return new CacheValueException(
                    "Cannot cache " + ClassUtils.getQualifiedMethodName(method()) + ", which returns "
                            + method().getGenericReturnType().getTypeName() + ": " + fix,
                    null);
        }
    }
}
