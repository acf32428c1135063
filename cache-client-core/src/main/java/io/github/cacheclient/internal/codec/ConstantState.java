package io.github.cacheclient.internal.codec;

import io.github.cacheclient.internal.codec.Layout.Slot;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.CollectionUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Hashes what constants hold, in a way that is the same on every JVM. An entry that names a constant is a hit only while
 * the reader's constant holds what the writer's did, which matters when a loader fills a singleton. The hash is stored
 * in Redis.
 */
public final class ConstantState {

    /** Loggers lead to the whole logging system, and a Kotlin {@code by lazy} property is not filled by a loader. */
    private static final Pattern NOT_STATE =
            Pattern.compile("(org\\.slf4j|ch\\.qos|org\\.apache\\.(commons\\.)?logging)\\..*|kotlin\\.\\w*Lazy\\w*");

    /** The fields that hold a class's state, unless its serial form does. Kotlin keeps an object's in static fields. */
    private static final ClassValue<Optional<List<Field>>> FIELDS = new ClassValue<>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
            if (type.isHidden()
                    || type.isArray()
                    || NOT_STATE.matcher(type.getName()).matches()) {
                return Optional.of(List.of());
            } else if (Kind.isJdk(type) || (Kind.of(type) == Kind.LEAF && !Enum.class.isAssignableFrom(type))) {
                boolean serial = Serializable.class.isAssignableFrom(type) && Kind.of(type) == Kind.LEAF;
                return serial ? Optional.empty() : Optional.of(List.of());
            }
            Layout layout = Layout.of(type);
            if (layout.serializesItself() && !layout.isComplete() && Kind.of(type) == Kind.BEAN) {
                return Optional.empty();
            }
            return Optional.of(Stream.concat(layout.stored().stream().map(Slot::field), kotlinProperties(type))
                    .sorted(Comparator.comparing(Field::getName))
                    .toList());
        }
    };

    /** Each object's distance from the constant, for those that are being hashed. */
    private final IdentityHashMap<Object, Integer> ancestors = new IdentityHashMap<>(4);

    private int partsLeft = HeapLimit.MAX_VALUES;

    private ConstantState() {}

    /** The order of the constants does not count. */
    public static long of(Collection<Object> constants) {
        return new ConstantState().ofAll(constants, false);
    }

    private static Stream<Field> kotlinProperties(Class<?> type) {
        Class<?> owner = type.getSimpleName().equals("Companion") ? type.getEnclosingClass() : type;
        boolean singleton = owner != null
                && Stream.of(owner.getDeclaredFields())
                        .anyMatch(field ->
                                field.getType() == type && field.getName().matches("INSTANCE|Companion"))
                && Stream.of(type.getAnnotations())
                        .anyMatch(annotation ->
                                annotation.annotationType().getName().equals("kotlin.Metadata"));
        return owner != null && singleton
                ? Stream.of(owner.getDeclaredFields())
                        .filter(field -> Modifier.isStatic(field.getModifiers())
                                && !Modifier.isTransient(field.getModifiers())
                                && !field.getName().startsWith("$")
                                && field.trySetAccessible())
                : Stream.empty();
    }

    private long ofPart(@Nullable Object part) {
        if (--partsLeft < 0) {
            throw UnstorableValue.tooLarge();
        } else if (part == null) {
            return 0;
        } else if (part instanceof SerialForm form) {
            return ofForm(form);
        } else if (part instanceof Date date) {
            return Shape.hash(Scalars.text(date));
        } else if (part instanceof Class || Scalars.isImmutable(part.getClass())) {
            return Shape.hash(part instanceof Enum<?> constant ? constant.name() : part.toString());
        }
        Integer ancestor = ancestors.putIfAbsent(part, ancestors.size());
        if (ancestor != null) {
            return ancestor;
        } else if (ancestors.size() > GraphCheck.MAX_DEPTH) {
            throw UnstorableValue.tooDeep();
        }
        Optional<List<Field>> fields = FIELDS.get(part.getClass());
        long hash = fields.isEmpty() ? ofForm(SerialForm.of(part)) : ofObject(part, fields.get());
        ancestors.remove(part);
        return hash;
    }

    private long ofObject(Object value, List<Field> fields) {
        long hash = ofContent(value);
        // A container's fields are mostly its content again, as a hash table whose layout differs between JVMs.
        if (!(value instanceof Collection || value instanceof Map) || Containers.isCustom(value)) {
            // The name of a lambda's class differs between JVMs.
            hash = Shape.mix(
                    hash,
                    value.getClass().isHidden() ? 0 : value.getClass().getName().hashCode());
            for (Field field : fields) {
                hash = Shape.mix(hash, ofPart(ReflectionUtils.getField(field, value)));
            }
        }
        return hash;
    }

    private long ofContent(Object value) {
        List<Object> parts = JdkValues.partsOf(value);
        if (parts != null) {
            return ofAll(parts, true);
        } else if (value instanceof Collection<?> values) {
            return ofAll(
                    (Collection<?>) LazyState.loaded(values), !(value instanceof Set) || Containers.isOrdered(value));
        } else if (value instanceof Map<?, ?> map) {
            return ofAll(
                    ((Map<?, ?>) LazyState.loaded(map))
                            .entrySet().stream()
                                    .map(entry -> Arrays.asList(entry.getKey(), entry.getValue()))
                                    .toList(),
                    Containers.isOrdered(value));
        } else if (value instanceof Optional<?> optional) {
            return ofPart(optional.orElse(null));
        } else if (value instanceof Object[] array) {
            return ofAll(Arrays.asList(array), true);
        }
        return value.getClass().isArray() ? ofAll(CollectionUtils.arrayToList(value), true) : 0;
    }

    private long ofForm(SerialForm form) {
        return Shape.mix(
                Shape.mix(form.primitives().hashCode(), ofAll(form.scalars(), false)), ofAll(form.parts(), true));
    }

    private long ofAll(Collection<?> parts, boolean ordered) {
        long hash = 0;
        for (Object part : parts) {
            hash = ordered ? Shape.mix(hash, ofPart(part)) : hash + Shape.mix(0, ofPart(part));
        }
        return hash;
    }
}
