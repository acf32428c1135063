package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Layout.Slot;
import io.github.cacheclient.internal.codec.Scalars;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The form of a value that is too deep for Fory, which recurses, or whose cycle passes through a record, which cannot
 * be built before its parts. The objects are written empty, and what each one holds follows it in one long array:
 * {@code root, holder, parts, holder, parts, …}. A reader puts the parts back.
 */
final class FlatGraph {

    private static final ClassValue<List<Slot>> FIELDS_BY_NAME = new ClassValue<>() {
        @Override
        protected List<Slot> computeValue(Class<?> type) {
            if (!canBeEmptied(type)) {
                throw new UnstorableValue("gives parts to an object that takes none");
            }
            return Layout.of(type).nested().stream()
                    .sorted(Comparator.comparing(Slot::name))
                    .toList();
        }
    };

    private static final ClassValue<Boolean> EMPTIABLE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return Kind.of(type) == Kind.BEAN
                    && !type.isRecord()
                    && !Layout.of(type).serializesItself()
                    && !ClassTraits.isWrapped(type);
        }
    };

    private FlatGraph() {}

    /** Whether a bean can be built first and given its fields later. */
    static boolean canBeEmptied(Class<?> type) {
        return EMPTIABLE.get(type);
    }

    /** Empties the holders, which are beans and plain containers that belong to the codec. */
    static Object[] split(Object root, List<Object> holders) {
        List<Object> flat = new ArrayList<>(List.of(root));
        for (Object holder : holders) {
            flat.add(holder);
            flat.add(takeParts(holder).toArray());
        }
        return flat.toArray();
    }

    private static List<@Nullable Object> takeParts(Object holder) {
        List<@Nullable Object> parts = new ArrayList<>();
        if (holder instanceof Map<?, ?> map) {
            map.forEach((key, value) -> Collections.addAll(parts, key, value));
            map.clear();
        } else if (holder instanceof Collection<?> values) {
            parts.addAll(values);
            values.clear();
        } else {
            for (Slot slot : FIELDS_BY_NAME.get(holder.getClass())) {
                Object part = slot.get(holder);
                // Single values stay, since the bean's hash code may need them.
                boolean stays = part == null || (Kind.of(part.getClass()) == Kind.LEAF && !Scalars.isEntry(part));
                parts.add(stays ? null : part);
                slot.set(holder, stays ? part : null);
            }
        }
        return parts;
    }

    /** Returns the root. Forged bytes must not get to change a constant, which the whole application shares. */
    static Object join(Object[] flat, List<Object> constants, KeysInCycles keys) {
        Set<Object> closed = Collections.newSetFromMap(new IdentityHashMap<>());
        closed.addAll(constants);
        for (int i = 1; i < flat.length; i += 2) {
            Object holder = flat[i];
            Object[] parts = (Object[]) flat[i + 1];
            if (!closed.add(holder)) {
                throw new UnstorableValue("gives parts to a constant, or twice to one object");
            } else if (holder instanceof Collection || holder instanceof Map) {
                keys.fillAtEnd(holder, parts);
            } else {
                List<Slot> fields = FIELDS_BY_NAME.get(holder.getClass());
                for (int field = 0; field < parts.length; field++) {
                    if (parts[field] != null) {
                        fields.get(field).set(holder, parts[field]);
                    }
                }
            }
        }
        return flat[0];
    }
}
