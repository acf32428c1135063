package io.github.cacheclient.internal.redis;

import java.util.List;

/** Hears of writes to keys, by anyone. Called on an I/O thread, so it must be quick. */
public interface Invalidations {

    /** The prefixes of the keys to hear of. */
    List<Key> prefixes();

    void invalidate(Key key);

    /** Anything may have changed. */
    void invalidateAll();
}
