package io.github.cacheclient.internal.codec;

import java.lang.reflect.Method;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Tells what an ORM has not loaded yet, without making it load. The ORMs are known by name, not depended on. */
public final class LazyState {
    private static final String ENHANCED = "org.hibernate.engine.spi.PersistentAttributeInterceptable";
    private static final String PROXY = "org.hibernate.proxy.HibernateProxy";
    private static final String COLLECTION = "org.hibernate.collection.spi.PersistentCollection";
    /** What an unloaded proxy turns into inside an object that serializes itself. */
    private static final String UNLOADED_PROXY = "org.hibernate.proxy.AbstractSerializableProxy";

    private static final String KOTLIN_LAZY = "kotlin.Lazy";
    private static final String MYBATIS_PROXY = "org.apache.ibatis.executor.loader.WriteReplaceInterface";

    private static final ClassValue<Optional<UnaryOperator<Object>>> STATES = new ClassValue<>() {
        @Override
        protected Optional<UnaryOperator<Object>> computeValue(Class<?> type) {
            Set<String> interfaces = supertypes(type).map(Class::getName).collect(Collectors.toSet());
            if (interfaces.contains(MYBATIS_PROXY)) {
                throw new UnstorableValue(
                        "is a MyBatis lazy-loading proxy. Map its associations with fetchType=\"eager\"");
            }
            require(!interfaces.contains(UNLOADED_PROXY), null);
            if (interfaces.contains(KOTLIN_LAZY)) {
                return computed(type);
            } else if (type.getName().equals(WindowPositions.WINDOW)) {
                return Optional.of(WindowPositions::computedIn);
            }
            return interfaces.contains(PROXY) || interfaces.contains(COLLECTION) || interfaces.contains(ENHANCED)
                    ? Optional.of(new LazyState(type.getClassLoader(), interfaces.contains(ENHANCED))::unwrap)
                    : Optional.empty();
        }
    };

    private final Method isInitialized;
    private final Method isPropertyInitialized;
    private final Method unproxy;
    private final boolean enhanced;

    private LazyState(ClassLoader loader, boolean enhanced) {
        Class<?> hibernate = ClassUtils.resolveClassName("org.hibernate.Hibernate", loader);
        this.isInitialized = ClassUtils.getMethod(hibernate, "isInitialized", Object.class);
        this.isPropertyInitialized =
                ClassUtils.getMethod(hibernate, "isPropertyInitialized", Object.class, String.class);
        this.unproxy = ClassUtils.getMethod(hibernate, "unproxy", Object.class);
        this.enhanced = enhanced;
    }

    /** A Kotlin property that is {@code by lazy} is computed and kept in a plain holder, as Java serialization does. */
    private static Optional<UnaryOperator<Object>> computed(Class<?> lazy) {
        return Optional.ofNullable(ReflectionUtils.findMethod(lazy, "writeReplace"))
                .filter(Method::trySetAccessible)
                .map(replace -> value -> Objects.requireNonNull(ReflectionUtils.invokeMethod(replace, value)));
    }

    /** Whether instances of a class that is not the JDK's may have state that is not loaded. */
    static boolean isLazy(Class<?> type) {
        return STATES.get(type).isPresent();
    }

    /** Returns the entity behind a proxy, and any other value as it is. Refuses what is not loaded. */
    public static Object loaded(Object value) {
        Class<?> type = value.getClass();
        UnaryOperator<Object> unwrap =
                Kind.isJdk(type) ? null : STATES.get(type).orElse(null);
        return unwrap == null ? value : unwrap.apply(value);
    }

    private Object unwrap(Object value) {
        require(ReflectionUtils.invokeMethod(isInitialized, null, value), null);
        Object target = ReflectionUtils.invokeMethod(unproxy, null, value);
        if (target != null && target != value) {
            return loaded(target);
        }
        if (enhanced) {
            for (Layout.Slot slot : Layout.of(value.getClass()).stored()) {
                String name = slot.field().getName();
                require(ReflectionUtils.invokeMethod(isPropertyInitialized, null, value, name), name);
            }
        }
        return value;
    }

    static Stream<Class<?>> supertypes(Class<?> type) {
        Stream<Class<?>> parents =
                Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()));
        return Stream.concat(Stream.of(type), parents.flatMap(LazyState::supertypes));
    }

    private static void require(@Nullable Object initialized, @Nullable String field) {
        if (!Boolean.TRUE.equals(initialized)) {
            UnstorableValue refusal =
                    new UnstorableValue("is lazy and not loaded. Fetch it in the loader (JOIN FETCH, an entity graph"
                            + " or Hibernate.initialize), or cache a DTO");
            throw field == null ? refusal : refusal.in(field);
        }
    }
}
