package io.github.cacheclient.internal.codec;

import io.github.cacheclient.internal.codec.Layout.Slot;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.util.LinkedCaseInsensitiveMap;

/**
 * Compares a value with what it decoded to, field by field, since a class's own {@code equals} may be missing or look
 * only at an id. A container must keep its content and order, but not its class.
 */
public final class RoundTripCheck {
    private RoundTripCheck() {}

    public static void requireSame(@Nullable Object given, @Nullable Object back) {
        if (given == null || back == null) {
            require(given == back);
            return;
        }
        Object value = LazyState.loaded(given);
        Kind kind = Kind.of(value.getClass());
        boolean container = kind == Kind.COLLECTION || kind == Kind.MAP;
        if (container ? !sameSort(value, back) : value.getClass() != back.getClass()) {
            throw new UnstorableValue("holds a " + value.getClass().getName() + " that would come back as a "
                    + back.getClass().getName() + ". Declare its exact type, or name subtypes with @JsonTypeInfo");
        }
        if (container && hasOwnOrder(value, back)) {
            throw new UnstorableValue(
                    "is kept in order by a comparator, which cannot be stored. Use a List, LinkedHashSet or"
                            + " LinkedHashMap");
        }
        if ((value instanceof LinkedCaseInsensitiveMap || value instanceof IdentityHashMap)
                && value.getClass() != back.getClass()) {
            throw new UnstorableValue("holds a " + value.getClass().getName()
                    + ", which finds its keys in a way that would be lost. Copy it into a LinkedHashMap");
        }
        switch (kind) {
            case LEAF -> require(isAtomic(value) ? value.toString().equals(back.toString()) : value.equals(back));
            case OPTIONAL -> requireSame(((Optional<?>) value).orElse(null), ((Optional<?>) back).orElse(null));
            case ARRAY -> arrays(value, back);
            case COLLECTION -> elements((Collection<?>) value, (Collection<?>) back);
            case MAP -> maps((Map<?, ?>) value, (Map<?, ?>) back);
            case BEAN -> fields(value, back);
        }
        // A container that was declared as the application's own class may have fields beside its content.
        if (container && !Kind.isJdk(back.getClass())) {
            require(value.getClass() == back.getClass());
            fields(value, back);
        }
    }

    private static boolean sameSort(Object value, Object back) {
        return Kind.of(value.getClass()) == Kind.of(back.getClass())
                && (value instanceof Set) == (back instanceof Set)
                && (!(value instanceof List) || back instanceof List);
    }

    private static boolean hasOwnOrder(Object value, Object back) {
        Comparator<?> order = comparatorOf(value);
        if (order == null) {
            return value instanceof PriorityQueue || value instanceof PriorityBlockingQueue;
        }
        // A linked set or map keeps a reversed order, and finds the same keys.
        boolean linked = back instanceof LinkedHashSet || back instanceof LinkedHashMap;
        return !order.equals(linked ? Comparator.reverseOrder() : comparatorOf(back));
    }

    private static @Nullable Comparator<?> comparatorOf(Object container) {
        if (container instanceof SortedSet<?> set) {
            return set.comparator();
        }
        return container instanceof SortedMap<?, ?> map ? map.comparator() : null;
    }

    private static boolean isAtomic(Object value) {
        return value instanceof AtomicLong || value instanceof AtomicInteger || value instanceof AtomicBoolean;
    }

    private static void arrays(Object value, Object back) {
        if (value instanceof Object[] array) {
            elements(Arrays.asList(array), Arrays.asList((Object[]) back));
        } else {
            require(Objects.deepEquals(value, back));
        }
    }

    private static void maps(Map<?, ?> map, Map<?, ?> back) {
        if (back instanceof LinkedHashMap || back instanceof SortedMap) {
            elements(map.keySet(), back.keySet());
            elements(map.values(), back.values());
        } else {
            require(map.keySet().equals(back.keySet()));
            map.forEach((key, value) -> requireSame(value, back.get(key)));
        }
    }

    private static void elements(Collection<?> values, Collection<?> back) {
        require(values.size() == back.size());
        Iterator<?> others = back.iterator();
        for (Object value : values) {
            requireSame(value, others.next());
        }
    }

    private static void fields(Object bean, Object back) {
        for (Slot slot : Layout.of(bean.getClass()).stored()) {
            try {
                requireSame(slot.get(bean), slot.get(back));
            } catch (UnstorableValue refusal) {
                throw refusal.in(slot.name());
            }
        }
    }

    private static void require(boolean same) {
        if (!same) {
            throw new UnstorableValue("would come back changed");
        }
    }
}
