package io.github.cacheclient.internal.codec.json;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.github.cacheclient.internal.codec.Creator;
import io.github.cacheclient.internal.codec.Kind;
import io.github.cacheclient.internal.codec.Layout;
import io.github.cacheclient.internal.codec.Layout.Slot;
import io.github.cacheclient.internal.codec.Scalars;
import io.github.cacheclient.internal.codec.UnstorableValue;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Recognises the ordinary values that are certain to come back the same, which spares a miss from decoding and
 * comparing them. False means only "not known".
 */
final class Proof {
    /** Proves nothing but null. */
    private static final Predicate<Object> UNKNOWN = Objects::isNull;

    /** Jackson limits the length of the numbers and names that it reads. */
    private static final int SHORT = 400;

    /** Stops at a generic class whose fields mention ever larger types. */
    private static final int MAX_BEANS = 500;

    private static final Set<Class<?>> EXACT = Set.of(
            boolean.class,
            byte.class,
            short.class,
            char.class,
            int.class,
            long.class,
            double.class,
            Boolean.class,
            Byte.class,
            Short.class,
            Character.class,
            Integer.class,
            Long.class,
            Double.class,
            String.class,
            UUID.class,
            byte[].class,
            int[].class,
            long[].class,
            double[].class,
            String[].class,
            LocalDate.class,
            LocalTime.class,
            LocalDateTime.class,
            OffsetDateTime.class,
            Instant.class);

    private final ObjectMapper mapper;
    private final Map<JavaType, Predicate<Object>> beans = new HashMap<>();

    private Proof(ObjectMapper mapper) {
        this.mapper = mapper;
    }

    /** Returns a test for values that have passed the {@link GraphCheck}. */
    static Predicate<Object> of(JavaType declared, ObjectMapper mapper) {
        return new Proof(mapper).of(declared);
    }

    private Predicate<Object> of(JavaType type) {
        Class<?> raw = type.getRawClass();
        if (EXACT.contains(raw)) {
            return value -> ClassUtils.isAssignableValue(raw, value);
        } else if (raw == BigDecimal.class) {
            return value -> value.getClass() == raw && ((BigDecimal) value).precision() < SHORT;
        } else if (raw == float.class || raw == Float.class) {
            // Older Jackson versions read a float by way of a double, which rounds twice.
            return value -> value.equals((float) Double.parseDouble(value.toString()));
        } else if (raw == Date.class) {
            return value -> value.getClass() == raw;
        } else if (raw == List.class || raw == ArrayList.class || raw == Set.class) {
            return collection(type);
        } else if (raw == Map.class) {
            return map(type);
        } else if (hasTypeInfo(type)) {
            return UNKNOWN;
        } else if (raw.isEnum()) {
            return raw::isInstance;
        }
        return Kind.of(raw) == Kind.BEAN && !type.isAbstract() ? bean(type) : UNKNOWN;
    }

    private Predicate<Object> collection(JavaType type) {
        Class<?> raw = type.getRawClass();
        Predicate<Object> element = of(type.getContentType());
        // A set of beans loses elements if what tells them apart is transient.
        if (element == UNKNOWN
                || (raw == Set.class
                        && !Scalars.isImmutable(type.getContentType().getRawClass()))) {
            return UNKNOWN;
        }
        return value -> raw.isInstance(value)
                && (raw != Set.class || value instanceof HashSet)
                && all((Collection<?>) value, element);
    }

    private Predicate<Object> map(JavaType type) {
        Class<?> keyType = type.getKeyType().getRawClass();
        Predicate<Object> content = of(type.getContentType());
        if (content == UNKNOWN || !(keyType == String.class || keyType == Long.class || keyType == Integer.class)) {
            return UNKNOWN;
        }
        Predicate<Object> key = value -> keyType.isInstance(value) && (!(value instanceof String name) || plain(name));
        return value -> value instanceof HashMap<?, ?> map && all(map.keySet(), key) && all(map.values(), content);
    }

    private Predicate<Object> bean(JavaType type) {
        Class<?> raw = type.getRawClass();
        Predicate<Object> known = beans.get(type);
        if (known != null) {
            return known;
        }
        if (beans.size() >= MAX_BEANS || !assignsAll(raw)) {
            return UNKNOWN;
        }
        Map<Slot, Predicate<Object>> checks = new LinkedHashMap<>();
        Predicate<Object> proof = value -> value.getClass() == raw && fieldsHold(value, checks);
        beans.put(type, proof);
        for (Property property : Property.of(type, mapper.getTypeFactory())) {
            if (property.member().hasAnnotation(JsonTypeInfo.class)) {
                checks.put(property.slot(), UNKNOWN);
            } else if (!EXACT.contains(property.slot().field().getType())) {
                checks.put(property.slot(), of(property.type()));
            }
        }
        return proof;
    }

    private boolean hasTypeInfo(JavaType type) {
        return mapper.getSerializationConfig()
                .introspectClassAnnotations(type)
                .getClassAnnotations()
                .has(JsonTypeInfo.class);
    }

    private static boolean assignsAll(Class<?> type) {
        try {
            Creator creator = Creator.of(type);
            if (creator.assignsAll()) {
                creator.create(new Object[Layout.of(type).stored().size()]);
            }
            return creator.assignsAll();
        } catch (UnstorableValue cannotBeBuilt) {
            return false;
        }
    }

    private static boolean fieldsHold(Object bean, Map<Slot, Predicate<Object>> checks) {
        for (Map.Entry<Slot, Predicate<Object>> check : checks.entrySet()) {
            if (!holds(check.getKey().get(bean), check.getValue())) {
                return false;
            }
        }
        return true;
    }

    private static boolean all(Collection<?> values, Predicate<Object> proof) {
        for (Object value : values) {
            if (!holds(value, proof)) {
                return false;
            }
        }
        return true;
    }

    private static boolean holds(@Nullable Object value, Predicate<Object> proof) {
        return value == null || proof.test(value);
    }

    private static boolean plain(String name) {
        return name.length() < SHORT && name.chars().allMatch(c -> c >= ' ' && c < Character.MIN_SURROGATE);
    }
}
