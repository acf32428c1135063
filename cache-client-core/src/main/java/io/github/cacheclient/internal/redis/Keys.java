package io.github.cacheclient.internal.redis;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.ClusterSlotHashUtil;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.data.redis.serializer.StringRedisSerializer;

/** Makes keys through the template's key serializer, on the calling thread: users' keys, and the client's own. */
public final class Keys {
    private static final String OWN = "cache-client:";

    /** Filled on first use, and not by a class initializer, which one stack overflow would fail for good. */
    private static volatile int @Nullable [] tagsBySlot;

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

    /** Says whether the key looks like one of the client's own, behind any namespace. */
    public static boolean isOwn(Key key) {
        return key.text().contains(OWN);
    }

    /**
     * The start of the client's own keys, for whoever made {@code key}. The serializer is not asked, since it may answer
     * differently on another thread: what it put in front of that key's text, it puts in front of ours.
     */
    static Key ownPrefixFor(Key key) {
        int added = Math.max(0, key.length() - Request.bytes(key.text()).length);
        return new Key(Arrays.copyOf(key.bytes, added)).plus(OWN);
    }

    /**
     * A key of the client's own on the server of {@code key}, so that one script may touch both. A hash tag sees to that
     * in a Cluster. A proxy may hash in any way, so elsewhere its requests are {@link Request#routedBy routed by} the key.
     */
    public Key beside(Key key, String kind) {
        Key own = own(tag(key.slot()) + ":" + kind + ":" + key.text());
        return new Key(own.text(), own.bytes, key);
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
        int[] tags = tagsBySlot;
        if (tags == null) {
            tags = findTags();
            tagsBySlot = tags;
        }
        return "{" + Integer.toString(tags[slot], Character.MAX_RADIX) + "}";
    }

    /** For each slot, the first four-digit base-36 number that hashes to it. Instances must agree on this. */
    private static int[] findTags() {
        int[] tags = new int[Key.SLOTS];
        int missing = tags.length;
        for (int number = Integer.parseInt("1000", Character.MAX_RADIX); missing > 0; number++) {
            int slot = ClusterSlotHashUtil.calculateSlot(Request.bytes(Integer.toString(number, Character.MAX_RADIX)));
            if (tags[slot] == 0) {
                tags[slot] = number;
                missing--;
            }
        }
        return tags;
    }
}
