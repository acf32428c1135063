package io.github.cacheclient.internal.codec.binary;

import io.github.cacheclient.internal.codec.Constants;
import io.github.cacheclient.internal.codec.Containers;
import io.github.cacheclient.internal.codec.Creator;
import io.github.cacheclient.internal.codec.Declared;
import io.github.cacheclient.internal.codec.GraphCheck;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Layout.Slot;
import io.github.cacheclient.internal.codec.LazyState;
import io.github.cacheclient.internal.codec.Protobuf;
import io.github.cacheclient.internal.codec.Scalars;
import io.github.cacheclient.internal.codec.SerialForm;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Proxy;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Prepares a value for Fory, so that it behaves as it would in JSON. It builds a copy in which entities replace their
 * proxies and the JDK's plain containers replace the others, refuses what cannot be cached, and lists the classes that
 * it meets. The caller's value is never changed.
 *
 * <p>An object that only its own class can build is left as it is, and so is everything inside it. Those parts are
 * visited with no declared type.
 */
final class PlainGraph {
    /** Beans below this depth wait their turn, which leaves the rest of the limit to what cannot wait. */
    private static final int POSTPONE_DEPTH = GraphCheck.MAX_DEPTH / 2;

    /** Says that a part refers back to a record, whose copy cannot exist before its parts do. */
    private static final class UnfinishedRecord extends RuntimeException {

        private static final long serialVersionUID = 1L;

        UnfinishedRecord() {
            super(null, null, false, false);
        }
    }

    private final IdentityHashMap<Object, @Nullable Object> copies = new IdentityHashMap<>();
    private final Set<Object> unfinishedRecords = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Class<?>> classes = new HashSet<>();
    private final SortedMap<String, Object> constantsMet = new TreeMap<>();
    private final Constants constants;

    /** The copies that a {@link FlatGraph} empties: every bean that allows it, and the containers that were postponed. */
    private final List<Object> holders = new ArrayList<>();

    /** Each of these gives a copy its parts. */
    private final Deque<Runnable> postponed = new ArrayDeque<>();

    private final Object root;
    private final boolean mustBeFlat;
    private int depth;

    private PlainGraph(Object value, Declared declared, Constants constants) {
        this.constants = constants;
        try {
            this.root = Objects.requireNonNull(visit(value, declared));
            this.mustBeFlat = !postponed.isEmpty();
            while (!postponed.isEmpty()) {
                postponed.remove().run();
            }
        } catch (UnfinishedRecord cycle) {
            throw new UnstorableValue(
                    "has a record in a cycle that no class or collection closes. Copy the data into a DTO");
        }
    }

    static PlainGraph of(Object value, Declared declared, Constants constants) {
        int searched = constants.fieldCount();
        PlainGraph graph = new PlainGraph(value, declared, constants);
        return constants.fieldCount() == searched ? graph : of(value, declared, constants);
    }

    Object root() {
        return root;
    }

    boolean mustBeFlat() {
        return mustBeFlat;
    }

    /** Takes the copy apart, after which {@link #root} is of no use. */
    Object[] flatten() {
        return FlatGraph.split(root, holders);
    }

    /** Returns the classes that the value holds. */
    Set<Class<?>> classes() {
        return classes;
    }

    /** Returns the constants that the value holds, by name. */
    SortedMap<String, Object> constants() {
        return constantsMet;
    }

    private @Nullable Object visit(@Nullable Object part, @Nullable Declared declared) {
        if (part instanceof Enum<?> constant) {
            classes.add(constant.getDeclaringClass());
        }
        if (part == null || Scalars.isImmutable(part.getClass())) {
            return part;
        }
        Object value = LazyState.loaded(part);
        String name = constants.nameOf(value);
        if (name != null) {
            constantsMet.put(name, value);
            if (!value.getClass().isHidden()) {
                classes.add(value.getClass());
            }
            return value;
        }
        Object copy = copies.get(value);
        if (copy == value && declared != null && unfinishedRecords.contains(value)) {
            throw new UnfinishedRecord();
        } else if (copy != null && (copy == value || declared == null || declared.admits(copy))) {
            return copy;
        }
        if (++depth > GraphCheck.MAX_DEPTH) {
            throw UnstorableValue.tooDeep();
        }
        copies.put(value, value);
        try {
            copy = switch (Kind.of(value.getClass())) {
                case BEAN -> bean(value, declared);
                case COLLECTION, MAP -> container(value, declared);
                case ARRAY -> array(value, declared);
                case OPTIONAL ->
                    Optional.ofNullable(
                            visit(((Optional<?>) value).orElse(null), argument(declared, Optional.class, 0)));
                case LEAF -> leaf(value, declared);
            };
        } catch (UnfinishedRecord cycle) {
            copies.remove(value);
            throw cycle;
        } finally {
            depth--;
        }
        // The JDK shares its empty containers, whose changeable copies must not be shared.
        copies.put(value, copy != value && isEmpty(value) ? null : copy);
        return copy;
    }

    private static boolean isEmpty(Object value) {
        return value instanceof Collection<?> values
                ? values.isEmpty()
                : value instanceof Map<?, ?> map && map.isEmpty();
    }

    /** Gives a copy its parts, and returns false if that has to wait for a record. */
    private boolean fillOrPostpone(Runnable fill) {
        try {
            fill.run();
            return true;
        } catch (UnfinishedRecord cycle) {
            postponed.add(fill);
            return false;
        }
    }

    private Object bean(Object bean, @Nullable Declared declared) {
        Class<?> type = bean.getClass();
        Layout layout = Layout.of(type);
        classes.add(type);
        if (layout.isProtobuf()) {
            classes.addAll(Protobuf.typesIn(type));
            return bean;
        } else if (layout.serializesItself() && !type.isHidden() && !Proxy.isProxyClass(type)) {
            return serialized(bean);
        } else if (layout.complete().nested().isEmpty() || declared == null) {
            fields(bean);
            return bean;
        }
        if (type.isRecord()) {
            return record(bean, declared);
        }
        // Every field is set before any is replaced, since a cycle may put the copy in a hash set at any time.
        Object copy = layout.allocator().newInstance();
        layout.stored().forEach(slot -> slot.set(copy, slot.get(bean)));
        copies.put(bean, copy);
        Runnable fill = () -> copiesOfFields(bean, declared).forEach((slot, value) -> slot.set(copy, value));
        if (!FlatGraph.canBeEmptied(type)) {
            fill.run();
            return copy;
        }
        holders.add(copy);
        if (depth > POSTPONE_DEPTH) {
            postponed.add(fill);
        } else {
            fillOrPostpone(fill);
        }
        return copy;
    }

    private Object record(Object record, Declared declared) {
        unfinishedRecords.add(record);
        try {
            IdentityHashMap<Slot, @Nullable Object> replaced = copiesOfFields(record, declared);
            return Creator.of(record.getClass())
                    .create(Layout.of(record.getClass()).stored().stream()
                            .map(slot -> replaced.containsKey(slot) ? replaced.get(slot) : slot.get(record))
                            .toArray());
        } finally {
            unfinishedRecords.remove(record);
        }
    }

    private IdentityHashMap<Slot, @Nullable Object> copiesOfFields(Object bean, Declared declared) {
        IdentityHashMap<Slot, @Nullable Object> replaced = new IdentityHashMap<>();
        for (Declared.Member member : declared.members(bean.getClass())) {
            replaced.put(member.slot(), field(bean, member.slot(), member.declared()));
        }
        return replaced;
    }

    private void fields(Object owner) {
        Layout.of(owner.getClass()).nested().forEach(slot -> field(owner, slot, null));
    }

    private @Nullable Object field(Object owner, Slot slot, @Nullable Declared declared) {
        try {
            return visit(slot.get(owner), declared);
        } catch (UnstorableValue refusal) {
            throw refusal.in(slot.name());
        }
    }

    private Object container(Object container, @Nullable Declared declared) {
        Object plain = Containers.emptyLike(container);
        boolean replace = declared != null
                && (!declared.admits(container) || (declared.admits(plain) && !Containers.isCustom(container)))
                && Containers.sameRules(container, plain);
        if (container instanceof BlockingQueue && !replace) {
            throw UnstorableValue.noStoredForm(container.getClass());
        }
        Object copy = replace ? plain : container;
        copies.put(container, copy);
        visit(Containers.comparatorOf(container), null);
        if (!replace) {
            content(container, null, null);
        } else if (!fillOrPostpone(() -> content(container, plain, declared))) {
            holders.add(plain);
        }
        classes.add(copy.getClass());
        if (!Kind.isJdk(copy.getClass())) {
            if (Layout.of(copy.getClass()).serializesItself()) {
                serialized(copy);
            } else {
                fields(copy);
            }
        }
        return copy;
    }

    /** Visits what a container holds, and then puts the copies in its replacement if it has one. */
    @SuppressWarnings("unchecked")
    private void content(Object container, @Nullable Object replacement, @Nullable Declared declared) {
        List<@Nullable Object> parts = new ArrayList<>();
        if (container instanceof Map<?, ?> map) {
            Declared keys = argument(declared, Map.class, 0);
            Declared values = argument(declared, Map.class, 1);
            map.forEach((key, value) -> Collections.addAll(parts, visit(key, keys), visit(value, values)));
            for (int i = 0; replacement != null && i < parts.size(); i += 2) {
                ((Map<@Nullable Object, @Nullable Object>) replacement).put(parts.get(i), parts.get(i + 1));
            }
        } else {
            Declared elements = declared == null ? null : declared.element();
            ((Collection<?>) container).forEach(element -> parts.add(visit(element, elements)));
            if (replacement != null) {
                ((Collection<@Nullable Object>) replacement).addAll(parts);
            }
        }
    }

    private Object array(Object array, @Nullable Declared declared) {
        classes.add(array.getClass());
        if (!(array instanceof Object[] elements)) {
            return array;
        }
        Declared place = declared == null ? null : declared.element();
        Object[] copy = declared == null ? elements : elements.clone();
        copies.put(array, copy);
        for (int i = 0; i < elements.length; i++) {
            Object element = visit(elements[i], place);
            if (copy != elements && array.getClass().getComponentType().isInstance(element)) {
                copy[i] = element;
            } else if (element != elements[i]) {
                // A looser type was declared than the array can hold, so the element stays as it is.
                copies.remove(elements[i]);
                visit(elements[i], null);
            }
        }
        return copy;
    }

    private Object leaf(Object value, @Nullable Declared declared) {
        if (Scalars.isEntry(value)
                && (declared == null || declared.raw().isAssignableFrom(AbstractMap.SimpleEntry.class))) {
            Map.Entry<?, ?> entry = (Map.Entry<?, ?>) value;
            classes.add(AbstractMap.SimpleEntry.class);
            return new AbstractMap.SimpleEntry<>(
                    visit(entry.getKey(), argument(declared, Map.Entry.class, 0)),
                    visit(entry.getValue(), argument(declared, Map.Entry.class, 1)));
        } else if (value instanceof SerializedLambda || value.getClass().isHidden()) {
            throw UnstorableValue.lambda();
        } else if (!ClassTraits.isSupported(value.getClass())) {
            throw UnstorableValue.noStoredForm(value.getClass());
        } else if (value instanceof Class<?> type) {
            classes.add(type);
            return value;
        }
        boolean plainDate = value instanceof Date && Kind.isJdk(value.getClass());
        classes.add(value.getClass());
        return value instanceof Serializable && !plainDate ? serialized(value) : value;
    }

    private Object serialized(Object value) {
        SerialForm form = SerialForm.of(value);
        if (!Kind.isJdk(form.written())) {
            classes.add(form.written());
        }
        form.parts().forEach(part -> visit(part, null));
        return value;
    }

    private static @Nullable Declared argument(@Nullable Declared declared, Class<?> generic, int index) {
        return declared == null ? null : declared.argument(generic, index);
    }
}
