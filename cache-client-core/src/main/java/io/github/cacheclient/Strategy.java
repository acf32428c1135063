package io.github.cacheclient;

/** What a read does about a missing or expired key. Each strategy reads what the others stored. */
public enum Strategy {
    /** Loads without waiting for another instance. Callers in one instance still share a load. */
    PASS_THROUGH,

    /** One caller across all instances loads; the others wait for its result. */
    MUTEX,

    /**
     * A missing key is loaded as by {@link #MUTEX}. An expired value is returned at once, for up to {@code max-stale},
     * while one instance rebuilds it in the background.
     */
    LOGICAL_EXPIRE
}
