package io.github.cacheclient.internal.codec;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collection;
import java.util.Date;
import java.util.Map;
import java.util.Optional;

/** How a class is taken apart. */
public enum Kind {
    /** Not at all: enums, Jackson's trees, and the JDK's classes other than those below. */
    LEAF,
    ARRAY,
    COLLECTION,
    MAP,
    OPTIONAL,
    /** By its fields. */
    BEAN;

    private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();

    public static Kind of(Class<?> type) {
        if (type == String.class || Enum.class.isAssignableFrom(type) || Date.class.isAssignableFrom(type)) {
            return LEAF;
        } else if (type.isArray()) {
            return ARRAY;
        } else if (Collection.class.isAssignableFrom(type)) {
            return COLLECTION;
        } else if (Map.class.isAssignableFrom(type)) {
            return MAP;
        } else if (type == Optional.class) {
            return OPTIONAL;
        }
        return isJdk(type) || JsonNode.class.isAssignableFrom(type) ? LEAF : BEAN;
    }

    public static boolean isJdk(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == PLATFORM;
    }
}
