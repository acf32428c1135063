package io.github.cacheclient.boot.springcache;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.SimpleKey;
import org.springframework.util.ClassUtils;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Turns a Spring cache key into an id, so that keys which differ never share one.
 *
 * <p>A plain key is its own id, as it is for {@code CacheClient.evict}. A key with parts is written {@code ~(1,"a")},
 * because {@code toString()} is not enough: {@code SimpleKey}'s and a record's run their parts together, and Lombok's
 * leaves out inherited fields.
 */
final class KeyText {
    private static final Pattern LIKE_COMPOSITE = Pattern.compile("~+\\(");
    private static final int MAX_DEPTH = 16;
    private static final boolean HAS_PROTOBUF =
            ClassUtils.isPresent("com.google.protobuf.MessageLite", KeyText.class.getClassLoader());

    /** A large object graph is refused before it has been walked. */
    private static final int MAX_PARTS = 100_000;

    /** The fields that tell an application's objects apart. Empty for the JDK's, whose text does. */
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            return fieldsOf(type);
        }
    };

    private final Object key;
    private int parts;

    private KeyText(Object key) {
        this.key = key;
    }

    static Object idOf(Object key) {
        if (key instanceof Long || key instanceof Integer) {
            return key;
        }
        if (key instanceof String || isPlain(key)) {
            String text = key.toString();
            return LongIds.shortened(
                    text.startsWith("~") && LIKE_COMPOSITE.matcher(text).lookingAt() ? "~" + text : key);
        }
        KeyText writer = new KeyText(key);
        return LongIds.shortened(
                key instanceof SimpleKey ? "~" + writer.write(key, 0) : "~(" + writer.write(key, 0) + ")");
    }

    /** Whether the key is a JDK value, an enum, or a typed id whose text shows its one such field. */
    private static boolean isPlain(Object key) {
        if (isJdkValue(key)) {
            return true;
        }
        if (isContainer(key)
                || key instanceof SimpleKey
                || FIELDS.get(key.getClass()).size() != 1) {
            return false;
        }
        Object only = ReflectionUtils.getField(FIELDS.get(key.getClass()).get(0), key);
        return only != null
                && isJdkValue(only)
                && overrides(key.getClass(), "toString")
                && key.toString().contains(only.toString());
    }

    private static boolean isJdkValue(Object value) {
        return value instanceof Enum<?>
                || (!isContainer(value) && FIELDS.get(value.getClass()).isEmpty());
    }

    /**
     * A {@code Date} is here because its text drops the milliseconds, a {@code Timestamp} because its text depends on the
     * time zone, a {@code Calendar} because its text has cached fields, and a buffer because its text has only positions.
     */
    private static boolean isContainer(Object value) {
        return value instanceof Collection<?>
                || value instanceof Map<?, ?>
                || value instanceof Map.Entry<?, ?>
                || value instanceof Optional<?>
                || value.getClass() == Date.class
                || value instanceof Timestamp
                || value instanceof Calendar
                || value instanceof ByteBuffer
                || isProtobuf(value)
                || value.getClass().isArray();
    }

    private static boolean isProtobuf(Object value) {
        return HAS_PROTOBUF && ProtobufKeys.handles(value);
    }

    private String write(@Nullable Object part, int depth) {
        if (depth > MAX_DEPTH || ++parts > MAX_PARTS) {
            throw refusal(key.getClass(), "it is cyclic or too large");
        }
        if (part == null || (ClassUtils.isPrimitiveWrapper(part.getClass()) && !(part instanceof Character))) {
            return String.valueOf(part);
        }
        if (isJdkValue(part)) {
            String text = part instanceof Enum<?> constant ? constant.name() : part.toString();
            return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        }
        if (part instanceof Date date) {
            return date.toInstant().toString();
        }
        if (part instanceof Calendar calendar) {
            return calendar.toInstant() + "[" + calendar.getTimeZone().getID() + "]";
        }
        if (isProtobuf(part)) {
            return ProtobufKeys.write(part);
        }
        if (part instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.remaining()];
            buffer.duplicate().get(bytes);
            return write(bytes, depth);
        }
        if (part instanceof Optional<?> optional) {
            return write(optional.stream().toList(), depth + 1);
        }
        if (part instanceof Map<?, ?> map) {
            return write(map.entrySet(), depth + 1);
        }
        if (part instanceof Map.Entry<?, ?> entry) {
            return write(entry.getKey(), depth + 1) + ":" + write(entry.getValue(), depth + 1);
        }
        if (part instanceof Set<?> set) {
            return "{" + join(set.toArray(), true, depth) + "}";
        }
        if (isContainer(part)) {
            Object[] items = part instanceof Collection<?> list ? list.toArray() : ObjectUtils.toObjectArray(part);
            return "[" + join(items, false, depth) + "]";
        }
        List<Field> fields = FIELDS.get(part.getClass());
        return part instanceof SimpleKey
                ? "(" + join(ObjectUtils.toObjectArray(ReflectionUtils.getField(fields.get(0), part)), false, depth)
                        + ")"
                : part.getClass().getName() + "(" + join(SignificantFields.of(part, fields), false, depth) + ")";
    }

    private String join(@Nullable Object[] items, boolean unordered, int depth) {
        List<String> texts = new ArrayList<>();
        for (Object item : items) {
            texts.add(write(item, depth + 1));
        }
        if (unordered) {
            texts.sort(null);
        }
        return String.join(",", texts);
    }

    private static List<Field> fieldsOf(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        if (!isJdk(type)) {
            ReflectionUtils.doWithFields(
                    type,
                    fields::add,
                    field -> !field.isSynthetic()
                            && (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0);
        }
        if (!overrides(type, "toString") && (fields.isEmpty() || !overrides(type, "equals", Object.class))) {
            throw refusal(type, "it has neither toString() nor equals() of its own");
        }
        if (!fields.stream().allMatch(Field::trySetAccessible)) {
            throw refusal(type, "its fields cannot be read");
        }
        // Reflection promises no order, and every instance must write the same key. A record's order reads better.
        if (!type.isRecord()) {
            fields.sort(Comparator.comparing(Field::getName));
        }
        return List.copyOf(fields);
    }

    private static boolean isJdk(Class<?> type) {
        return type.getClassLoader() == null || type.getClassLoader() == ClassLoader.getPlatformClassLoader();
    }

    private static boolean overrides(Class<?> type, String method, Class<?>... parameters) {
        return ClassUtils.getMethod(type, method, parameters).getDeclaringClass() != Object.class;
    }

    private static IllegalArgumentException refusal(Class<?> type, String reason) {
        return new IllegalArgumentException("A " + type.getName() + " cannot be part of a cache key, because " + reason
                + ": name the parts that matter, as in key = \"{#query.city, #page}\"");
    }
}
