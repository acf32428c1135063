package io.github.cacheclient.internal.region;

import io.github.cacheclient.internal.redis.Key;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The hottest and the largest keys that this instance has seen, in bounded memory. It does nothing until it is started,
 * and a sample that would have to wait for the lock is dropped.
 */
public final class KeySamples {
    private static final int ONE_READ_IN = 64;
    private static final int KEPT = 200;

    private final ReentrantLock lock = new ReentrantLock();
    private final Map<String, Long> reads = new HashMap<>();
    private final Map<String, Long> sizes = new HashMap<>();
    private volatile boolean started;
    private volatile long smallestKept;

    public void start() {
        started = true;
    }

    /** Says whether this read is one to pass to {@link #read}. */
    public boolean wantsRead() {
        return started && ThreadLocalRandom.current().nextInt(ONE_READ_IN) == 0;
    }

    /** Counts as Misra and Gries do: a key that finds no room takes one from every count, so only hot ones stay. */
    public void read(Key key) {
        if (lock.tryLock()) {
            try {
                if (reads.size() < KEPT || reads.containsKey(key.text())) {
                    reads.merge(key.text(), 1L, Long::sum);
                } else {
                    reads.replaceAll((unused, count) -> count - 1);
                    reads.values().removeIf(count -> count == 0);
                }
            } finally {
                lock.unlock();
            }
        }
    }

    public void sized(Key key, int bytes) {
        if (started && bytes > smallestKept && lock.tryLock()) {
            try {
                sizes.put(key.text(), (long) bytes);
                if (sizes.size() > KEPT) {
                    Map.Entry<String, Long> smallest = Collections.min(sizes.entrySet(), Map.Entry.comparingByValue());
                    smallestKept = smallest.getValue();
                    sizes.remove(smallest.getKey());
                }
            } finally {
                lock.unlock();
            }
        }
    }

    /** Returns the keys with an estimate of their reads, most first. */
    public Map<String, Long> hottest(int limit) {
        return top(reads, ONE_READ_IN, limit);
    }

    /** Returns the keys with their sizes in bytes, largest first. */
    public Map<String, Long> largest(int limit) {
        return top(sizes, 1, limit);
    }

    private Map<String, Long> top(Map<String, Long> figures, int factor, int limit) {
        Map<String, Long> top = new LinkedHashMap<>();
        lock.lock();
        try {
            figures.entrySet().stream()
                    .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                    .limit(limit)
                    .forEach(each -> top.put(each.getKey(), each.getValue() * factor));
        } finally {
            lock.unlock();
        }
        return top;
    }
}
