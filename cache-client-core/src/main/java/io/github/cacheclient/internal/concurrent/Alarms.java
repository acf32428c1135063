package io.github.cacheclient.internal.concurrent;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Completes futures when their time has come, on one thread that ends when it has been idle for a while.
 *
 * <p>An event loop sets and cancels alarms, so neither takes a lock, as both do in a scheduled executor.
 */
final class Alarms {
    private static final long IDLE_NANOS = Duration.ofSeconds(10).toNanos();
    private static final long CLOSED_PAUSE_NANOS = Duration.ofMillis(50).toNanos();

    private final ConcurrentSkipListMap<Due, CompletableFuture<@Nullable Void>> pending = new ConcurrentSkipListMap<>();
    private final AtomicLong sequence = new AtomicLong();
    private final AtomicReference<@Nullable Thread> ringer = new AtomicReference<>();
    private final long origin = System.nanoTime();
    private final ThreadFactory threads;

    /** When the thread next looks by itself. Only an earlier alarm has to wake it. */
    private volatile long wakesAt = Long.MAX_VALUE;

    private volatile boolean closed;

    Alarms(ThreadFactory threads) {
        this.threads = threads;
    }

    /** Returns a future that completes after the delay. Completing it earlier frees its alarm. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback cannot fail.
    CompletableFuture<@Nullable Void> after(long nanos) {
        Due due = new Due(now() + Math.min(nanos, Long.MAX_VALUE / 2), sequence.incrementAndGet());
        CompletableFuture<@Nullable Void> alarm = new CompletableFuture<>();
        pending.put(due, alarm);
        alarm.thenRun(() -> pending.remove(due));
        startIfNeeded();
        if (due.at < wakesAt) {
            LockSupport.unpark(ringer.get());
        }
        return alarm;
    }

    /** A full heap can keep the thread from starting, so this is also called from time to time. */
    void startIfNeeded() {
        if (ringer.get() != null || pending.isEmpty()) {
            return;
        }
        Thread thread = threads.newThread(this::run);
        if (ringer.compareAndSet(null, thread)) {
            try {
                thread.start();
            } catch (Throwable noThread) {
                ringer.set(null);
                throw noThread;
            }
        }
    }

    private void run() {
        long busyAt = now();
        while (!pending.isEmpty() || (!closed && now() - busyAt < IDLE_NANOS)) {
            try {
                busyAt = ringOrWait() ? now() : busyAt;
            } catch (Throwable heapFull) {
                // The alarm is still pending, and the next turn rings it.
            }
        }
        ringer.set(null);
        startIfNeeded();
    }

    /** Rings the first alarm or waits for it, and says whether there was one. */
    private boolean ringOrWait() {
        wakesAt = Long.MAX_VALUE;
        Map.Entry<Due, CompletableFuture<@Nullable Void>> first = pending.firstEntry();
        long now = now();
        if (first != null && first.getKey().at <= now) {
            first.getValue().complete(null);
            pending.remove(first.getKey());
        } else {
            long longest = now + (closed ? CLOSED_PAUSE_NANOS : IDLE_NANOS);
            wakesAt = first == null ? longest : Math.min(longest, first.getKey().at);
            // An interrupt that was left set would make parking return at once.
            Thread.interrupted();
            LockSupport.parkNanos(wakesAt - now);
        }
        return first != null;
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    /** The thread stays for as long as a call in flight still has an alarm. */
    void close() {
        closed = true;
        LockSupport.unpark(ringer.get());
    }

    private record Due(long at, long number) implements Comparable<Due> {
        @Override
        public int compareTo(Due other) {
            return at != other.at ? Long.compare(at, other.at) : Long.compare(number, other.number);
        }
    }
}
