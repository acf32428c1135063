package io.github.cacheclient.benchmarks.service;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;

/** When each version of each shop was committed, which tells whether a read was stale. */
final class Commits {
    private record Version(long id, long number) {}

    private final AtomicLongArray latest = new AtomicLongArray(Catalogue.SHOPS);
    private final Map<Version, Long> times = new ConcurrentHashMap<>();

    void record(long id, long version, long nanoTime) {
        times.put(new Version(id, version), nanoTime);
        latest.accumulateAndGet((int) id, version, Math::max);
    }

    /** Tells whether the commit of a version later than {@code version} had returned before {@code readStart}. */
    boolean isStale(long id, long version, long readStart) {
        for (long later = version + 1; later <= latest.get((int) id); later++) {
            Long committed = times.get(new Version(id, later));
            if (committed != null && committed < readStart) {
                return true;
            }
        }
        return false;
    }
}
