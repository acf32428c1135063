package io.github.cacheclient.internal.codec;

import io.github.cacheclient.internal.codec.Layout.Slot;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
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
    private final Constants constants;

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
        this.constants = Constants.of(type);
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

    /** Returns the hash of a value that was decoded from JSON, and so has no cycles or lazy parts. */
    public static long of(@Nullable Object value) {
        if (value == null) {
            return 0;
        }
        Class<?> type = value.getClass();
        return switch (Kind.of(type)) {
            case LEAF -> ofClass(value instanceof Enum<?> constant ? constant.getDeclaringClass() : type);
            case BEAN -> SHAPES.get(type).ofFields(value, true);
            case OPTIONAL -> mix(ofClass(type), of(((Optional<?>) value).orElse(null)));
            case ARRAY -> mix(ofClass(type), value instanceof Object[] array ? ofAll(Arrays.asList(array)) : 0);
            case COLLECTION -> mix(ofContainer(value, value instanceof Set ? SET : LIST), ofAll((Collection<?>) value));
            case MAP -> {
                Map<?, ?> map = (Map<?, ?>) value;
                yield mix(mix(ofContainer(value, MAP), ofAll(map.keySet())), ofAll(map.values()));
            }
        };
    }

    private static long ofContainer(Object container, long sort) {
        return Kind.isJdk(container.getClass())
                ? sort
                : SHAPES.get(container.getClass()).ofFields(container, false);
    }

    private long ofFields(Object value, boolean mayBeConstant) {
        long shape = hash;
        if (!mayBeConstant || constants.nameOf(value) == null) {
            for (Slot slot : nested) {
                shape = mix(shape, of(slot.get(value)));
            }
        }
        return shape;
    }

    private static long ofAll(Collection<?> values) {
        long sum = 0;
        for (Object value : values) {
            sum += mix(0, of(value));
        }
        return sum;
    }

    public static long hash(String text) {
        return text.chars().asLongStream().reduce(text.length(), Shape::mix);
    }

    /** Combines two hashes, in order, with the finalizer of SplitMix64. */
    public static long mix(long first, long second) {
        long bits = (first + 1) * 0x9E3779B97F4A7C15L + second;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
