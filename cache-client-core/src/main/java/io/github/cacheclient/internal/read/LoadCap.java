package io.github.cacheclient.internal.read;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Bounds the loaders that run at once, first come first served. A loader's own cache calls need no second permit. */
final class LoadCap {
    private final int limit;
    private final Semaphore permits;
    private final ThreadLocal<Boolean> loading = new ThreadLocal<>();

    LoadCap(int limit) {
        this.limit = limit;
        this.permits = new Semaphore(limit, true);
    }

    boolean isInsideLoader() {
        return Boolean.TRUE.equals(loading.get());
    }

    boolean hasRoom() {
        return permits.availablePermits() > 0 && !permits.hasQueuedThreads();
    }

    boolean tryAcquire() {
        return !permits.hasQueuedThreads() && permits.tryAcquire();
    }

    boolean acquire(long nanos) throws InterruptedException {
        return permits.tryAcquire(nanos, TimeUnit.NANOSECONDS);
    }

    void release() {
        permits.release();
    }

    /** Runs a loader whose caller holds a permit or needs none. */
    @Nullable
    Object run(Supplier<@Nullable Object> loader) {
        boolean outer = isInsideLoader();
        loading.set(true);
        try {
            return loader.get();
        } finally {
            loading.set(outer);
        }
    }

    int inUse() {
        return limit - permits.availablePermits();
    }

    @Override
    public String toString() {
        return inUse() + " of " + limit + " loads running, " + permits.getQueueLength() + " callers waiting";
    }
}
