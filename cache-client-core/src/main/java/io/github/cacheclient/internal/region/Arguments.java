package io.github.cacheclient.internal.region;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.tag.Tag;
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
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Refuses bad arguments, by name. */
public final class Arguments {
    private static final int MAX_KEY_BYTES = 4_096;
    private static final int MAX_TAG_CHARS = 1_000;
    private static final int MAX_ID_DEPTH = 16;

    /** A longer TTL means "for ever" to its caller, and would overflow in Redis. */
    static final long LONGEST_MILLIS = TimeUnit.DAYS.toMillis(36_500);

    private static final ClassValue<Method> TO_STRING = new ClassValue<>() {
        @Override
        protected Method computeValue(Class<?> type) {
            return ClassUtils.getMethod(type, "toString");
        }
    };

    private Arguments() {}

    public static <T> T present(String name, @Nullable T value) {
        if (value == null) {
            throw new IllegalArgumentException(name + " is null");
        }
        return value;
    }

    public static String keyText(String name, @Nullable String text) {
        String checked = present(name, text);
        if (checked.isBlank()) {
            throw new IllegalArgumentException(name + " is empty: use one such as 'cache:shop:'");
        }
        return wellFormed(name, checked);
    }

    public static Key key(Keys keys, String text) {
        Key key = keys.of(text);
        if (key.length() > MAX_KEY_BYTES) {
            throw new IllegalArgumentException("The key " + key + " is " + key.length() + " bytes, over the limit of "
                    + MAX_KEY_BYTES + ": use a shorter id, or a hash of it");
        }
        return key;
    }

    public static Tag tag(Keys keys, String scope, @Nullable String text) {
        String checked = present("tag", text);
        if (checked.isBlank() || checked.length() > MAX_TAG_CHARS) {
            throw new IllegalArgumentException("tag has " + checked.length() + " characters: use from 1 to "
                    + MAX_TAG_CHARS + ", not all of them spaces");
        }
        return Tag.ofText(keys, scope, wellFormed("tag", checked));
    }

    public static String idText(@Nullable Object id) {
        if (id instanceof Long || id instanceof Integer) {
            return id.toString();
        }
        Object checked = present("id", id);
        requireStableText(checked, 0);
        return wellFormed("id", present("id.toString()", checked.toString()));
    }

    /** Looks inside what builds its text from its parts' text. */
    private static void requireStableText(@Nullable Object part, int depth) {
        if (part == null || part instanceof String) {
            return;
        }
        if (depth > MAX_ID_DEPTH) {
            throw new IllegalArgumentException("id is nested more than " + MAX_ID_DEPTH + " deep: use a flat one");
        }
        Method toString = TO_STRING.get(part.getClass());
        String fix = fixFor(part, toString.getDeclaringClass());
        if (fix != null) {
            throw new IllegalArgumentException((depth == 0 ? "id is a " : "id contains a ")
                    + part.getClass().getTypeName() + ", which has no stable text form: " + fix);
        }
        if (part instanceof Collection<?> items) {
            items.forEach(item -> requireStableText(item, depth + 1));
        } else if (part instanceof Map<?, ?> map) {
            map.keySet().forEach(key -> requireStableText(key, depth + 1));
            requireStableText(map.values(), depth);
        } else if (part instanceof Optional<?> optional) {
            requireStableText(optional.orElse(null), depth + 1);
        } else if (part instanceof Record && Modifier.isFinal(toString.getModifiers())) {
            // The compiler's toString() is final. One that the record declares may show its parts in any way.
            ReflectionUtils.doWithLocalFields(part.getClass(), (Field field) -> {
                if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
                    requireStableText(field.get(part), depth + 1);
                }
            });
        }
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

    /** Half a surrogate pair is serialized as '?', so two ids would share a key. */
    static String wellFormed(String name, String text) {
        for (int i = 0; i < text.length(); ) {
            int codePoint = text.codePointAt(i);
            if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
                throw new IllegalArgumentException(name + " has half a surrogate pair at index " + i
                        + ": it was probably cut in the middle of a character");
            }
            i += Character.charCount(codePoint);
        }
        return text;
    }

    public static long ttlMillis(long time, @Nullable TimeUnit unit) {
        long millis = present("unit", unit).toMillis(time);
        if (time <= 0) {
            throw new IllegalArgumentException("time is " + time + ": a TTL must be positive");
        }
        return Math.max(1, Math.min(millis, LONGEST_MILLIS));
    }
}
