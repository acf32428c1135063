package io.github.cacheclient.internal.lease;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * What a key held before a load began. The loaded value is stored only if the key still holds it, so an eviction or a
 * write from anywhere voids the load.
 */
public final class Fence {
    /** The key that holds the content: the value's own, or under interop its side key. */
    public final Key key;

    /** A token, or a logically expired value. Neither is ever written twice. */
    public final byte[] content;

    /** A short text that is equal for equal fences. */
    public final String name;

    private Fence(Key key, byte[] content, String name) {
        this.key = key;
        this.content = content;
        this.name = name;
    }

    public static Fence ofToken(Key key, String token) {
        return new Fence(key, Request.bytes(token), token);
    }

    public static Fence ofToken(Key key, byte[] token) {
        return new Fence(key, token, Replies.text(token));
    }

    /** Content that could be written again fences nothing, so this is good only for its {@link #removal}. */
    public static Fence ofUnusable(Key key, byte[] content) {
        return new Fence(key, content, "");
    }

    public static Fence ofExpired(Key key, byte[] content, long expiredAt) {
        return new Fence(key, content, expiredAt + ":" + Arrays.hashCode(content) + ":" + exactText(key));
    }

    /** Returns a text that is equal only for equal keys, whatever the key serializer does. */
    public static String exactText(Key key) {
        return new String(Request.bytes(key), StandardCharsets.ISO_8859_1);
    }

    /** Returns the request that deletes the key if it still holds the content. */
    public Request removal() {
        return Request.of(Script.DELETE_IF, key, content);
    }
}
