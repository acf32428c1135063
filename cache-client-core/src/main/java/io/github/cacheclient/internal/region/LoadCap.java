package io.github.cacheclient.internal.region;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the loaders of one region that run at once, first come first served.
 *
 * <p>A loader that reads its own region needs no second permit. Nor does one that reads a region whose loaders have been
 * seen to read its own: with both regions full, each would wait for the other until the load timeout.
 */
public final class LoadCap {
    private static final ThreadLocal<@Nullable Running> RUNNING = new ThreadLocal<>();

    private final int limit;
    private final Semaphore permits;
    private final Set<LoadCap> readByOurLoaders = ConcurrentHashMap.newKeySet();

    LoadCap(int limit) {
        this.limit = limit;
        this.permits = new Semaphore(limit, true);
    }

    /** Whether a loader that this thread is running lends it its permit. */
    public boolean isCoveredByOuterLoader() {
        for (Running outer = RUNNING.get(); outer != null; outer = outer.outer) {
            outer.cap.readByOurLoaders.add(this);
            if (leadsTo(outer.cap, new HashSet<>())) {
                return true;
            }
        }
        return false;
    }

    private boolean leadsTo(LoadCap target, Set<LoadCap> visited) {
        return this == target
                || (visited.add(this) && readByOurLoaders.stream().anyMatch(next -> next.leadsTo(target, visited)));
    }

    public boolean hasRoom() {
        return permits.availablePermits() > 0 && !permits.hasQueuedThreads();
    }

    public boolean tryAcquire() {
        return !permits.hasQueuedThreads() && permits.tryAcquire();
    }

    public boolean acquire(long nanos) throws InterruptedException {
        return permits.tryAcquire(nanos, TimeUnit.NANOSECONDS);
    }

    public void release() {
        permits.release();
    }

    /** Runs a loader whose caller holds a permit or needs none. */
    @Nullable
    public Object run(Supplier<@Nullable Object> loader) {
        Running outer = RUNNING.get();
        RUNNING.set(new Running(this, outer));
        try {
            return loader.get();
        } finally {
            RUNNING.set(outer);
        }
    }

    int inUse() {
        return limit - permits.availablePermits();
    }

    @Override
    public String toString() {
        return inUse() + " of " + limit + " loads running, " + permits.getQueueLength() + " callers waiting";
    }

    private record Running(LoadCap cap, @Nullable Running outer) {}
}
