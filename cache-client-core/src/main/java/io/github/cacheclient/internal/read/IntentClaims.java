package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.lease.LeasedLoads;
import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.redis.Key;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * Decides who loads a key that a committing transaction has hidden. Nothing can be stored meanwhile.
 *
 * <p>A commit is usually over in a moment, so the read waits briefly first. Then callers in this JVM share a load, but
 * only one that began after they arrived, since the commit may have fallen between. A caller who finds an older load
 * waits for it to end, and shares the next with all who came meanwhile. So a hot key has one load at a time.
 */
final class IntentClaims {
    private static final long BRIEF_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final LeasedLoads loads;

    IntentClaims(LeasedLoads loads) {
        this.loads = loads;
    }

    /** Returns how much longer the read waits for intents to go. */
    static long patienceOf(Read<?, ?> read) {
        return read.waitingSince() + Math.min(BRIEF_NANOS, read.timeoutNanos() / 2) - read.path.time.nanos();
    }

    /** Says whether a load that the read has joined began too early for it. */
    static boolean beganBefore(SharedLoad load, Read<?, ?> read) {
        return load.owner.since() - read.waitingSince() <= 0;
    }

    KeyState claim(Claimant claimant, Key key, Miss miss) {
        Read<?, ?> read = claimant.read();
        Fence intent = Objects.requireNonNull(miss.fence());
        if (!read.purpose.servesCaller()) {
            return KeyState.Done.SKIPPED;
        }
        if (patienceOf(read) > 0
                && read.scope.transaction() == null
                && !claimant.owner().holdsConnection()) {
            return new KeyState.Watch(miss, intent);
        }
        String name =
                (claimant.owner().holdsConnection() ? "hidden with a connection " : "hidden ") + Fence.exactText(key);
        while (claimant.sharesLoads()) {
            SharedLoad running = loads.find(name);
            if (running != null) {
                return claimant.mayJoin(running) ? new KeyState.Join(miss, running) : KeyState.Load.alone(miss);
            }
            if (!read.permit.isAvailable()) {
                return new KeyState.Queue(miss);
            }
            SharedLoad own = loads.borrow(name, intent, claimant.owner());
            if (own != null) {
                return new KeyState.Load(miss, null, read.own(own));
            }
        }
        return KeyState.Load.alone(miss);
    }
}
