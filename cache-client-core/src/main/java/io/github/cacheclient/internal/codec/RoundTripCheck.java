package io.github.cacheclient.internal.codec;

import io.github.cacheclient.internal.codec.Layout.Slot;
import java.io.Serializable;
import java.net.URL;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Compares a value with what it decoded to, field by field, since a class's own {@code equals} may be missing or look
 * only at an id. A container must keep its content and order, but not its class.
 */
public final class RoundTripCheck {
    /** What each object has been compared with. It is null for JSON, whose values are trees. */
    private final @Nullable IdentityHashMap<Object, Set<Object>> compared;

    private final Set<Object> constants = Collections.newSetFromMap(new IdentityHashMap<>(2));

    /** The comparisons that were put off, so that a long chain of references does not exhaust the stack. */
    private final Deque<Runnable> postponed = new ArrayDeque<>(0);

    private int depth;

    private RoundTripCheck(@Nullable IdentityHashMap<Object, Set<Object>> compared) {
        this.compared = compared;
    }

    /** Checks a value that was stored by its fields alone. The given constants must come back as themselves. */
    public static void requireSameTree(Object given, Object back, Collection<Object> constants) {
        new RoundTripCheck(null).run(given, back, constants);
    }

    /** Checks a value that may also have cycles, and parts that serialize themselves. */
    public static void requireSameGraph(Object given, Object back, Collection<Object> constants) {
        new RoundTripCheck(new IdentityHashMap<>()).run(given, back, constants);
    }

    private void run(Object given, Object back, Collection<Object> sameInstances) {
        constants.addAll(sameInstances);
        compare(given, back);
        while (!postponed.isEmpty()) {
            postponed.remove().run();
        }
    }

    private void compare(@Nullable Object given, @Nullable Object back) {
        if (given == null || back == null || given == back) {
            require(given == back);
            return;
        }
        if (Scalars.isImmutable(given.getClass()) && given.equals(back)) {
            return;
        }
        if (depth == GraphCheck.MAX_DEPTH) {
            postponed.add(() -> compare(given, back));
        } else if (!wasCompared(given, back)) {
            depth++;
            objects(LazyState.loaded(given), back);
            depth--;
        }
    }

    private void objects(Object value, Object back) {
        Kind kind = Kind.of(value.getClass());
        List<Object> parts = kind == Kind.LEAF ? JdkValues.partsOf(value) : null;
        if (!constants.isEmpty() && constants.contains(value)) {
            if (value != back) {
                throw UnstorableValue.secondInstanceOf(value);
            }
        } else if (parts != null) {
            elements(parts, Objects.requireNonNullElse(JdkValues.partsOf(back), List.of()));
        } else if (kind == Kind.COLLECTION || kind == Kind.MAP) {
            containers(value, back);
        } else if (compared != null
                && kind == Kind.BEAN
                && Layout.of(value.getClass()).serializesItself()) {
            wholes(value, back);
        } else if (Scalars.isEntry(value) && back instanceof Map.Entry<?, ?> other) {
            compare(((Map.Entry<?, ?>) value).getKey(), other.getKey());
            compare(((Map.Entry<?, ?>) value).getValue(), other.getValue());
        } else if (value.getClass() != back.getClass()) {
            throw UnstorableValue.otherClass(value, back);
        } else if (value instanceof Optional<?> optional) {
            compare(optional.orElse(null), ((Optional<?>) back).orElse(null));
        } else if (value instanceof Object[] array) {
            elements(Arrays.asList(array), Arrays.asList((Object[]) back));
        } else if (kind == Kind.BEAN) {
            fields(value, back);
        } else if (value.getClass() != Object.class) {
            wholes(value, back);
        }
    }

    private boolean wasCompared(Object value, Object back) {
        return compared != null
                && !compared.computeIfAbsent(value, key -> Collections.newSetFromMap(new IdentityHashMap<>(2)))
                        .add(back);
    }

    /** Compares objects whose fields we do not read. A URL's equals would look up its host. */
    private void wholes(Object value, Object back) {
        if (value instanceof Number
                || value instanceof AtomicBoolean
                || value instanceof CharSequence
                || value instanceof URL) {
            require(value.getClass() == back.getClass() && value.toString().equals(back.toString()));
        } else if (!Objects.deepEquals(value, back)) {
            require(compared != null
                    && value instanceof Serializable
                    && !value.getClass().isArray());
            SerialForm form = SerialForm.of(value);
            SerialForm other = SerialForm.of(back);
            require(form.primitives().equals(other.primitives())
                    && form.scalars().equals(other.scalars()));
            elements(form.parts(), other.parts());
        }
    }

    private void containers(Object value, Object back) {
        if (!Containers.sameSort(value, back)) {
            throw UnstorableValue.otherClass(value, back);
        }
        if (!Containers.sameRules(value, back)) {
            throw new UnstorableValue(
                    "holds a " + value.getClass().getName()
                            + ", which orders or finds its keys in a way that would be lost. Copy it into a List or a LinkedHashMap");
        }
        if (value.getClass() != back.getClass() && Containers.isCustom(value)) {
            throw UnstorableValue.customContainer(value);
        }
        if (value instanceof Map<?, ?> map) {
            maps(map, (Map<?, ?>) back);
        } else if (!(back instanceof Set<?> set) || Containers.isOrdered(set) || !value.equals(set)) {
            elements((Collection<?>) value, (Collection<?>) back);
        }
        // A cycle can put an element in a set before the fields of its hash code are read.
        if (compared != null && (back instanceof HashSet || back instanceof HashMap)) {
            require(Containers.findsItsKeys(back) || !Containers.findsItsKeys(value));
        }
        // A container of the application's own class may have fields beside its content.
        if (!Kind.isJdk(back.getClass())
                && !(compared != null && Layout.of(back.getClass()).serializesItself())) {
            require(value.getClass() == back.getClass());
            fields(value, back);
        }
    }

    private void maps(Map<?, ?> map, Map<?, ?> back) {
        if (Containers.isOrdered(back) || !map.keySet().equals(back.keySet())) {
            elements(map.keySet(), back.keySet());
            elements(map.values(), back.values());
        } else {
            map.forEach((key, value) -> compare(value, back.get(key)));
        }
    }

    private void elements(Collection<?> values, Collection<?> back) {
        require(values.size() == back.size());
        Iterator<?> others = back.iterator();
        for (Object value : values) {
            compare(value, others.next());
        }
    }

    private void fields(Object bean, Object back) {
        for (Slot slot : Layout.of(bean.getClass()).stored()) {
            try {
                compare(slot.get(bean), slot.get(back));
            } catch (UnstorableValue refusal) {
                throw refusal.in(slot.name());
            }
        }
    }

    private static void require(boolean same) {
        if (!same) {
            throw new UnstorableValue("would come back changed. Cache a plain class or record with the same data");
        }
    }
}
