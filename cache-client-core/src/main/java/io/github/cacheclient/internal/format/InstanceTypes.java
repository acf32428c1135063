package io.github.cacheclient.internal.format;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Layout.Slot;
import io.github.cacheclient.internal.codec.LazyState;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Works out the type that a reader would declare for a value: {@code List<Shop>} for a list that holds shops. */
final class InstanceTypes {
    /** Stands in for the type argument whose values are being gathered. */
    private static final class Wanted {}

    private InstanceTypes() {}

    static Type of(Object value) {
        Class<?> type = value.getClass();
        try {
            type = classOf(LazyState.loaded(value));
            return type.getTypeParameters().length == 0
                    ? type
                    : common(List.of(GraphCheck.check(value))).getType();
        } catch (UnstorableValue notATree) {
            // Binary needs no type arguments, and if the value cannot be cached at all, writing it says why.
            return type;
        }
    }

    private static ResolvableType common(List<Object> values) {
        Class<?> type = commonClass(values);
        ResolvableType[] arguments = new ResolvableType[type.getTypeParameters().length];
        for (int i = 0; i < arguments.length; i++) {
            Class<?>[] probe = new Class<?>[arguments.length];
            Arrays.fill(probe, Object.class);
            probe[i] = Wanted.class;
            List<Object> found = new ArrayList<>();
            gather(ResolvableType.forClassWithGenerics(type, probe), values, found);
            arguments[i] = common(found);
        }
        return arguments.length == 0
                ? ResolvableType.forClass(type)
                : ResolvableType.forClassWithGenerics(type, arguments);
    }

    /** Finds what values of a type hold wherever that type says {@link Wanted}. */
    private static void gather(ResolvableType type, List<Object> values, List<Object> found) {
        Class<?> raw = type.toClass();
        if (raw == Wanted.class) {
            found.addAll(values);
        } else if (values.isEmpty() || !(type.hasGenerics() || type.isArray())) {
            return;
        }
        switch (Kind.of(raw)) {
            case COLLECTION -> gather(type.asCollection().getGeneric(0), parts(values, v -> (Collection<?>) v), found);
            case OPTIONAL ->
                gather(
                        type.getGeneric(0),
                        parts(values, v -> ((Optional<?>) v).stream().toList()),
                        found);
            case ARRAY ->
                gather(
                        type.getComponentType(),
                        parts(values, v -> v instanceof Object[] a ? Arrays.asList(a) : List.of()),
                        found);
            case MAP -> {
                gather(type.asMap().getGeneric(0), parts(values, v -> ((Map<?, ?>) v).keySet()), found);
                gather(type.asMap().getGeneric(1), parts(values, v -> ((Map<?, ?>) v).values()), found);
            }
            case BEAN -> {
                for (Slot slot : Layout.of(raw).nested()) {
                    List<Object> held = parts(values, v -> Collections.singleton(slot.get(v)));
                    gather(ResolvableType.forField(slot.field(), type), held, found);
                }
            }
            case LEAF -> {}
        }
    }

    private static List<Object> parts(List<Object> values, Function<Object, Collection<?>> content) {
        List<Object> parts = new ArrayList<>();
        for (Object value : values) {
            for (Object part : content.apply(value)) {
                if (part != null) {
                    parts.add(LazyState.loaded(part));
                }
            }
        }
        return parts;
    }

    private static Class<?> commonClass(List<Object> values) {
        Class<?> common = null;
        for (Object value : values) {
            if (common == null || !common.isInstance(value)) {
                common = common == null ? classOf(value) : supertype(common, value);
            }
        }
        return common == null ? Object.class : common;
    }

    private static Class<?> supertype(Class<?> type, Object value) {
        for (Class<?> parent = type; parent != null && !Kind.isJdk(parent); parent = parent.getSuperclass()) {
            if (parent.isInstance(value)) {
                return parent;
            }
        }
        return ClassUtils.getAllInterfacesForClassAsSet(type).stream()
                .filter(parent -> parent.isInstance(value) && parent.isAnnotationPresent(JsonTypeInfo.class))
                .findFirst()
                .orElse(Object.class);
    }

    private static Class<?> classOf(Object value) {
        return switch (Kind.of(value.getClass())) {
            case COLLECTION -> value instanceof Set ? Set.class : value instanceof List ? List.class : Collection.class;
            case MAP -> Map.class;
            default -> value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        };
    }
}
