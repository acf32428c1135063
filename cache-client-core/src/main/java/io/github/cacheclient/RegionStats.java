package io.github.cacheclient;

import org.jspecify.annotations.Nullable;

/**
 * What a region has done in this instance since it started. Each method returns the current figure, and none calls
 * Redis.
 */
public interface RegionStats {
    /** Returns one of the region's counts. */
    long count(Count count);

    /** Returns how many loaders are running now, out of {@code max-concurrent-loads}. */
    int activeLoads();

    /** Returns about how many entries the local tier has, or 0 if the region has none. */
    long localSize();

    /** Returns why the local tier is bypassed, or null if it is serving or the region has none. */
    @Nullable
    String localProblem();

    /** What a region counts. Reads count once for each id. */
    enum Count {
        /** Reads that Redis or the local tier answered. */
        HITS,
        /** The hits that the local tier answered. */
        LOCAL_HITS,
        /** Reads that neither of them answered. */
        MISSES,
        /** The hits on "no such row". */
        ABSENCES,
        /** Expired values that were served, under logical expiry or {@code stale-if-error}. */
        STALE_SERVES,
        /** Loader calls, failed ones included; a batch is one. */
        LOADS,
        /** Loader calls that failed. */
        LOAD_FAILURES,
        /** The nanoseconds that loader calls took. */
        LOAD_NANOS,
        /** Waits for another caller's load. */
        WAITS,
        /** Loaded values that were not stored, because the key was evicted or written meanwhile. */
        FENCED_WRITES,
        /** Calls refused with {@link CacheOverloadException}. */
        OVERLOADS,
        /** Ids that the Bloom filter turned away. */
        FILTER_REJECTIONS,
        /** Entries that could not be read as the caller's type, and were loaded again. */
        UNDECODABLE,
        /** The misses that went on without Redis. */
        OUTAGE_READS,
        /** Background rebuilds that the executor refused. */
        REBUILD_REJECTIONS,
        /** Background rebuilds that failed, or whose value Redis refused. */
        REBUILD_FAILURES,
        /** Values given to {@code set} or {@code put}. */
        PUTS,
        /** Keys that were asked to be evicted. */
        EVICTIONS
    }
}
