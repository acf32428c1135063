package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.concurrent.Time;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** Time that passes only when the test says so. It starts just short of overflow, as {@code nanoTime} may. */
final class ManualTime implements Time {
    private static final long ORIGIN = Long.MAX_VALUE - 1_000_000;

    private final Queue<Alarm> alarms = new PriorityQueue<>(Comparator.comparingLong(Alarm::due));
    private final List<Runnable> repeated = new ArrayList<>();
    private volatile long elapsed;

    @Override
    public long nanos() {
        return ORIGIN + elapsed;
    }

    @Override
    public synchronized CompletableFuture<Void> sleep(long nanos) {
        Alarm alarm = new Alarm(elapsed + nanos, new CompletableFuture<>());
        alarms.add(alarm);
        return alarm.woken;
    }

    @Override
    public void every(Duration period, Runnable task) {
        repeated.add(task);
    }

    /** Jumps ahead, then wakes the sleepers that are due, and runs each repeated task once. */
    void pass(Duration duration) {
        List<Alarm> due = new ArrayList<>();
        synchronized (this) {
            elapsed += duration.toNanos();
            while (!alarms.isEmpty() && alarms.peek().due <= elapsed) {
                due.add(alarms.remove());
            }
        }
        due.forEach(alarm -> alarm.woken.complete(null));
        repeated.forEach(Runnable::run);
    }

    private record Alarm(long due, CompletableFuture<Void> woken) {}
}
