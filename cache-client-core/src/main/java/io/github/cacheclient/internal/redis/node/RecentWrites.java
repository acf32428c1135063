package io.github.cacheclient.internal.redis.node;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The last writes sent to one node. Replication and persistence lag, so its successor may not have them. */
final class RecentWrites {
    private static final long WINDOW_NANOS = Duration.ofSeconds(60).toNanos();
    private static final int LIMIT = 50_000;

    private final Deque<Entry> entries = new ArrayDeque<>();

    /** Remembers a write by the action that queues its eviction. */
    synchronized void add(Runnable requeue) {
        if (entries.size() == LIMIT) {
            entries.removeFirst();
        }
        entries.addLast(new Entry(System.nanoTime(), requeue));
    }

    /** Keeps the last minute in which the node answered, however long it has been silent since. */
    synchronized void forgetOld(long lastReply) {
        while (!entries.isEmpty() && lastReply - entries.getFirst().at > WINDOW_NANOS) {
            entries.removeFirst();
        }
    }

    /** Queues the evictions that it remembers, and says whether there were any. */
    boolean repeat() {
        List<Entry> due;
        synchronized (this) {
            due = List.copyOf(entries);
            entries.clear();
        }
        due.forEach(entry -> entry.requeue.run());
        return !due.isEmpty();
    }

    private record Entry(long at, Runnable requeue) {}
}
