package io.github.cacheclient.internal.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/**
 * Finds the {@code static final} field that holds an object, such as a Kotlin {@code object} or {@code Sort.UNSORTED}.
 * Programs compare these with {@code ==}, so they are stored by name. The search covers the object's class, its
 * supertypes, and the classes that enclose them.
 */
public final class Constants {
    private static final ClassValue<Constants> CONSTANTS = new ClassValue<>() {
        @Override
        protected Constants computeValue(Class<?> type) {
            return new Constants(type);
        }
    };

    private final SortedMap<String, Field> fields = new TreeMap<>();

    private Constants(Class<?> type) {
        search(type, type, new HashSet<>());
    }

    public static Constants of(Class<?> type) {
        return CONSTANTS.get(type);
    }

    /** Whether a value, of a class that is not the JDK's, is a constant. */
    public static boolean include(Object value) {
        return of(value.getClass()).nameOf(value) != null;
    }

    private void search(@Nullable Class<?> owner, Class<?> type, Set<Class<?>> searched) {
        if (owner == null || Kind.isJdk(owner) || !searched.add(owner)) {
            return;
        }
        try {
            for (Field field : owner.getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers())
                        && Modifier.isFinal(field.getModifiers())
                        && !Kind.isJdk(field.getType())
                        && field.getType().isAssignableFrom(type)
                        && field.trySetAccessible()) {
                    fields.put((owner == type ? "" : owner.getName() + ".") + field.getName(), field);
                }
            }
            search(owner.getSuperclass(), type, searched);
            for (Class<?> parent : owner.getInterfaces()) {
                search(parent, type, searched);
            }
            search(owner.getEnclosingClass(), type, searched);
        } catch (LinkageError unreadable) {
            // An enclosing class may mention an optional library, or belong to another class loader.
        }
    }

    public boolean isEmpty() {
        return fields.isEmpty();
    }

    /** Returns null unless the value is one of these constants. */
    public @Nullable String nameOf(Object value) {
        if (fields.isEmpty()) {
            return null;
        }
        for (Map.Entry<String, Field> constant : fields.entrySet()) {
            if (ReflectionUtils.getField(constant.getValue(), null) == value) {
                return constant.getKey();
            }
        }
        return null;
    }

    public Object named(String name) {
        Field field = fields.get(name);
        Object value = field == null ? null : ReflectionUtils.getField(field, null);
        if (value == null) {
            throw new UnstorableValue("names a constant that its class does not have");
        }
        return value;
    }
}
