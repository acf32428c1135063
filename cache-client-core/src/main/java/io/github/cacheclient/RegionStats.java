package io.github.cacheclient;

import org.jspecify.annotations.Nullable;

/** What a region has done in this instance since it started. Each call gives the current figure, and asks Redis nothing. */
public interface RegionStats {
    /** Returns one of the region's counts. */
    long count(Count count);

    /** Returns how many of the region's load permits are in use. */
    int activeLoads();

    /** Returns about how many entries the local tier has; 0 if the region has none. */
    long localSize();

    /** Returns why the local tier is bypassed; null if it serves, or the region has none. */
    @Nullable
    String localProblem();

    /** What a region counts. Reads count once for each id. */
    enum Count {
        /** Reads answered from either tier. */
        HITS,
        /** The hits that the local tier answered. */
        LOCAL_HITS,
        /** Reads that neither tier answered. */
        MISSES,
        /** The hits on "no such row". */
        ABSENCES,
        /** The hits on a logically expired value. */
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
