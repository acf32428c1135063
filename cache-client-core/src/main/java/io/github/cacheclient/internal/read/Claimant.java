package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.lease.SharedLoad;

/**
 * A read as it claims some ids together.
 *
 * @param owner what the loads that it opens say about it
 */
record Claimant(Read<?, ?> read, SharedLoad.Owner owner) {
    static Claimant of(Read<?, ?> read, int ids) {
        long now = read.path.time.nanos();
        boolean shares = read.purpose != Purpose.UNSHARED && read.scope.transaction() == null;
        return new Claimant(
                read,
                new SharedLoad.Owner(
                        read.lifetime, now, now + read.timeoutNanos(), ids > 1, read.permit.holdsConnection(), shares));
    }

    /** Says whether it waits for others' loads, and lets others wait for its own. */
    boolean sharesLoads() {
        return owner.waitable();
    }

    /**
     * Says whether it can wait for a load without waiting for itself. It cannot if it runs inside that load's loader. Nor
     * can it if it holds a database connection and the other does not, since that may be the one which the other needs.
     */
    boolean mayJoin(SharedLoad load) {
        return load.result.isDone()
                || (sharesLoads()
                        && load.owner.waitable()
                        && !read.scope.isInside(load)
                        && (!owner.holdsConnection() || load.owner.holdsConnection()));
    }
}
