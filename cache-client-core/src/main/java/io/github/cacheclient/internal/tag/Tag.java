package io.github.cacheclient.internal.tag;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import java.util.HexFormat;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A tag, and the key that holds its version. A version is 16 random hex digits. Deleting the key evicts the tag, since a
 * missing version matches no entry and the next one is new.
 *
 * @param name the scope, the kind and the text, as entries store it
 */
public record Tag(String name, Key key) {
    /** An entry has this many tags at most, its region's own included. */
    public static final int MAX_PER_ENTRY = 100;

    static final int VERSION_LENGTH = 16;

    private static final String KEYS = "tag:";

    public static Tag named(Keys keys, String name) {
        return new Tag(name, keys.own(KEYS + name));
    }

    /** Returns a tag that the application has chosen. */
    public static Tag ofText(Keys keys, String scope, String text) {
        return named(keys, scope + "#" + text);
    }

    /** Returns the tag that every entry under a prefix has, so that clearing the prefix is one write. */
    public static Tag ofPrefix(Keys keys, String scope, String prefix) {
        return named(keys, scope + "*" + prefix);
    }

    /** Returns the start of every tag's key. */
    public static Key keyPrefix(Keys keys) {
        return keys.own(KEYS);
    }

    public static String newVersion() {
        return HexFormat.of()
                .toHexDigits(UUID.randomUUID().getLeastSignificantBits()
                        ^ ThreadLocalRandom.current().nextLong());
    }

    static @Nullable Long versionAt(byte[] content, int from) {
        long version = 0;
        for (int i = from; i < from + VERSION_LENGTH; i++) {
            if (!HexFormat.isHexDigit(content[i])) {
                return null;
            }
            version = version << 4 | HexFormat.fromHexDigit(content[i]);
        }
        return version;
    }
}
