package io.github.cacheclient.internal.fleet;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The prefixes that this instance uses, as its record lists them. If it vanishes in an outage, these are what may be
 * stale. There can be thousands, so past a limit they are cut down to their first parts, and then to nothing.
 */
public final class UsedPrefixes {
    private static final int MAX_EXACT = 128;
    private static final int MAX_LISTED = 256;

    private final Set<String> prefixes = ConcurrentHashMap.newKeySet();

    public void add(String prefix) {
        if (!prefixes.contains(prefix)) {
            int size = prefixes.size();
            String root = rootOf(prefix);
            prefixes.add(size < MAX_EXACT ? prefix : size < MAX_LISTED || prefixes.contains(root) ? root : "");
        }
    }

    /** Adds the prefix of a whole key, as far as that can be guessed. */
    public void addKey(String key) {
        int colon = key.lastIndexOf(':');
        add(colon < 0 ? key : key.substring(0, colon + 1));
    }

    /** Returns a prefix up to its first colon. */
    public static String rootOf(String prefix) {
        int colon = prefix.indexOf(':');
        return colon < 0 ? prefix : prefix.substring(0, colon + 1);
    }

    /** The number only grows, so it tells whether a record is up to date. */
    int size() {
        return prefixes.size();
    }

    List<String> all() {
        return List.copyOf(prefixes);
    }
}
