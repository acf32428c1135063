package io.github.cacheclient.internal.redis;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads replies. A reply is null, a {@code byte[]}, a {@code Long}, or a list of these with any nesting flattened. */
public final class Replies {
    private static final Pattern RUN_ID = Pattern.compile("run_id:(\\w+)");

    private Replies() {}

    /** The id of the server process in a reply to INFO; empty if it has none. */
    public static String runId(@Nullable Object info) {
        Matcher id = RUN_ID.matcher(text(info));
        return id.find() ? id.group(1) : "";
    }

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
