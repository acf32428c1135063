package io.github.cacheclient.internal.redis.node;

import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;

/**
 * What a caller does before it parks, in the two cases where being parked and woken costs more than Redis does. In any
 * other case it would take the processor from real work, or give a whole time slice away to it.
 */
final class YieldBeforePark {
    private static final int CORES = Runtime.getRuntime().availableProcessors();

    /** At this many waits a second, callers can be doing little else. */
    private static final long CROWDED_RATE = 30_000L * CORES;

    private static final int YIELDS = 3;
    private static final long SPIN_NANOS = 150_000;
    private static final int WAITS_BEFORE_SPINNING = 8;

    /** The first spins are often in vain, until the scheduler has moved the I/O thread to another core. */
    private static final int VAIN_SPINS_ALLOWED = 32;

    private static final int WAITS_AFTER_VAIN_SPINS = 1_024;

    private final LongAdder waits = new LongAdder();
    private long lastTick = System.nanoTime();
    private volatile boolean crowded;

    /** Whether every master has been seen to answer within a quarter of a millisecond. */
    private volatile boolean near;

    /** Raced on purpose: a wrong guess costs one short spin. */
    private int lastCaller;

    private int waitsUntilSpinning;
    private int vainSpins;

    void tick(long now, boolean near) {
        this.near = near;
        crowded = waits.sumThenReset() * 1e9 / Math.max(1, now - lastTick) > CROWDED_RATE && near;
        lastTick = now;
    }

    /** Returns soon, with the request flushed and perhaps answered. */
    void linger(Future<?> reply, Router router) {
        if (crowded) {
            waits.increment();
            yieldToCrowd(reply, router);
            return;
        }
        router.flush();
        if (isAlone() && CORES > 1 && near) {
            spin(reply);
        } else {
            waits.increment();
        }
    }

    /** The other callers add their requests during the first yield, and run until the reply is there. */
    @SuppressWarnings("ThreadPriorityCheck") // Yielding is only a shortcut; parking is what is relied on.
    private void yieldToCrowd(Future<?> reply, Router router) {
        for (int i = 0; i < YIELDS && !reply.isDone(); i++) {
            Thread.yield();
            if (!reply.isDone()) {
                router.flush();
            }
        }
    }

    /** Whether this thread has made the last several waits. */
    private boolean isAlone() {
        int caller = System.identityHashCode(Thread.currentThread());
        if (caller != lastCaller) {
            lastCaller = caller;
            waitsUntilSpinning = Math.max(waitsUntilSpinning, WAITS_BEFORE_SPINNING);
        } else if (waitsUntilSpinning > 0) {
            waitsUntilSpinning--;
        }
        return waitsUntilSpinning <= 0;
    }

    /** Cores that fall idle between the steps of a round trip take longer to wake than the steps take. */
    private void spin(Future<?> reply) {
        long start = System.nanoTime();
        while (!reply.isDone()) {
            if (System.nanoTime() - start > SPIN_NANOS) {
                if (++vainSpins >= VAIN_SPINS_ALLOWED) {
                    vainSpins = 0;
                    waitsUntilSpinning = WAITS_AFTER_VAIN_SPINS;
                }
                return;
            }
            Thread.onSpinWait();
        }
        vainSpins = Math.max(0, vainSpins - 1);
    }
}
