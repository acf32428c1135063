package io.github.cacheclient.benchmarks.subject;

/** The way into a subject. A peer has {@link #MUTEX}, which is its ordinary read, and may have others. */
public enum Door {
    MUTEX,
    PASS_THROUGH,
    LOGICAL_EXPIRE,
    REGION,
    /** A region with a Bloom filter. */
    FILTERED,
    /** The ordinary read, with a local tier. */
    LOCAL,
    LOCAL_REGION,
    CACHEABLE,
    CACHEABLE_SYNC,
    /** A region that has a tag in its settings, and so one of its own too. */
    TAGGED;

    public boolean isLocal() {
        return this == LOCAL || this == LOCAL_REGION;
    }
}
