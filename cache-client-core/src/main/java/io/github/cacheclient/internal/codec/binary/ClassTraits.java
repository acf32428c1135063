package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.Creator;
import io.github.cacheclient.internal.codec.Declared;
import io.github.cacheclient.internal.codec.JdkValues;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Shape;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;

/** What the binary form makes of a class. None of this loads Fory. */
final class ClassTraits {
    private static final List<Class<?>> REFUSED =
            List.of(Throwable.class, StackTraceElement.class, SerializedLambda.class, BlockingQueue.class, Proxy.class);
    private static final List<Class<?>> SUPPORTED = List.of(
            Serializable.class,
            Collection.class,
            Map.class,
            Charset.class,
            Optional.class,
            OptionalInt.class,
            OptionalLong.class,
            OptionalDouble.class);

    private static final ClassValue<Long> FINGERPRINTS = new ClassValue<>() {
        @Override
        protected Long computeValue(Class<?> type) {
            int traits = (Modifier.isFinal(type.getModifiers()) && !type.isEnum() ? 1 : 0)
                    | (type.isRecord() ? 2 : 0)
                    | (isWrapped(type) ? 4 : 0);
            return Shape.mix(
                    Shape.mix(Shape.ofClass(type), traits),
                    Shape.hash(String.join(",", Layout.of(type).serializationHooks())));
        }
    };

    private ClassTraits() {}

    /** Whether instances of a class are data, which streams, threads, exceptions and the like are not. */
    static boolean isSupported(Class<?> type) {
        return REFUSED.stream().noneMatch(refused -> refused.isAssignableFrom(type))
                && (!Kind.isJdk(type)
                        || type.isPrimitive()
                        || type == Object.class
                        || type == Void.class
                        || JdkValues.include(type)
                        || SUPPORTED.stream().anyMatch(supported -> supported.isAssignableFrom(type)));
    }

    /** Whether instances of a class go through {@link OwnSerializers.Wrapped}. */
    static boolean isWrapped(Class<?> type) {
        return Kind.of(type) == Kind.BEAN && (Layout.of(type).isProtobuf() || Creator.isAnnotated(type));
    }

    /**
     * Whether a class needs Fory's reflective serializer, which writes the same bytes as its generated code. That code
     * leaves a transient field unset if it cannot call the constructor, and fails on a field of an unsupported class
     * even while the field is null. It also looks up classes that are not public by name, in another loader than theirs
     * if they have one of their own, as under DevTools.
     */
    static boolean needsReflection(Class<?> type) {
        if (Kind.of(type) != Kind.BEAN || Layout.of(type).serializesItself()) {
            return false;
        }
        boolean callable =
                Modifier.isPublic(type.getModifiers()) && !type.isMemberClass() && ClassUtils.hasConstructor(type);
        return !ClassUtils.isCacheSafe(type, ClassTraits.class.getClassLoader())
                || unsupportedIn(type).findAny().isPresent()
                || (!callable
                        && Layout.of(type).all().size()
                                > Layout.of(type).stored().size());
    }

    /** Returns the unsupported concrete classes that a class's stored fields mention. */
    static Stream<Class<?>> unsupportedIn(Class<?> type) {
        return Kind.isJdk(type)
                ? Stream.empty()
                : Layout.of(type).nested().stream()
                        .flatMap(slot -> Declared.classesIn(slot.field().getGenericType()))
                        .<Class<?>>map(mentioned -> mentioned.isArray() ? mentioned.getComponentType() : mentioned)
                        .filter(mentioned -> !Modifier.isAbstract(mentioned.getModifiers()) && !isSupported(mentioned));
    }

    /** Returns the hash of a class's shape, and of what else decides how Fory lays out its instances. */
    static long fingerprintOf(Class<?> type) {
        return FINGERPRINTS.get(type);
    }
}
