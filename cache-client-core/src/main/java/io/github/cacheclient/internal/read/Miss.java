package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.tag.Stamp;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a look at a key found in place of an answer.
 *
 * @param fence what the key holds, if a load can run behind that
 * @param lease the lease of whoever is loading the key, if one was seen
 * @param stamp what a load that begins now must carry
 * @param waitsInVain how many loads of others this read has waited for without getting a value
 */
record Miss(Kind kind, @Nullable Fence fence, @Nullable Fence lease, Stamp stamp, int waitsInVain) {
    static final Miss OUTAGE = new Miss(Kind.OUTAGE, null, null, Stamp.NONE, 0);
    static final Miss PRIVATE = new Miss(Kind.PRIVATE, null, null, Stamp.NONE, 0);

    /** After this many, the key is evicted faster than it loads, or its loads fail, and waiting could last for ever. */
    private static final int PATIENCE = 3;

    enum Kind {
        /** The key is empty. */
        EMPTY,

        /** The key holds a lease. */
        LEASE,

        /** The key holds a marker, which fences a write-back and makes nobody wait. */
        MARKER,

        /** The key holds a logically expired value. That stays in place for others, and is the fence itself. */
        EXPIRED,

        /** The key holds something outdated, or that the caller's type cannot read. That is no fence, and must go. */
        UNUSABLE,

        /** A committing transaction has hidden the key or one of its tags. */
        INTENT,

        /** Redis failed once in this call, and is not asked again. */
        OUTAGE,

        /** The load may be neither shared nor stored, as when the caller's transaction has changed the row. */
        PRIVATE
    }

    /** Says whether another look at Redis could find something else. */
    boolean isFromRedis() {
        return kind != Kind.OUTAGE && kind != Kind.PRIVATE;
    }

    /** Says whether the read still waits for the holder of a lease. */
    boolean waitsForLease() {
        return waitsInVain < PATIENCE;
    }

    /** Says whether it still waits for a caller in this JVM that has stopped waiting for the lease too. */
    boolean waitsForBorrower() {
        return waitsInVain < 2 * PATIENCE;
    }

    /** Returns this miss after the read has given up on the load that it was waiting for. */
    Miss outOfPatience() {
        return isFromRedis() ? new Miss(kind, fence, lease, stamp, waitsInVain + PATIENCE) : PRIVATE;
    }

    Miss leasedBy(Fence holder) {
        return new Miss(kind, fence, holder, stamp, waitsInVain);
    }

    Miss stamped(Stamp complete) {
        return new Miss(kind, fence, lease, complete, waitsInVain);
    }

    /** Says whether the key holds a token from before the eviction of a tag, or from another generation. */
    boolean holdsOutdatedToken() {
        return (kind == Kind.LEASE || kind == Kind.MARKER) && !stamp.isOn(Objects.requireNonNull(fence).name);
    }

    Miss unusable() {
        return new Miss(Kind.UNUSABLE, fence, null, stamp, waitsInVain);
    }
}
