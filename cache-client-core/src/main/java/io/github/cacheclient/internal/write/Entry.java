package io.github.cacheclient.internal.write;

import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;

/** A value as Redis holds it. */
public final class Entry {
    public final byte[] content;

    /** How long it counts as fresh. */
    public final long freshMillis;

    /** The Redis TTL; 0 for none. */
    public final long ttlMillis;

    Entry(byte[] content, long freshMillis, long ttlMillis) {
        this.content = content;
        this.freshMillis = freshMillis;
        this.ttlMillis = ttlMillis;
    }

    /** Returns the write that succeeds only while the fence stands. */
    public Request storeIf(Key key, Fence fence) {
        return Request.of(Script.STORE, key, fence.key, fence.content, content, ttlMillis);
    }
}
