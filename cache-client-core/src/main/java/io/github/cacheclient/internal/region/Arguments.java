package io.github.cacheclient.internal.region;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.tag.Tag;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Refuses bad arguments, by name. */
public final class Arguments {
    private static final int MAX_KEY_BYTES = 4_096;
    private static final int MAX_TAG_CHARS = 1_000;

    /** A longer TTL means "for ever" to its caller, and would overflow in Redis. */
    static final long LONGEST_MILLIS = TimeUnit.DAYS.toMillis(36_500);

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
