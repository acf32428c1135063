package io.github.cacheclient.internal.redis.node;

import java.time.Duration;
import java.util.Deque;
import java.util.LinkedList;

/** The last writes sent to one node. Replication and persistence lag, so its successor may not have them. */
final class RecentWrites {
    private static final long WINDOW_NANOS = Duration.ofSeconds(60).toNanos();
    private static final int LIMIT = 50_000;

    @SuppressWarnings("JdkObsolete") // An ArrayDeque that runs out of memory as it grows appears empty from then on.
    private final Deque<Entry> entries = new LinkedList<>();

    /** Remembers a write by the action that queues its eviction. */
    synchronized void add(Runnable requeue) {
        if (entries.size() == LIMIT) {
            entries.removeFirst();
        }
        entries.addLast(new Entry(System.nanoTime(), requeue));
    }

    /** Says whether it has had no room for a write that was made after {@code time}. */
    synchronized boolean hasForgottenSince(long time) {
        return entries.size() == LIMIT && entries.getFirst().at - time > 0;
    }

    /** Keeps the last minute in which the node answered, however long it has been silent since. */
    synchronized void forgetOld(long lastReply) {
        while (!entries.isEmpty() && lastReply - entries.getFirst().at > WINDOW_NANOS) {
            entries.removeFirst();
        }
    }

    /** Queues the evictions that it remembers, and says whether there were any. */
    synchronized boolean repeat() {
        boolean any = !entries.isEmpty();
        while (!entries.isEmpty()) {
            // Each is forgotten only once it is queued, so that after an error the next call goes on from there.
            entries.getFirst().requeue.run();
            entries.removeFirst();
        }
        return any;
    }

    private record Entry(long at, Runnable requeue) {}
}
