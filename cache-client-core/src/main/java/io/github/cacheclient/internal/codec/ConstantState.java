package io.github.cacheclient.internal.codec;

import io.github.cacheclient.internal.codec.GraphHash.Hashed;
import io.github.cacheclient.internal.codec.GraphHash.Parts;
import io.github.cacheclient.internal.codec.Layout.Slot;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.text.Format;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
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

    private static final Hashed NOTHING = new Hashed(0);

    /** Loggers, meters, caches and a Kotlin {@code by lazy} property change as they are used, and no loader fills them. */
    private static final Pattern TOOL_NAMES = Pattern.compile(String.join(
            "|",
            "org\\.slf4j\\.|ch\\.qos\\.|org\\.apache\\.(commons\\.)?logging\\.",
            "io\\.micrometer\\.|io\\.prometheus\\.|com\\.codahale\\.metrics\\.",
            "com\\.github\\.benmanes\\.caffeine\\.|com\\.google\\.common\\.cache\\.",
            "org\\.springframework\\.util\\.ConcurrentLruCache$",
            "(com\\.fasterxml|tools)\\.jackson\\..*(Mapper|ObjectReader|ObjectWriter)$|com\\.google\\.gson\\.Gson$",
            "kotlin\\.\\w*Lazy\\w*$"));

    private static final ClassValue<Boolean> TOOLS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return TOOL_NAMES.matcher(type.getName()).lookingAt()
                    || Stream.of(Random.class, Format.class, LongAdder.class, DoubleAdder.class)
                            .anyMatch(tool -> tool.isAssignableFrom(type));
        }
    };

    /** The fields that hold a class's state, unless its serial form does. Kotlin keeps an object's in static fields. */
    private static final ClassValue<Optional<List<Field>>> FIELDS = new ClassValue<>() {
        @Override
        protected Optional<List<Field>> computeValue(Class<?> type) {
            if (type.isHidden() || type.isArray()) {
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

    private ConstantState() {}

    /** The order of the constants does not count. One that is being changed gets a hash that matches no other. */
    public static long of(Collection<Object> constants) {
        try {
            return GraphHash.of(new Parts(constants, false), ConstantState::describe);
        } catch (ConcurrentModificationException changing) {
            return ThreadLocalRandom.current().nextLong();
        }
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

    private static Object describe(@Nullable Object part) {
        if (part == null || TOOLS.get(part.getClass())) {
            return NOTHING;
        } else if (part instanceof SerialForm form) {
            return partsOf(form);
        } else if (part instanceof Date date) {
            return new Hashed(Shape.hash(Scalars.text(date)));
        } else if (part instanceof Class || Scalars.isImmutable(part.getClass())) {
            return new Hashed(Shape.hash(part instanceof Enum<?> constant ? constant.name() : part.toString()));
        }
        Optional<List<Field>> fields = FIELDS.get(part.getClass());
        return fields.isEmpty() ? partsOf(SerialForm.of(part)) : partsOf(part, fields.get());
    }

    private static Parts partsOf(Object value, List<Field> fields) {
        Parts content = contentOf(value);
        // A container's fields are mostly its content again, as a hash table whose layout differs between JVMs.
        if (content != null && (value instanceof Collection || value instanceof Map) && !Containers.isCustom(value)) {
            return content;
        }
        List<@Nullable Object> parts = new ArrayList<>();
        if (content != null) {
            parts.add(content);
        }
        // The name of a lambda's class differs between JVMs.
        parts.add(
                value.getClass().isHidden()
                        ? NOTHING
                        : new Hashed(value.getClass().getName().hashCode()));
        fields.forEach(field -> parts.add(ReflectionUtils.getField(field, value)));
        return new Parts(parts, true);
    }

    /** Returns null for an object that has only its fields. */
    private static @Nullable Parts contentOf(Object value) {
        List<Object> parts = JdkValues.partsOf(value);
        if (parts != null) {
            return new Parts(parts, true);
        } else if (value instanceof Collection<?> values) {
            return new Parts(
                    (Collection<?>) LazyState.loaded(values), !(value instanceof Set) || Containers.isOrdered(value));
        } else if (value instanceof Map<?, ?> map) {
            return new Parts(
                    ((Map<?, ?>) LazyState.loaded(map))
                            .entrySet().stream()
                                    .map(entry -> new Parts(Arrays.asList(entry.getKey(), entry.getValue()), true))
                                    .toList(),
                    Containers.isOrdered(value));
        } else if (value instanceof Optional<?> optional) {
            return new Parts(optional.stream().toList(), true);
        }
        return value.getClass().isArray() ? new Parts(CollectionUtils.arrayToList(value), true) : null;
    }

    private static Parts partsOf(SerialForm form) {
        return new Parts(
                List.of(
                        new Hashed(form.primitives().hashCode()),
                        new Parts(form.scalars(), false),
                        new Parts(form.parts(), true)),
                true);
    }
}
