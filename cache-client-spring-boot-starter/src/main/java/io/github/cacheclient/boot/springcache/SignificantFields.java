package io.github.cacheclient.boot.springcache;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * Reads the fields of a key, less those that its {@code equals} ignores, such as a memoized hash.
 *
 * <p>A field is ignored if a copy of the key without it is still equal to the key. Fields are taken out one on top of
 * the other, so what remains always makes an equal key, and keys that differ cannot come to the same fields.
 */
final class SignificantFields {
    private static final SpringObjenesis INSTANCES = new SpringObjenesis();

    private static final ClassValue<Method> EQUALS = new ClassValue<>() {
        @Override
        protected Method computeValue(Class<?> type) {
            return ClassUtils.getMethod(type, "equals", Object.class);
        }
    };

    private SignificantFields() {}

    /** Returns the value of each field, with null or zero for one that is ignored. */
    static @Nullable Object[] of(Object key, List<Field> fields) {
        @Nullable
        Object[] values = fields.stream()
                .map(field -> ReflectionUtils.getField(field, key))
                .toArray();
        Method equals = EQUALS.get(key.getClass());
        // The equals that the compiler gives a record is final, and compares every field.
        if (equals.getDeclaringClass() == Object.class
                || (key instanceof Record && Modifier.isFinal(equals.getModifiers()))) {
            return values;
        }
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            values[i] = Array.get(Array.newInstance(fields.get(i).getType(), 1), 0);
            if (!Objects.equals(values[i], value)
                    && (!equalsCopy(key, fields, values) || isInheritedProperty(fields.get(i), equals))) {
                values[i] = value;
            }
        }
        return values;
    }

    /** Lombok's {@code equals} forgets a superclass's properties, such as a query's page, on which a result depends. */
    private static boolean isInheritedProperty(Field field, Method equals) {
        Class<?> owner = field.getDeclaringClass();
        String name = StringUtils.capitalize(field.getName());
        return owner != equals.getDeclaringClass()
                && owner.isAssignableFrom(equals.getDeclaringClass())
                && (ClassUtils.hasMethod(owner, "get" + name) || ClassUtils.hasMethod(owner, "is" + name));
    }

    private static boolean equalsCopy(Object key, List<Field> fields, @Nullable Object[] values) {
        try {
            Object copy = copy(key.getClass(), fields, values);
            return key.equals(copy) && copy.equals(key);
        } catch (ReflectiveOperationException | RuntimeException needsTheField) {
            return false;
        }
    }

    private static Object copy(Class<?> type, List<Field> fields, @Nullable Object[] values)
            throws ReflectiveOperationException {
        if (type.isRecord()) {
            Constructor<?> canonical = ReflectionUtils.accessibleConstructor(
                    type, fields.stream().map(Field::getType).toArray(Class<?>[]::new));
            return canonical.newInstance(values);
        }
        Object copy = INSTANCES.newInstance(type);
        for (int i = 0; i < values.length; i++) {
            fields.get(i).set(copy, values[i]);
        }
        return copy;
    }
}
