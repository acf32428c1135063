package io.github.cacheclient.history;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/** One row of the in-memory database, and the evictions that its reads are judged against. */
final class RowHistory {
    static final int OTHER_PROGRAM = -1;

    /** Every fifth version is "no such row", so cached absence is checked too. */
    private static final int ABSENT_EVERY = 5;

    /** Keeps memory flat. A read older than all of these is still reported, with its lateness understated. */
    private static final int EVICTIONS_KEPT = 500;

    private record Eviction(int instance, long version, long returnedAt) {}

    private final int id;
    private final AtomicLong version = new AtomicLong(1);
    private final Deque<Eviction> evictions = new ArrayDeque<>();

    /** Orders a write and its {@code put}: no cache can repair an older value put after a newer one. */
    final Object writeLock = new Object();

    RowHistory(int id) {
        this.id = id;
    }

    int id() {
        return id;
    }

    long version() {
        return version.get();
    }

    long update() {
        synchronized (writeLock) {
            return version.incrementAndGet();
        }
    }

    Row select() {
        long now = version.get();
        return now % ABSENT_EVERY == 0 ? null : new Row(id, now);
    }

    /** Records that an eviction, begun when the row had reached {@code reached}, has returned. */
    synchronized void evicted(int instance, long reached) {
        if (evictions.size() == EVICTIONS_KEPT) {
            evictions.removeFirst();
        }
        evictions.addLast(new Eviction(instance, reached, System.nanoTime()));
    }

    /** Judges a finished read. An absence carries no version, so it is taken for the newest one. */
    synchronized Optional<StaleRead> judge(int instance, long startedAt, Row result) {
        long now = version.get();
        long seen = result == null ? now - now % ABSENT_EVERY : result.version();
        if (seen == 0 || seen > now || (result != null && result.id() != id)) {
            throw new AssertionError("Row " + id + " at version " + now + " was never " + result);
        }
        List<Eviction> missed = seen == now
                ? List.of()
                : evictions.stream()
                        .filter(eviction -> eviction.version > seen && startedAt - eviction.returnedAt > 0)
                        .toList();
        boolean own = missed.stream().anyMatch(eviction -> eviction.instance == instance);
        return missed.stream()
                .findFirst()
                .map(first -> Duration.ofNanos(startedAt - first.returnedAt))
                .map(lateness -> new StaleRead(instance, id, seen, startedAt, lateness, own));
    }
}
