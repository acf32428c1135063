package io.github.cacheclient;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Shortens TTLs, so that keys that were stored together do not expire together. It is called for each write, from any
 * thread.
 */
@FunctionalInterface
public interface TtlJitter {

    /** Returns the default, which takes a uniformly random share of up to {@code jitter} off the TTL. */
    static TtlJitter uniform() {
        return (ttl, jitter) -> ttl.minusMillis(
                (long) (ttl.toMillis() * jitter * ThreadLocalRandom.current().nextDouble()));
    }

    /**
     * Returns the TTL to store with. The client keeps it between one millisecond and {@code ttl}.
     *
     * @param jitter the region's setting, from 0 up to but not including 1
     */
    Duration apply(Duration ttl, double jitter);
}
