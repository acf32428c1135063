package io.github.cacheclient.sample.drill;

import java.time.Duration;
import java.util.Optional;

/** One way for a cache to fail. Both sides run the same script. */
abstract class Drill {
    private final String name;
    private final int cachedItems;
    private final Duration queryTime;

    /**
     * Describes a drill.
     *
     * @param name its name in URLs, and its region's in drills.yml
     * @param cachedItems items 1 to this are cached before the clock starts
     * @param queryTime how long each query keeps its connection
     */
    Drill(String name, int cachedItems, Duration queryTime) {
        this.name = name;
        this.cachedItems = cachedItems;
        this.queryTime = queryTime;
    }

    /** Sends all of a run's traffic. */
    abstract void run(Traffic traffic, Side side);

    /** Why it cannot run here, if it cannot. */
    Optional<String> obstacle() {
        return Optional.empty();
    }

    /** The id that request number {@code n} of ordinary traffic asks for: each cached item in turn. */
    final long ordinary(long n) {
        return 1 + n % cachedItems;
    }

    final String name() {
        return name;
    }

    final int cachedItems() {
        return cachedItems;
    }

    final Duration queryTime() {
        return queryTime;
    }
}
