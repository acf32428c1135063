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
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.support.AopUtils;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.KotlinDetector;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.util.ClassUtils;

/** What an annotated method's signature says: how it delivers its result, and the type of the value to cache. */
final class CachedMethod {
    /**
     * From 6.1, Spring's proxies show a {@code suspend} function to their interceptors as one that returns a
     * {@code Mono}, and its key generator leaves the continuation out.
     */
    static final boolean SPRING_ADAPTS_COROUTINES = isPresent("org.springframework.aop.framework.CoroutinesUtils");

    private static final List<Class<?>> NOT_DATA = List.of(
            Void.class,
            Future.class,
            CompletionStage.class,
            Flow.Publisher.class,
            BaseStream.class,
            Iterator.class,
            Closeable.class);

    private final Method called;
    private final Method declared;
    private final Class<?> target;
    private final boolean suspending;
    private volatile @Nullable CallStyle<?> style;
    private volatile @Nullable Type valueType;

    CachedMethod(Method called, Class<?> target) {
        this.called = called;
        this.declared = Proxy.isProxyClass(target) ? called : AopUtils.getMostSpecificMethod(called, target);
        this.target = target;
        this.suspending = KotlinDetector.isSuspendingFunction(called);
    }

    static boolean isUnadaptedSuspend(Method method) {
        return !SPRING_ADAPTS_COROUTINES && KotlinDetector.isSuspendingFunction(method);
    }

    /** Whether an early eviction cannot join the method's transaction, and so has to be repeated after the commit. */
    boolean repeatsEarlyEvictions() {
        return isUnadaptedSuspend(called)
                && (AnnotatedElementUtils.hasAnnotation(declared, Transactional.class)
                        || AnnotatedElementUtils.hasAnnotation(target, Transactional.class));
    }

    /** Returns the arguments that keys are made from. */
    Object[] keyArguments(Object[] arguments) {
        return suspending && !SPRING_ADAPTS_COROUTINES ? Arrays.copyOf(arguments, arguments.length - 1) : arguments;
    }

    CallStyle<?> style() {
        CallStyle<?> known = style;
        if (known == null) {
            known = chooseStyle();
            style = known;
        }
        return known;
    }

    /** Returns the declared type, less an {@code Optional}, a future or a publisher around it. */
    Type valueType() {
        Type known = valueType;
        if (known == null) {
            known = findValueType();
            valueType = known;
        }
        return known;
    }

    private CallStyle<?> chooseStyle() {
        Class<?> returned = called.getReturnType();
        if (suspending) {
            if (!isPresent("kotlinx.coroutines.reactor.MonoKt")) {
                throw refusal("a suspend function needs kotlinx-coroutines-reactor on the class path");
            }
            return new SuspendingStyle();
        }
        if (returned == CompletableFuture.class || returned == CompletionStage.class) {
            boolean onExecutor = AnnotatedElementUtils.hasAnnotation(declared, Async.class)
                    || AnnotatedElementUtils.hasAnnotation(target, Async.class);
            return onExecutor ? BlockingStyle.AWAITED_FUTURE : new FutureStyle();
        }
        ReactiveAdapter adapter = adapterOf(returned);
        if (adapter != null && adapter.getReactiveType() == returned) {
            return new ReactiveStyle(adapter);
        }
        return returned == Optional.class ? BlockingStyle.OPTIONAL : BlockingStyle.PLAIN;
    }

    private Type findValueType() {
        Type[] parameters = declared.getGenericParameterTypes();
        ResolvableType value =
                resolve(suspending ? parameters[parameters.length - 1] : declared.getGenericReturnType(), List.of());
        if (style() != BlockingStyle.PLAIN) {
            value = value.hasGenerics() && value.getType() instanceof ParameterizedType
                    ? value.getGeneric(0)
                    : ResolvableType.forClass(Object.class);
        }
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(value.toClass());
        if (raw == void.class
                || raw.getName().equals("kotlin.Unit")
                || NOT_DATA.stream().anyMatch(type -> type.isAssignableFrom(raw))
                || adapterOf(raw) != null) {
            throw refusal("return data, such as a List, on its own or in an Optional, a CompletableFuture or a Mono");
        }
        ReactiveAdapter adapter = adapterOf(called.getReturnType());
        if (adapter != null && adapter.isMultiValue()) {
            return ResolvableType.forClassWithGenerics(List.class, value).getType();
        }
        return value.toClass().isPrimitive() ? raw : value.getType();
    }

    /**
     * Replaces the variables that the target's class binds, at any depth, as Spring 5 does only at the first. Any other
     * variable stands for its bound.
     */
    private ResolvableType resolve(Type type, List<Type> enclosing) {
        if (type instanceof TypeVariable<?> variable) {
            if (enclosing.contains(variable)) {
                return ResolvableType.forClass(Object.class); // It is bounded by itself, as in T extends Comparable<T>.
            }
            Type bound = GenericTypeResolver.getTypeVariableMap(target).getOrDefault(variable, variable.getBounds()[0]);
            return resolve(
                    bound, Stream.concat(enclosing.stream(), Stream.of(type)).toList());
        }
        if (type instanceof ParameterizedType generic) {
            ResolvableType[] arguments = Arrays.stream(generic.getActualTypeArguments())
                    .map(argument -> resolve(argument, enclosing))
                    .toArray(ResolvableType[]::new);
            return ResolvableType.forClassWithGenerics((Class<?>) generic.getRawType(), arguments);
        }
        if (type instanceof GenericArrayType array
                && resolve(array.getGenericComponentType(), enclosing).getType() instanceof Class<?> element) {
            return ResolvableType.forClass(Array.newInstance(element, 0).getClass());
        }
        if (type instanceof WildcardType wildcard) {
            // A suspend function's result is the lower bound in its Continuation<? super T>.
            boolean result = suspending && wildcard.getLowerBounds().length > 0;
            return resolve((result ? wildcard.getLowerBounds() : wildcard.getUpperBounds())[0], enclosing);
        }
        return ResolvableType.forType(type);
    }

    private static @Nullable ReactiveAdapter adapterOf(Class<?> type) {
        return ReactiveAdapterRegistry.getSharedInstance().getAdapter(type);
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, CachedMethod.class.getClassLoader());
    }

    private CacheValueException refusal(String fix) {
        return new CacheValueException(
                "Cannot cache " + ClassUtils.getQualifiedMethodName(declared) + ", which returns "
                        + declared.getGenericReturnType().getTypeName() + ": " + fix,
                null);
    }
}
