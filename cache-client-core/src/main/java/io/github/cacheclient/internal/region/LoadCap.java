package io.github.cacheclient.internal.region;

import io.github.cacheclient.internal.concurrent.CallLifetime;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.redis.Key;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the loaders of one region that run at once, first come first served.
 *
 * <p>Several prefixes can share a cap, and a loader of one may wait, on another thread, for a read of another. So a
 * prefix with no load running may start one although the cap is reached, until twice the cap are running.
 */
public final class LoadCap {
    private static final int MAX_WAITING = 1_000_000;

    /** A caller that blocks a thread is turned away only if this many rounds of loads are queued before it. */
    private static final int ROUNDS_ALWAYS_QUEUED = 2;

    private final int limit;
    private final Time time;
    private final Set<Permit> running = new HashSet<>();
    private final PermitQueue waiting = new PermitQueue();
    private final Set<LoadCap> readByOurLoaders = ConcurrentHashMap.newKeySet();

    public LoadCap(int limit, Time time) {
        this.limit = limit;
        this.time = time;
    }

    public synchronized boolean hasRoom(String prefix) {
        return running.size() < limit
                ? waiting.size() == 0
                : running.size() < 2L * limit && running.stream().noneMatch(other -> other.prefix.equals(prefix));
    }

    public synchronized @Nullable Permit tryAcquire(String prefix, Key key, CallLifetime holder) {
        if (!hasRoom(prefix)) {
            return null;
        }
        Permit permit = new Permit(this, prefix, key, holder);
        permit.granted.complete(null);
        running.add(permit);
        return permit;
    }

    /**
     * Takes a permit or a place in the queue; null if the caller would wait too long.
     *
     * @param nanosLeft the wait after which the caller would fail anyway
     * @param threadNanos the longest that it should block its thread in a long queue, since others need that thread
     */
    public synchronized @Nullable Permit enqueue(
            String prefix, Key key, CallLifetime holder, long nanosLeft, long threadNanos) {
        Permit permit = tryAcquire(prefix, key, holder);
        if (permit != null) {
            return permit;
        }
        long now = time.nanos();
        long expected = waiting.expectedWait(key, limit, now);
        boolean longQueue = waiting.loads() >= (long) ROUNDS_ALWAYS_QUEUED * limit;
        if (waiting.size() >= MAX_WAITING || expected > nanosLeft || (longQueue && expected > threadNanos)) {
            return null;
        }
        permit = new Permit(this, prefix, key, holder);
        waiting.add(permit, now);
        return permit;
    }

    void release(Permit permit) {
        List<Permit> admitted;
        synchronized (this) {
            if (!running.remove(permit)) {
                waiting.remove(permit, false);
            }
            admitted = admit();
        }
        admitted.forEach(next -> next.granted.complete(null));
    }

    /** Frees the permits that calls have left behind, and finishes any hand-over that an error cut short. */
    public void reclaim() {
        List<Permit> holders;
        synchronized (this) {
            running.removeIf(Permit::isLeftBehind);
            admit();
            holders = List.copyOf(running);
        }
        holders.forEach(holder -> holder.granted.complete(null));
    }

    private List<Permit> admit() {
        if (waiting.size() == 0) {
            return List.of();
        }
        List<Permit> admitted = new ArrayList<>();
        for (Permit next = next(); next != null; next = next()) {
            if (!next.isLeftBehind()) {
                running.add(next);
                admitted.add(next);
            }
            waiting.remove(next, true);
        }
        return admitted;
    }

    private @Nullable Permit next() {
        if (waiting.size() == 0 || running.size() >= 2L * limit) {
            return null;
        }
        if (running.size() < limit) {
            return waiting.first();
        }
        Set<String> busy = new HashSet<>();
        running.forEach(permit -> busy.add(permit.prefix));
        return waiting.firstOutside(busy);
    }

    /**
     * Notes that a loader under {@code outer} reads this cap's region, and says whether loaders here have been seen to
     * read that one in turn. With both caps reached, each would then wait for the other.
     */
    public boolean formsCycleWith(LoadCap outer) {
        outer.readByOurLoaders.add(this);
        return leadsTo(outer, new HashSet<>());
    }

    private boolean leadsTo(LoadCap target, Set<LoadCap> visited) {
        return this == target
                || (visited.add(this) && readByOurLoaders.stream().anyMatch(next -> next.leadsTo(target, visited)));
    }

    synchronized int inUse() {
        return running.size();
    }

    @Override
    public synchronized String toString() {
        return running.size() + " of " + limit + " loads running, " + waiting.size() + " callers waiting";
    }
}
