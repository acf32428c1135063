package io.github.cacheclient.internal.codec.hutool;

import cn.hutool.json.JSON;
import cn.hutool.json.JSONUtil;
import io.github.cacheclient.internal.codec.Containers;
import io.github.cacheclient.internal.codec.Creator;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Layout.Slot;
import io.github.cacheclient.internal.codec.LazyState;
import io.github.cacheclient.internal.codec.UnstorableValue;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Compares a value with what Hutool made of it. Hutool may round a value and change the class of a date or a container,
 * as it does for a hand-written cache. It may not lose a field or return another class.
 */
final class HutoolCheck {
    private HutoolCheck() {}

    static void requireKept(@Nullable Object given, @Nullable Object back) {
        if (given == null
                || back == null
                || (given instanceof Date && Kind.isJdk(given.getClass()) && back instanceof Date)) {
            return;
        }
        Object value = LazyState.loaded(given);
        Kind kind = Kind.of(value.getClass());
        boolean container = kind == Kind.COLLECTION || kind == Kind.MAP;
        if (container ? !Containers.sameSort(value, back) : value.getClass() != back.getClass()) {
            throw UnstorableValue.otherClass(value, back);
        }
        if (container
                && !(value instanceof JSON)
                && Containers.isCustom(value)
                && !Layout.of(value.getClass()).stored().isEmpty()) {
            if (value.getClass() != back.getClass()) {
                throw UnstorableValue.customContainer(value);
            }
            fields(value, back);
        }
        switch (kind) {
            case BEAN -> fields(value, back);
            case MAP -> maps((Map<?, ?>) value, (Map<?, ?>) back);
            case COLLECTION -> elements((Collection<?>) value, (Collection<?>) back);
            case OPTIONAL -> requireKept(((Optional<?>) value).orElse(null), ((Optional<?>) back).orElse(null));
            default -> {
                if (value instanceof Object[] array) {
                    elements(Arrays.asList(array), Arrays.asList((Object[]) back));
                }
            }
        }
    }

    private static void maps(Map<?, ?> map, Map<?, ?> back) {
        // Hutool leaves out the entries whose value is null.
        List<?> keys = map.entrySet().stream()
                .filter(entry -> entry.getValue() != null)
                .map(Map.Entry::getKey)
                .toList();
        elements(keys, back.keySet());
        map.forEach((key, part) -> requireKept(part, key == null ? null : back.get(key)));
    }

    private static void elements(Collection<?> values, Collection<?> back) {
        List<?> given = values.stream().filter(Objects::nonNull).toList();
        if (back instanceof Set) {
            // Hutool's sets have no order, so each element is matched by equals, or else only its class is looked for.
            Map<Object, Object> equal = new HashMap<>();
            back.forEach(element -> equal.put(element, element));
            Set<Class<?>> classes =
                    back.stream().filter(Objects::nonNull).map(Object::getClass).collect(Collectors.toSet());
            for (Object element : given) {
                if (equal.containsKey(element)) {
                    requireKept(element, equal.get(element));
                } else if (!classes.contains(LazyState.loaded(element).getClass())) {
                    requireKept(
                            element,
                            back.stream().filter(Objects::nonNull).findFirst().orElse(null));
                }
            }
            return;
        }
        Iterator<?> others = back.stream()
                .filter(element -> element != null && !JSONUtil.isNull(element))
                .iterator();
        given.forEach(element -> requireKept(element, others.hasNext() ? others.next() : null));
    }

    /** Hutool skips without a word any field whose accessors it does not recognise. */
    private static void fields(Object bean, Object back) {

        for (Slot slot : Layout.of(bean.getClass()).stored()) {
            Object unset = Creator.zero(slot.field());
            try {
                if (Objects.equals(unset, slot.get(back)) && !Objects.equals(unset, slot.get(bean))) {
                    throw new UnstorableValue(
                            "would be lost by Hutool. Give it a getter and a setter, mark it transient, or cache a DTO");
                }
                requireKept(slot.get(bean), slot.get(back));
            } catch (UnstorableValue refusal) {
                throw refusal.in(slot.name());
            }
        }
    }
}
