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
import io.github.cacheclient.internal.codec.Scalars;
import io.github.cacheclient.internal.codec.SerialForm;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.io.Serializable;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Proxy;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private final IdentityHashMap<Object, @Nullable Object> copies = new IdentityHashMap<>();
    private final Set<Class<?>> classes = new HashSet<>();
    private final boolean keepsCustomContainers;
    private boolean metCustomContainer;
    private int depth;

    PlainGraph(boolean keepsCustomContainers) {
        this.keepsCustomContainers = keepsCustomContainers;
    }

    /** Whether a {@linkplain Containers#isCustom custom container} was met where a plain one could stand. */
    boolean metCustomContainer() {
        return metCustomContainer;
    }

    /** Returns the classes that the visited values hold. */
    Set<Class<?>> classes() {
        return classes;
    }

    @Nullable
    Object visit(@Nullable Object part, @Nullable Declared declared) {
        if (part instanceof Enum<?> constant) {
            classes.add(constant.getDeclaringClass());
        }
        if (part == null || Scalars.isImmutable(part.getClass())) {
            return part;
        }
        Object value = LazyState.loaded(part);
        Object copy = copies.get(value);
        if (copy != null && (copy == value || declared == null || declared.admits(copy))) {
            return copy;
        }
        if (++depth > GraphCheck.MAX_DEPTH) {
            throw UnstorableValue.tooDeep();
        }
        copies.put(value, value);
        copy = switch (Kind.of(value.getClass())) {
            case BEAN -> bean(value, declared);
            case COLLECTION, MAP -> container(value, declared);
            case ARRAY -> array(value, declared);
            case OPTIONAL ->
                Optional.ofNullable(visit(((Optional<?>) value).orElse(null), argument(declared, Optional.class, 0)));
            case LEAF -> leaf(value, declared);
        };
        // The JDK shares its empty containers, whose changeable copies must not be shared.
        boolean empty = copy instanceof Collection<?> values
                ? values.isEmpty()
                : copy instanceof Map<?, ?> map && map.isEmpty();
        copies.put(value, empty && copy != value ? null : copy);
        depth--;
        return copy;
    }

    private Object bean(Object bean, @Nullable Declared declared) {
        Class<?> type = bean.getClass();
        Layout layout = Layout.of(type);
        classes.add(type);
        if (layout.isProtobuf()) {
            classes.addAll(Protobuf.typesIn(type));
            return bean;
        } else if (!type.isHidden() && Constants.include(bean)) {
            return bean;
        } else if (layout.serializesItself() && !type.isHidden() && !Proxy.isProxyClass(type)) {
            return serialized(bean);
        } else if (layout.complete().nested().isEmpty() || declared == null) {
            fields(bean);
            return bean;
        }
        // Every field is set before any is replaced, since a cycle may put the copy in a hash set at any time.
        Object copy = type.isRecord() ? bean : layout.allocator().newInstance();
        IdentityHashMap<Slot, @Nullable Object> replaced = new IdentityHashMap<>();
        if (copy != bean) {
            layout.stored().forEach(slot -> slot.set(copy, slot.get(bean)));
            copies.put(bean, copy);
        }
        for (Declared.Member member : declared.members(type)) {
            replaced.put(member.slot(), field(bean, member.slot(), member.declared()));
        }
        if (copy == bean) {
            return Creator.of(type)
                    .create(layout.stored().stream()
                            .map(slot -> replaced.containsKey(slot) ? replaced.get(slot) : slot.get(bean))
                            .toArray());
        }
        replaced.forEach((slot, value) -> slot.set(copy, value));
        return copy;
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

    @SuppressWarnings("unchecked")
    private Object container(Object container, @Nullable Declared declared) {
        Object plain = Containers.emptyLike(container);
        boolean replace = declared != null
                && (declared.admits(plain) || !declared.admits(container))
                && Containers.sameRules(container, plain);
        if (replace && Containers.isCustom(container) && declared != null && declared.admits(container)) {
            metCustomContainer = true;
            replace = !keepsCustomContainers;
        }
        if (container instanceof BlockingQueue && !replace) {
            throw UnstorableValue.noStoredForm(container.getClass());
        }
        Declared place = replace ? declared : null;
        Object copy = replace ? plain : container;
        copies.put(container, copy);
        visit(Containers.comparatorOf(container), null);
        if (container instanceof Map<?, ?> map) {
            Declared keys = argument(place, Map.class, 0);
            Declared values = argument(place, Map.class, 1);
            Map<@Nullable Object, @Nullable Object> target =
                    replace ? (Map<@Nullable Object, @Nullable Object>) plain : new IdentityHashMap<>();
            map.forEach((key, value) -> target.put(visit(key, keys), visit(value, values)));
        } else {
            Declared elements = place == null ? null : place.element();
            List<@Nullable Object> content = new ArrayList<>();
            ((Collection<?>) container).forEach(element -> content.add(visit(element, elements)));
            if (replace) {
                ((Collection<@Nullable Object>) plain).addAll(content);
            }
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
        if (!Kind.isJdk(value.getClass())) {
            classes.add(value.getClass());
        }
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
