package io.github.cacheclient.extension;

import io.github.cacheclient.CacheClient;
import io.github.cacheclient.KeyScope;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an operator can ask of a running client. A key here is whole, with its prefix and scope but not the namespace. */
public interface KeyTools {
    /**
     * Asks Redis what a key holds, and blocks.
     *
     * @throws io.github.cacheclient.CacheClientException if Redis does not answer
     * @throws IllegalArgumentException if the key holds another type than a string
     */
    KeyReport describe(String key);

    /** Evicts a key as {@link CacheClient#evict} does. */
    void evictKey(String key);

    /**
     * Evicts a tag as {@link CacheClient#evictTag} does.
     *
     * @param tenant what the {@link KeyScope} would return; null for a client that has none
     */
    void evictTag(String tag, @Nullable String tenant);

    /**
     * Clears a region for all scopes, and returns how many keys a scan removed.
     *
     * @throws IllegalArgumentException if no region has that name, or it is the one for unnamed prefixes
     */
    long clearRegion(String name);

    /** Starts to sample keys for {@link #hottest} and {@link #largest}, which are empty until then. */
    void startSampling();

    /** Returns up to 200 of the keys that this instance reads most, each with a low estimate of its reads, most first. */
    Map<String, Long> hottest(int limit);

    /** Returns up to 200 of the largest keys that this instance has read or written, with their bytes, largest first. */
    Map<String, Long> largest(int limit);

    /**
     * What a key holds. It never includes the value.
     *
     * @param ttl how long Redis keeps the key; null if it is missing or kept for ever
     * @param format {@code json} or {@code binary}; null if the key holds no value
     * @param tags each of the entry's tags, and whether it is still at the entry's version
     */
    record KeyReport(
            State state,
            @Nullable Duration ttl,
            long bytes,
            @Nullable String format,
            Map<String, Boolean> tags) {}

    /** The state of a key. Whether a value has the shape of its reader's class cannot be told without that class. */
    enum State {
        /** Redis has no such key. */
        MISSING,
        /** It holds a value. */
        VALUE,
        /** It holds "no such row". */
        ABSENT,
        /** It holds a value that has expired logically. */
        EXPIRED,
        /** It holds an entry that is a miss, because one of its tags has been evicted. */
        EVICTED,
        /** Somebody is loading it. */
        LOADING,
        /** It holds a marker that fences a write. */
        MARKED,
        /** A transaction that changes it is committing. */
        COMMITTING
    }
}
