package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.SerializationConfig;
import io.github.cacheclient.internal.codec.Creator;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Layout.Slot;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.springframework.util.ClassUtils;

/**
 * Recognises the ordinary values that JSON is certain to give back, which spares their writes from being decoded and
 * compared. They are made of exactly their declared types: common single values, the JDK's containers, and beans.
 * A value that is not recognised may still be fine.
 */
final class PlainValues {

    /** Null is plain, and is never put to a test. */
    private static final Predicate<Object> NEVER = Objects::isNull;

    /** Jackson limits the length of the numbers and the names that it reads. */
    private static final int MAX_LENGTH = 400;

    /** This stops the planning at a generic class whose fields mention ever larger types. */
    private static final int MAX_BEANS = 500;

    /** Every value of these classes is read back from its text. Older versions of Jackson misread some floats. */
    private static final Set<Class<?>> EXACT = Set.of(
            Boolean.class,
            Byte.class,
            Short.class,
            Character.class,
            Integer.class,
            Long.class,
            Double.class,
            String.class,
            UUID.class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetDateTime.class,
            Instant.class,
            Date.class,
            byte[].class);

    private record FieldTest(Slot slot, Predicate<Object> test) {}

    private final SerializationConfig config;
    private final Map<JavaType, Predicate<Object>> beans = new HashMap<>();

    private PlainValues(SerializationConfig config) {
        this.config = config;
    }

    /** Returns the test for values of a declared type that have no cycle and no constant. */
    static Predicate<Object> of(JavaType declared, SerializationConfig config) {
        try {
            return new PlainValues(config).testFor(declared);
        } catch (RuntimeException | LinkageError unusual) {
            // A field of an unusable type does no harm while it is null.
            return NEVER;
        }
    }

    private Predicate<Object> testFor(JavaType type) {
        Class<?> raw = ClassUtils.resolvePrimitiveIfNecessary(type.getRawClass());
        if (EXACT.contains(raw)) {
            return value -> value.getClass() == raw;
        } else if (raw == BigDecimal.class) {
            return value -> value.getClass() == raw && isShort((BigDecimal) value);
        } else if (raw == List.class) {
            Predicate<Object> element = testFor(type.getContentType());
            return value -> value instanceof List<?> list && Kind.isJdk(list.getClass()) && all(list, element);
        } else if (raw == Set.class && isKey(type.getContentType())) {
            Predicate<Object> element = testFor(type.getContentType());
            return value -> isHashTable(value) && value instanceof Set<?> set && all(set, element);
        } else if (raw == Map.class && isKey(type.getKeyType())) {
            Predicate<Object> key = testFor(type.getKeyType()).and(name -> isSimpleName(name.toString()));
            Predicate<Object> content = testFor(type.getContentType());
            return value -> isHashTable(value)
                    && value instanceof Map<?, ?> map
                    && all(map.keySet(), key)
                    && all(map.values(), content);
        } else if (config.introspectClassAnnotations(type).getClassAnnotations().has(JsonTypeInfo.class)) {
            return NEVER;
        } else if (raw.isEnum()) {
            return raw::isInstance;
        }
        return Kind.of(raw) == Kind.BEAN && !type.isAbstract() ? bean(type) : NEVER;
    }

    private Predicate<Object> bean(JavaType type) {
        Class<?> raw = type.getRawClass();
        Predicate<Object> planned = beans.get(type);
        if (planned != null || beans.size() >= MAX_BEANS || !Layout.of(raw).isComplete()) {
            return planned != null ? planned : NEVER;
        }
        Creator creator = Creator.of(raw);
        List<FieldTest> fields = new ArrayList<>();
        Predicate<Object> test = value -> value.getClass() == raw && holds(value, fields) && creator.rebuilds(value);
        beans.put(type, test);
        for (Property property : Property.of(type, config.getTypeFactory())) {
            Class<?> declared = ClassUtils.resolvePrimitiveIfNecessary(
                    property.slot().field().getType());
            if (property.member().hasAnnotation(JsonTypeInfo.class)) {
                fields.add(new FieldTest(property.slot(), NEVER));
            } else if (!EXACT.contains(declared) || declared == Date.class) {
                fields.add(new FieldTest(property.slot(), testFor(property.type())));
            }
        }
        return test;
    }

    private static boolean holds(Object bean, List<FieldTest> fields) {
        for (FieldTest field : fields) {
            Object value = field.slot.get(bean);
            if (value != null && !field.test.test(value)) {
                return false;
            }
        }
        return true;
    }

    private static boolean all(Collection<?> values, Predicate<Object> test) {
        for (Object value : values) {
            if (value != null && !test.test(value)) {
                return false;
            }
        }
        return true;
    }

    private static boolean isShort(BigDecimal number) {
        return number.precision() < MAX_LENGTH && Math.abs((long) number.scale()) < MAX_LENGTH;
    }

    private static boolean isKey(JavaType type) {
        return type.hasRawClass(String.class) || type.hasRawClass(Long.class) || type.hasRawClass(Integer.class);
    }

    private static boolean isHashTable(Object value) {
        return (value instanceof HashSet || value instanceof HashMap) && Kind.isJdk(value.getClass());
    }

    private static boolean isSimpleName(String name) {
        return name.length() < MAX_LENGTH
                && name.chars().allMatch(letter -> letter >= ' ' && letter < Character.MIN_SURROGATE);
    }
}
