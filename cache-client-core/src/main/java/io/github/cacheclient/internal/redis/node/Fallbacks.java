package io.github.cacheclient.internal.redis.node;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * What must be done if a write is not seen through, noted before the write starts.
 *
 * <p>A full stack or heap can fail any call, even one in a {@code catch} block. So a fallback is steered by writing its
 * fields, and runs on the ticker, again and again until it returns.
 */
final class Fallbacks {
    /** A write that is still not settled after this long has lost its callback. */
    private static final long LOST_NANOS = Duration.ofMinutes(2).toNanos();

    private final Queue<Fallback> armed = new ConcurrentLinkedQueue<>();

    Fallback arm(Runnable action) {
        Fallback fallback = new Fallback(action);
        armed.add(fallback);
        return fallback;
    }

    void tick(long now) {
        armed.removeIf(fallback -> fallback.cancelled || fallback.runIfDue(now));
    }

    /** Whether the next tick has one to run. */
    boolean anyFailed() {
        return armed.stream().anyMatch(fallback -> fallback.failed && !fallback.cancelled);
    }

    static final class Fallback {
        volatile boolean cancelled;

        /** Makes it due at once. */
        volatile boolean failed;

        volatile long dueAt = System.nanoTime() + LOST_NANOS;
        private final Runnable action;

        private Fallback(Runnable action) {
            this.action = action;
        }

        private boolean runIfDue(long now) {
            if (!failed && now - dueAt < 0) {
                return false;
            }
            action.run();
            return true;
        }
    }
}
