package io.github.cacheclient.internal.redis;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.springframework.data.redis.connection.ClusterSlotHashUtil;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.StringRedisSerializer;

/** Makes keys through the template's key serializer, on the calling thread: users' keys, and the client's own. */
public final class Keys {
    private static final String OWN = "cache-client:";

    private final RedisSerializer<String> serializer;

    public Keys(RedisSerializer<String> serializer) {
        this.serializer = serializer;
    }

    public Key of(String text) {
        return new Key(text, Objects.requireNonNull(serializer.serialize(text), "the key serializer returned null"));
    }

    /** Whether a key is just its text in UTF-8, whoever asks. */
    public boolean arePlain() {
        return serializer.getClass() == StringRedisSerializer.class && Arrays.equals(of("é").bytes, Request.bytes("é"));
    }

    /** The start of every key under {@code text}. */
    public Key prefix(String text) {
        Key prefix = of(text);
        if (!of(text + "1").startsWith(prefix)) {
            throw new IllegalStateException("The template's key serializer does not keep " + prefix
                    + " at the start of its keys, which clear and the local tier need: use a string serializer");
        }
        return prefix;
    }

    /** A key of the client's own. */
    public Key own(String name) {
        return of(OWN + name);
    }

    /** A key of the client's own in the Cluster slot of {@code key}, so that one script may touch both. */
    public Key beside(Key key, String kind) {
        return own(tag(key.slot()) + ":" + kind + ":" + key.text());
    }

    /** A SCAN pattern for the keys under {@code prefix}. */
    public byte[] pattern(Key prefix) {
        return (literal(prefix.bytes) + "*").getBytes(StandardCharsets.ISO_8859_1);
    }

    /** A SCAN pattern for the keys {@link #beside} those under {@code prefix}. */
    public byte[] patternBeside(Key prefix, String kind) {
        byte[] start = own("{").bytes;
        byte[] whole = own("{}:" + kind + ":" + prefix.text()).bytes;
        String rest = literal(Arrays.copyOfRange(whole, start.length, whole.length));
        return (literal(start) + "????" + rest + "*").getBytes(StandardCharsets.ISO_8859_1);
    }

    private static String literal(byte[] bytes) {
        return new String(bytes, StandardCharsets.ISO_8859_1).replaceAll("[\\\\*?\\[\\]]", "\\\\$0");
    }

    /** A hash tag, of four characters in braces, that puts a key in {@code slot}. */
    public static String tag(int slot) {
        return "{" + Integer.toString(Tags.BY_SLOT[slot], Character.MAX_RADIX) + "}";
    }

    /** For each slot, the first four-digit base-36 number that hashes to it. Instances must agree on this. */
    private static final class Tags {
        static final int[] BY_SLOT = new int[Key.SLOTS];

        static {
            int missing = BY_SLOT.length;
            for (int number = Integer.parseInt("1000", Character.MAX_RADIX); missing > 0; number++) {
                int slot =
                        ClusterSlotHashUtil.calculateSlot(Request.bytes(Integer.toString(number, Character.MAX_RADIX)));
                if (BY_SLOT[slot] == 0) {
                    BY_SLOT[slot] = number;
                    missing--;
                }
            }
        }
    }
}
