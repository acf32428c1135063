package io.github.cacheclient.internal.read;

/** Why a read runs. That decides what it does about a key that is not cached. */
public enum Purpose {
    /** A caller wants the value, and shares loads with other callers. */
    GET,

    /** A caller wants the value, but neither waits for another's load nor makes others wait for its own. */
    UNSHARED,

    /** A caller wants only what is cached. */
    PEEK,

    /** Nobody waits for the value. It is loaded only if nobody else is loading it, and it can be stored. */
    WARM_UP,

    /** As a warm-up, for a logically expired value that has just been served. */
    REFRESH;

    /** Says whether a miss is loaded for somebody who waits for it. */
    boolean loadsForCaller() {
        return this == GET || this == UNSHARED;
    }

    /** Says whether somebody waits for the value, so that the read counts as a hit or a miss. */
    boolean servesCaller() {
        return this != WARM_UP && this != REFRESH;
    }
}
