package io.github.cacheclient.internal.local;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.node.Tracking;

/**
 * This instance's knowledge that a tag's version has not changed. It is taken before the version is read, and ends with
 * the next invalidation of the tag's key, which ends every local entry that relies on it.
 */
public final class TagCopy {
    final Key key;
    final Tracking tracking;
    volatile boolean invalidated;

    TagCopy(Key key, Tracking tracking) {
        this.key = key;
        this.tracking = tracking;
    }

    boolean holds(long now) {
        return !invalidated && tracking.proven(now);
    }
}
