package io.github.cacheclient.internal.concurrent;

import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One thread that runs short tasks, repeatedly or once, with a resolution of ten milliseconds.
 *
 * <p>It is a plain loop because it must outlive a full heap. A scheduled executor allocates to wait and to reschedule,
 * so an {@link OutOfMemoryError} there ends its thread or drops a periodic task for good.
 */
final class Ticker {
    private static final Logger log = LoggerFactory.getLogger(Ticker.class);
    private static final long RESOLUTION_NANOS = Duration.ofMillis(10).toNanos();

    private final Queue<Task> tasks = new ConcurrentLinkedQueue<>();
    private final Thread thread;
    private volatile boolean closed;

    Ticker(ThreadFactory threads) {
        thread = threads.newThread(this::loop);
    }

    void start() {
        thread.start();
    }

    void add(Duration delay, boolean repeats, Runnable action) {
        if (!closed) {
            tasks.add(new Task(action, delay.toNanos(), repeats));
        }
    }

    private void loop() {
        while (!closed) {
            try {
                // A task may have left the thread interrupted, and parking would then return at once.
                Thread.interrupted();
                LockSupport.parkNanos(RESOLUTION_NANOS);
                tasks.removeIf(Task::runIfDue);
            } catch (Throwable heapFull) {
                // Even reporting a failure can fail. The tasks are still queued, and the next turn runs them.
            }
        }
    }

    static void report(Throwable failure) {
        log.error("A background task of the cache failed, and will be tried again", failure);
    }

    void close() {
        closed = true;
        tasks.clear();
        LockSupport.unpark(thread);
    }

    private static final class Task {
        private final Runnable action;
        private final long delay;
        private final boolean repeats;
        private long due;

        Task(Runnable action, long delay, boolean repeats) {
            this.action = action;
            this.delay = delay;
            this.repeats = repeats;
            this.due = System.nanoTime() + delay;
        }

        /** Returns whether the task is finished. One that throws is not. */
        boolean runIfDue() {
            long now = System.nanoTime();
            if (now - due < 0) {
                return false;
            }
            due = now + delay;
            try {
                action.run();
                return !repeats;
            } catch (Throwable failure) {
                report(failure);
                return false;
            }
        }
    }
}
