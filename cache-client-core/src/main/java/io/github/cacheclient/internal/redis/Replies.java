package io.github.cacheclient.internal.redis;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads replies. A reply is null, a {@code byte[]}, a {@code Long}, or a list of these with any nesting flattened. */
public final class Replies {
    private Replies() {}

    public static long number(@Nullable Object reply) {
        return (Long) Objects.requireNonNull(reply);
    }

    public static boolean isYes(@Nullable Object reply) {
        return number(reply) > 0;
    }

    public static String text(@Nullable Object reply) {
        return reply == null ? "" : new String((byte[]) reply, StandardCharsets.UTF_8);
    }

    public static List<?> list(@Nullable Object reply) {
        return reply == null ? List.of() : (List<?>) reply;
    }
}
