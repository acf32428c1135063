package io.github.cacheclient.benchmarks.subject;

import java.util.Locale;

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
    CACHEABLE_FUTURE,
    CACHEABLE_MONO,
    /** A region that has a tag in its settings, and so one of its own too. */
    TAGGED,
    /** Calls that return futures. */
    ASYNC,
    REACTOR,
    /** A region under a {@code KeyScope}. */
    SCOPED,
    /** JetCache without its penetration protection, which is how it loads a batch with one call. */
    UNPROTECTED;

    boolean isAnnotated() {
        return this == CACHEABLE || this == CACHEABLE_SYNC || this == CACHEABLE_FUTURE || this == CACHEABLE_MONO;
    }

    public boolean isLocal() {
        return this == LOCAL || this == LOCAL_REGION;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
