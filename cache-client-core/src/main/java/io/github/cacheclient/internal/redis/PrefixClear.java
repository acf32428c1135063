package io.github.cacheclient.internal.redis;

import java.util.List;

/**
 * The removal of every string key under a prefix.
 *
 * @param patterns what to scan for, in order: any for side keys, and last the one for the values
 * @param spared prefixes whose keys stay, as the client's own keys always do
 * @param alongside evictions that are queued with it when it stands in for ones that did not fit the queue
 */
public record PrefixClear(Key prefix, List<byte[]> patterns, List<Key> spared, List<Eviction> alongside) {

    /** Whether it removes {@code key}. */
    public boolean covers(Key key) {
        return key.startsWith(prefix) && !spares(key);
    }

    public PrefixClear along(List<Eviction> evictions) {
        return new PrefixClear(prefix, patterns, spared, evictions);
    }

    public boolean spares(Key key) {
        return key.startsWith(Keys.ownPrefixFor(prefix)) || spared.stream().anyMatch(key::startsWith);
    }
}
