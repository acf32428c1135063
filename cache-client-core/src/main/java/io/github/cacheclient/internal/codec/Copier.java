package io.github.cacheclient.internal.codec;

import io.github.cacheclient.internal.codec.Layout.Slot;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Plans, once, how to copy one decoded value. Immutable parts are shared, and beans, dates, arrays and the usual
 * containers are copied directly. A value with any other part is decoded again for each caller.
 *
 * <p>It also adds up the heap that the plan keeps, which is anything from one to twenty times the size of the JSON.
 */
public final class Copier {
    /** A part's places in its holder and in the plan. */
    private static final int PART_BYTES = 28;

    /** A bean's or a container's header and spare capacity, and the lambdas that copy it. */
    private static final int HOLDER_BYTES = 128;

    private static final int HASH_ENTRY_BYTES = 56;

    /** The objects that have been met, and whether each turned out to be shared. */
    private final IdentityHashMap<Object, Boolean> seen = new IdentityHashMap<>(4);

    private int depth;
    private long heapBytes;

    private Copier() {}

    /** A source of copies, and the heap that it keeps: zero if it decodes each copy. */
    public record Plan<V>(Supplier<V> source, long heapBytes) {}

    /** A source of one part of a copy. */
    private interface Part extends Supplier<@Nullable Object> {}

    private record Shared(@Nullable Object get) implements Part {}

    @SuppressWarnings({"unchecked", "NullAway"}) // The copy of a V is a V, and not null.
    public static <V> Plan<V> of(V value, List<Object> constants, Supplier<V> decoder) {
        try {
            Copier copier = new Copier();
            constants.forEach(constant -> copier.seen.put(constant, true));
            Supplier<V> source = (Supplier<V>) copier.plan(value);
            return new Plan<>(source, copier.heapBytes);
        } catch (UnstorableValue notSimple) {
            return new Plan<>(decoder, 0);
        }
    }

    private Part plan(@Nullable Object value) {
        if (value == null || value instanceof Class || Scalars.isImmutable(value.getClass())) {
            heapBytes += PART_BYTES + heapOf(value);
            return new Shared(value);
        }
        Boolean shared = seen.putIfAbsent(value, false);
        if (shared != null) {
            // Two references to one mutable object would become two objects, and a cycle would never end.
            require(shared);
            heapBytes += PART_BYTES;
            return new Shared(value);
        }
        heapBytes += PART_BYTES + HOLDER_BYTES;
        require(++depth <= GraphCheck.MAX_DEPTH);
        Part part = switch (Kind.of(value.getClass())) {
            case BEAN -> bean(value);
            case ARRAY -> array(value);
            case COLLECTION -> collection((Collection<?>) value);
            case MAP -> map((Map<?, ?>) value);
            case OPTIONAL -> optional((Optional<?>) value);
            case LEAF -> date(value);
        };
        depth--;
        seen.put(value, part instanceof Shared);
        return part;
    }

    private Part bean(Object bean) {

        Layout layout = Layout.of(bean.getClass()).complete();
        require(!layout.isInterned());
        List<Slot> slots = new ArrayList<>();
        List<Part> parts = new ArrayList<>();
        boolean allFinal = true;
        for (Slot slot : layout.all()) {
            int modifiers = slot.field().getModifiers();
            allFinal &= Modifier.isFinal(modifiers);
            Class<?> declared = slot.field().getType();
            Object value = declared.isPrimitive() ? null : slot.get(bean);
            if (Scalars.isAlwaysImmutable(declared)) {
                heapBytes += Long.BYTES + heapOf(value);
                continue;
            }
            // A transient field holds what a constructor put there, which may be a lock, a service or a parent.
            require(!Modifier.isTransient(modifiers) || value == null || Kind.of(value.getClass()) == Kind.LEAF);
            Part part = plan(value);
            if (!(part instanceof Shared)) {
                slots.add(slot);
                parts.add(part);
            }
        }
        if (allFinal && parts.isEmpty()) {
            return new Shared(bean);
        }
        if (bean.getClass().isRecord()) {
            return rebuilt(bean, layout, slots, parts);
        }
        Part shallow = shallowCopy(bean, layout.shallowCopy());
        return parts.isEmpty() ? shallow : deepened(shallow, slots.toArray(Slot[]::new), parts.toArray(Part[]::new));
    }

    private static Part shallowCopy(Object source, MethodHandle copy) {
        return () -> {
            try {
                return (Object) copy.invokeExact(source);
            } catch (Throwable e) {
                ReflectionUtils.rethrowRuntimeException(e);
                return null;
            }
        };
    }

    private static Part deepened(Part shallow, Slot[] slots, Part[] parts) {
        return () -> {
            Object copy = Objects.requireNonNull(shallow.get());
            for (int i = 0; i < slots.length; i++) {
                slots[i].set(copy, parts[i].get());
            }
            return copy;
        };
    }

    private Part rebuilt(Object value, Layout layout, List<Slot> slots, List<Part> parts) {
        Creator creator = Creator.of(value.getClass());
        Part[] components = layout.stored().stream()
                .map(slot -> slots.contains(slot) ? parts.get(slots.indexOf(slot)) : new Shared(slot.get(value)))
                .toArray(Part[]::new);
        heapBytes += (long) PART_BYTES * components.length;
        return () -> creator.create(fill(new Object[components.length], components));
    }

    private Part array(Object array) {
        Class<?> component = array.getClass().getComponentType();
        int length = Array.getLength(array);
        if (array instanceof Object[] elements) {
            Part[] parts = planAll(Arrays.asList(elements));
            return () -> fill((Object[]) Array.newInstance(component, length), parts);
        }
        heapBytes += component == byte.class ? length : (long) Long.BYTES * length;
        return () -> {
            Object copy = Array.newInstance(component, length);
            System.arraycopy(array, 0, copy, 0, length);
            return copy;
        };
    }

    private Part collection(Collection<?> values) {
        Part[] parts = planAll(values);
        boolean list = values.getClass() == ArrayList.class;
        heapBytes += list ? 0 : HASH_ENTRY_BYTES * (parts.length + 1L);
        if (allShared(parts) && isUnchangeable(values)) {
            return new Shared(values);
        }
        require(list || values.getClass() == LinkedHashSet.class);
        if (list && allShared(parts)) {
            return ((ArrayList<?>) values)::clone;
        }
        IntFunction<Collection<@Nullable Object>> empty = list ? ArrayList::new : size -> new LinkedHashSet<>(size * 2);
        return () -> {
            Collection<@Nullable Object> copy = empty.apply(parts.length);
            for (Part part : parts) {
                copy.add(part.get());
            }
            return copy;
        };
    }

    private Part map(Map<?, ?> map) {
        Part[] keys = planAll(map.keySet());
        Part[] values = planAll(map.values());
        heapBytes += HASH_ENTRY_BYTES * (keys.length + 1L);
        if (allShared(keys) && allShared(values) && isUnchangeable(map)) {
            return new Shared(map);
        }
        require(map.getClass() == LinkedHashMap.class || map.getClass() == HashMap.class);
        return () -> {
            Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>(keys.length * 4 / 3 + 1);
            for (int i = 0; i < keys.length; i++) {
                copy.put(keys[i].get(), values[i].get());
            }
            return copy;
        };
    }

    private Part optional(Optional<?> optional) {
        Part content = plan(optional.orElse(null));
        return content instanceof Shared ? new Shared(optional) : () -> Optional.ofNullable(content.get());
    }

    private static Part date(Object value) {
        require(value instanceof Date && Kind.isJdk(value.getClass()));
        return ((Date) value)::clone;
    }

    private static long heapOf(@Nullable Object scalar) {
        if (scalar == null || scalar instanceof Enum || scalar instanceof Boolean) {
            return 0;
        } else if (scalar instanceof String text) {
            return 48 + 2L * text.length();
        } else if (scalar instanceof URI uri) {
            return 384 + 4L * uri.toString().length();
        }
        return ClassUtils.isPrimitiveWrapper(scalar.getClass()) ? 24 : 96;
    }

    private Part[] planAll(Collection<?> values) {
        return values.stream().map(this::plan).toArray(Part[]::new);
    }

    private static @Nullable Object[] fill(@Nullable Object[] target, Part[] parts) {
        for (int i = 0; i < parts.length; i++) {
            target[i] = parts[i].get();
        }
        return target;
    }

    private static boolean allShared(Part[] parts) {
        return Arrays.stream(parts).allMatch(Shared.class::isInstance);
    }

    /** Recognises {@code List.of} and its kin. An unmodifiable view is not enough, as its source can change. */
    private static boolean isUnchangeable(Object container) {
        String name = container.getClass().getName();
        return name.startsWith("java.util.ImmutableCollections$") || name.startsWith("java.util.Collections$Empty");
    }

    private static void require(boolean simple) {
        if (!simple) {
            throw new UnstorableValue("cannot be copied directly");
        }
    }
}
