package io.github.cacheclient.internal.codec;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Stores a protobuf message as its own bytes. Its fields include a memoized hash that differs between JVMs, and its
 * Java serialization loads a class by a stored name. Protobuf is known by name, not depended on.
 */
public final class Protobuf {
    private final Method toByteArray;
    private final Method parseFrom;

    public Protobuf(Class<?> message) {
        this.toByteArray = ClassUtils.getMethod(message, "toByteArray", new Class<?>[0]);
        this.parseFrom = ClassUtils.getMethod(message, "parseFrom", byte[].class);
    }

    /** Returns a message class, and the messages and enums that its getters reach. */
    public static Set<Class<?>> typesIn(Class<?> message) {
        Set<Class<?>> found = new HashSet<>();
        gather(message, found);
        return found;
    }

    private static void gather(Class<?> type, Set<Class<?>> found) {
        boolean wanted = !Kind.isJdk(type)
                && !Modifier.isAbstract(type.getModifiers())
                && (type.isEnum() || Layout.of(type).isProtobuf());
        if (wanted && found.add(type)) {
            Stream.of(type.getDeclaredMethods()).forEach(getter -> gather(getter.getReturnType(), found));
        }
    }

    public byte[] write(Object message) {
        return (byte[]) Objects.requireNonNull(ReflectionUtils.invokeMethod(toByteArray, message));
    }

    public Object read(byte[] bytes) {
        return Objects.requireNonNull(ReflectionUtils.invokeMethod(parseFrom, null, (Object) bytes));
    }
}
