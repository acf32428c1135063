package io.github.cacheclient.internal.redis;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.ClusterSlotHashUtil;

/** A Redis key, or the start of one. Keys are equal when their serialized bytes are. */
public final class Key {
    public static final int SLOTS = 16_384;

    private static final int SHOWN_CHARS = 200;

    public final byte[] bytes;

    /** The key that this one was put {@link Keys#beside}, and whose server must hold it; null for any other key. */
    public final @Nullable Key anchor;

    private final String text;
    private int hash;

    Key(String text, byte[] bytes) {
        this(text, bytes, null);
    }

    Key(String text, byte[] bytes, @Nullable Key anchor) {
        this.text = text;
        this.bytes = bytes;
        this.anchor = anchor;
    }

    /** A key as Redis reported it. */
    public Key(byte[] bytes) {
        this(Replies.text(bytes), bytes);
    }

    /** The key before the template's key serializer. */
    public String text() {
        return text;
    }

    public int length() {
        return bytes.length;
    }

    public boolean startsWith(Key prefix) {
        int length = prefix.bytes.length;
        return bytes.length >= length && Arrays.equals(bytes, 0, length, prefix.bytes, 0, length);
    }

    public Key plus(String suffix) {
        byte[] end = Request.bytes(suffix);
        byte[] whole = Arrays.copyOf(bytes, bytes.length + end.length);
        System.arraycopy(end, 0, whole, bytes.length, end.length);
        return new Key(text + suffix, whole);
    }

    public int slot() {
        return ClusterSlotHashUtil.calculateSlot(bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        if (hash == 0) {
            hash = Arrays.hashCode(bytes);
        }
        return hash;
    }

    /** The key for a message: quoted, shortened, and unable to start a new log line. */
    @Override
    public String toString() {
        String shown = text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "..." : text;
        return "'" + shown.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?") + "'";
    }
}
