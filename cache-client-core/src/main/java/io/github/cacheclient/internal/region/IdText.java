package io.github.cacheclient.internal.region;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Calendar;
import java.util.Collection;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Spliterator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Turns an id into the text that stands in its key, which is normally its {@code toString()}.
 *
 * <p>Records, collections and maps do not quote their strings, so {@code List.of("a, b")} reads like
 * {@code List.of("a", "b")}, and {@code "null"} like null. An id with such a string therefore ends in its outline, which
 * gives its nesting and the length of each string.
 */
public final class IdText {
    private static final int MAX_DEPTH = 16;
    private static final Pattern PUNCTUATION = Pattern.compile(", |[\\[\\]{}]|^null\\z");

    private static final ClassValue<Method> TO_STRING = new ClassValue<>() {
        @Override
        protected Method computeValue(Class<?> type) {
            return ClassUtils.getMethod(type, "toString");
        }
    };

    private final StringBuilder outline = new StringBuilder();
    private boolean ambiguous;

    private IdText() {}

    /** Throws for an id whose text could differ between instances. */
    public static String of(@Nullable Object id) {
        if (id instanceof Long || id instanceof Integer) {
            return id.toString();
        }
        if (id instanceof CharSequence) {
            return Arguments.wellFormed("id", id.toString());
        }
        Object checked = Arguments.present("id", id);
        IdText parts = new IdText();
        parts.visit(checked, 0);
        String text = Arguments.present("id.toString()", checked.toString());
        return Arguments.wellFormed("id", parts.ambiguous ? text + "#" + parts.outline : text);
    }

    /** Looks inside what builds its text from its parts' text. */
    private void visit(@Nullable Object part, int depth) {
        if (part instanceof CharSequence text) {
            ambiguous |= PUNCTUATION.matcher(text).find();
            outline.append(text.length()).append('.');
            return;
        }
        if (part == null) {
            outline.append("n.");
            return;
        }
        if (depth > MAX_DEPTH) {
            throw new IllegalArgumentException("id is nested more than " + MAX_DEPTH + " deep: use a flat one");
        }
        Method toString = TO_STRING.get(part.getClass());
        String fix = fixFor(part, toString.getDeclaringClass());
        if (fix != null) {
            throw new IllegalArgumentException((depth == 0 ? "id is a " : "id contains a ")
                    + part.getClass().getTypeName() + ", which has no stable text form: " + fix);
        }
        outline.append('(');
        if (part instanceof Collection<?> items) {
            ambiguous |= items.size() == 1 && "".equals(items.iterator().next());
            items.forEach(item -> visit(item, depth + 1));
        } else if (part instanceof Map<?, ?> map) {
            map.forEach((key, value) -> {
                ambiguous |= key instanceof String name && name.contains("=");
                visit(key, depth + 1);
                visit(value, depth + 1);
            });
        } else if (part instanceof Optional<?> optional) {
            visit(optional.orElse(null), depth + 1);
        } else if (part instanceof Record && Modifier.isFinal(toString.getModifiers())) {
            // The compiler's toString() is final. One that the record declares may show its parts in any way.
            ReflectionUtils.doWithLocalFields(part.getClass(), (Field field) -> {
                if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    visit(field.get(part), depth + 1);
                }
            });
        }
        outline.append(')');
    }

    /** What to use instead, if equal parts could have different text on two instances, or different parts the same. */
    private static @Nullable String fixFor(Object part, Class<?> textFrom) {
        if (textFrom == Object.class) {
            return "use a string, a number or a record, or give it a toString()";
        }
        if (part instanceof Date || textFrom == Calendar.class) {
            return "use an Instant or a LocalDate, whose text is exact and the same in every time zone";
        }
        Object items = part instanceof Map<?, ?> map ? map.keySet() : part;
        boolean unordered = items instanceof Set<?> set
                && !(part instanceof EnumSet || part instanceof EnumMap)
                && !set.spliterator().hasCharacteristics(Spliterator.ORDERED);
        return unordered ? "use a sorted one, such as a TreeSet or a TreeMap, so that its order is fixed" : null;
    }
}
