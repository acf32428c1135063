package io.github.cacheclient.extension;

import io.github.cacheclient.CacheRegion;
import io.github.cacheclient.KeyScope;
import io.github.cacheclient.RegionSettings;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A region with the variations that Spring's caching annotations need. They hold for its asynchronous views too.
 *
 * @param <V> the cached value
 */
public interface RegionExtension<V> extends CacheRegion<Object, V> {
    /** Returns the settings of the region. */
    RegionSettings settings();

    /**
     * Returns a view that asks {@code ttl} about each value that it loads or puts, with null for "no such row". Zero or
     * less means that the value is not stored, {@link RegionSettings#UNLIMITED} that it has no TTL, and null that the
     * region's TTL applies. Jitter still applies, and {@code null-ttl} is still a ceiling.
     */
    RegionExtension<V> storing(Function<@Nullable V, @Nullable Duration> ttl);

    /**
     * Returns a view on which each caller that misses runs its own loader, under the cap and behind a fence, as for
     * {@code @Cacheable} without {@code sync}. It loads a logically expired value again, and leaves the old one in place
     * meanwhile.
     */
    RegionExtension<V> unshared();

    /** Returns a view that keeps this thread's {@link KeyScope}, whichever thread calls it. */
    RegionExtension<V> pinned();

    /** Returns a view for keys that hold another program's JSON. Text without our mark is a miss there. */
    RegionExtension<V> markedOnly();

    /** Returns a view whose {@code get} never calls its loader, and yields {@code miss} if the id is not cached. */
    RegionExtension<V> peeking(V miss);
}
