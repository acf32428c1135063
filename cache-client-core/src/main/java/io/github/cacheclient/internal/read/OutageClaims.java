package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.redis.Key;
import org.jspecify.annotations.Nullable;

/** Decides who loads a key while Redis cannot say. Callers in this JVM share one load, and reuse its result. */
final class OutageClaims {
    private final OutageLoads loads;

    OutageClaims(OutageLoads loads) {
        this.loads = loads;
    }

    KeyState claim(Claimant claimant, Key key) {
        KeyState next = null;
        while (next == null) {
            next = claim(claimant, key, loads.find(key));
        }
        if (!(next instanceof KeyState.Queue)) {
            claimant.read().count(Count.OUTAGE_READS);
        }
        return next;
    }

    /** Returns null if another caller opened a load first. */
    private @Nullable KeyState claim(Claimant claimant, Key key, @Nullable SharedLoad found) {
        Read<?, ?> read = claimant.read();
        if (found != null && claimant.mayJoin(found)) {
            return new KeyState.Join(Miss.OUTAGE, found);
        }
        boolean takesOver = found == null || (claimant.sharesLoads() && !read.scope.isInside(found));
        if (!takesOver || read.scope.transaction() != null) {
            return KeyState.Load.alone(Miss.OUTAGE);
        }
        if (!read.permit.isAvailable()) {
            return new KeyState.Queue(Miss.OUTAGE);
        }
        SharedLoad own = loads.open(key, found, claimant.owner());
        return own == null ? null : new KeyState.Load(Miss.OUTAGE, null, read.own(own));
    }
}
