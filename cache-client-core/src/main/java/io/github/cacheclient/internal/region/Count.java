package io.github.cacheclient.internal.region;

/** What a region counts. Reads count once for each id. */
public enum Count {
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
    LOAD_FAILURES,
    LOAD_NANOS,
    /** WaitStep for another caller's load. */
    WAITS,
    /** Loaded values that were not stored, because the key was evicted or written meanwhile. */
    FENCED_WRITES,
    /** Calls refused after waiting for the load timeout. */
    OVERLOADS,
    FILTER_REJECTIONS,
    UNDECODABLE,
    /** The misses that went on without Redis. */
    OUTAGE_READS,
    REBUILD_REJECTIONS,
    REBUILD_FAILURES,
    PUTS,
    EVICTIONS
}
