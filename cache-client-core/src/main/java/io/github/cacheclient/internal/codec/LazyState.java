package io.github.cacheclient.internal.codec;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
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
    private static final String MYBATIS_PROXY = "org.apache.ibatis.executor.loader.WriteReplaceInterface";

    private static final ClassValue<Optional<LazyState>> STATES = new ClassValue<>() {
        @Override
        protected Optional<LazyState> computeValue(Class<?> type) {
            Set<String> interfaces = supertypes(type).map(Class::getName).collect(Collectors.toSet());
            if (interfaces.contains(MYBATIS_PROXY)) {
                throw new UnstorableValue(
                        "is a MyBatis lazy-loading proxy. Map its associations with fetchType=\"eager\"");
            }
            return interfaces.contains(PROXY) || interfaces.contains(COLLECTION) || interfaces.contains(ENHANCED)
                    ? Optional.of(new LazyState(type.getClassLoader(), interfaces.contains(ENHANCED)))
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

    /** Returns the entity behind a proxy, and any other value as it is. Refuses what is not loaded. */
    public static Object loaded(Object value) {
        Class<?> type = value.getClass();
        LazyState state = Kind.isJdk(type) ? null : STATES.get(type).orElse(null);
        if (state == null) {
            return value;
        }
        require(ReflectionUtils.invokeMethod(state.isInitialized, null, value), null);
        Object target = ReflectionUtils.invokeMethod(state.unproxy, null, value);
        if (target != null && target != value) {
            return loaded(target);
        }
        if (state.enhanced) {
            for (Layout.Slot slot : Layout.of(type).stored()) {
                String name = slot.field().getName();
                require(ReflectionUtils.invokeMethod(state.isPropertyInitialized, null, value, name), name);
            }
        }
        return value;
    }

    private static Stream<Class<?>> supertypes(Class<?> type) {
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
