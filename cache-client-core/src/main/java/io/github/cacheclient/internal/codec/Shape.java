package io.github.cacheclient.internal.codec;

import io.github.cacheclient.internal.codec.Layout.Slot;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hashes what a value is made of, and not its data: the names of its classes, and the names and types of their fields.
 * The order of fields and elements does not count, nor do methods or the JDK. The hashes are stored in Redis, so the
 * arithmetic here is part of the stored format.
 */
public final class Shape {
    private static final long LIST = 1;
    private static final long SET = 2;
    private static final long MAP = 3;

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            return new Shape(type);
        }
    };

    private final long hash;
    private final Slot[] nested;
    private final Constants own;

    private Shape(Class<?> type) {
        Layout layout = Layout.of(type);
        Stream<String> members = type.isEnum()
                ? Stream.of(type.getDeclaredFields())
                        .filter(Field::isEnumConstant)
                        .map(Field::getName)
                : (layout.serializesItself() ? layout.all() : layout.stored())
                        .stream()
                                .filter(slot -> !slot.field().isSynthetic()
                                        && !slot.name().startsWith("$$"))
                                .map(Shape::describe);
        this.hash = hash(members.sorted().collect(Collectors.joining(";", type.getName() + "{", "}")));
        this.nested = layout.nested().stream()
                .sorted(Comparator.comparing(Slot::name))
                .toArray(Slot[]::new);
        this.own = Constants.of(type);
    }

    private static String describe(Slot slot) {
        Class<?> type = slot.field().getType();
        return slot.name() + ":"
                + (type.isEnum() ? ofClass(type) : slot.field().getGenericType().getTypeName());
    }

    /** Returns the hash of one class's name and fields, or an enum's name and constants. */
    public static long ofClass(Class<?> type) {
        return Kind.isJdk(type) || type.isArray() ? type.getName().hashCode() : SHAPES.get(type).hash;
    }

    /** Returns the hash of a value that was decoded from JSON, and so has no cycles or lazy parts. Lists its constants. */
    public static long of(@Nullable Object value, List<Object> constants) {
        if (value == null) {
            return 0;
        }
        Class<?> type = value.getClass();
        return switch (Kind.of(type)) {
            case LEAF -> ofClass(value instanceof Enum<?> constant ? constant.getDeclaringClass() : type);
            case BEAN -> SHAPES.get(type).ofBean(value, constants);
            case OPTIONAL -> mix(ofClass(type), of(((Optional<?>) value).orElse(null), constants));
            case ARRAY ->
                mix(ofClass(type), value instanceof Object[] array ? ofAll(Arrays.asList(array), constants) : 0);
            case COLLECTION ->
                mix(
                        ofContainer(value, value instanceof Set ? SET : LIST, constants),
                        ofAll((Collection<?>) value, constants));
            case MAP -> {
                Map<?, ?> map = (Map<?, ?>) value;
                yield mix(
                        mix(ofContainer(value, MAP, constants), ofAll(map.keySet(), constants)),
                        ofAll(map.values(), constants));
            }
        };
    }

    private static long ofContainer(Object container, long sort, List<Object> constants) {
        return Kind.isJdk(container.getClass())
                ? sort
                : SHAPES.get(container.getClass()).ofFields(container, constants);
    }

    private long ofBean(Object bean, List<Object> constants) {
        if (own.nameOf(bean) == null) {
            return ofFields(bean, constants);
        }
        if (constants.stream().noneMatch(listed -> listed == bean)) {
            constants.add(bean);
        }
        return hash;
    }

    private long ofFields(Object value, List<Object> constants) {
        long shape = hash;
        for (Slot slot : nested) {
            shape = mix(shape, of(slot.get(value), constants));
        }
        return shape;
    }

    private static long ofAll(Collection<?> values, List<Object> constants) {
        long sum = 0;
        for (Object value : values) {
            sum += mix(0, of(value, constants));
        }
        return sum;
    }

    /** Adds to a value's shape what its constants hold now. */
    public static long withState(long shape, List<Object> constants) {
        return constants.isEmpty() ? shape : mix(shape, ConstantState.of(constants));
    }

    public static long hash(String text) {
        long hash = text.length();
        for (int i = 0; i < text.length(); i++) {
            hash = mix(hash, text.charAt(i));
        }
        return hash;
    }

    /** Combines two hashes, in order, with the finalizer of SplitMix64. */
    public static long mix(long first, long second) {
        long bits = (first + 1) * 0x9E3779B97F4A7C15L + second;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
