package io.github.cacheclient.benchmarks.subject;

/** The call by which a subject is read. For a peer, {@link #MUTEX} stands for its ordinary read. */
public enum Api {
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
    TAGGED,
    /** Calls that return futures. */
    ASYNC,
    /** JetCache without its penetration protection, which is how it loads a batch with one call. */
    UNPROTECTED;

    public boolean isLocal() {
        return this == LOCAL || this == LOCAL_REGION;
    }
}
