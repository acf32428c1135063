package io.github.cacheclient.faults;

import io.github.cacheclient.CacheRegion;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Eight threads that read for as long as their JVM lives, and check every answer against its key. */
final class CheckingReaders {
    private static final int THREADS = 8;
    private static final String[] ROWS = IntStream.range(0, 200)
            .mapToObj(id -> ("row " + id + ";").repeat(20))
            .toArray(String[]::new);

    private final CacheRegion<Integer, String> region;
    private final long pauseNanos;
    private final AtomicLongArray right = new AtomicLongArray(THREADS);
    private final AtomicLong wrong = new AtomicLong();

    CheckingReaders(App app, long pauseNanos) {
        this.region = app.client.region("checked:", String.class);
        this.pauseNanos = pauseNanos;
        for (int i = 0; i < THREADS; i++) {
            int reader = i;
            Thread thread = new Thread(() -> read(reader), "reader-" + i);
            thread.setDaemon(true);
            thread.start();
        }
    }

    private void read(int reader) {
        while (true) {
            try {
                int id = ThreadLocalRandom.current().nextInt(ROWS.length);
                if (ROWS[id].equals(region.get(id, missing -> ROWS[missing]))) {
                    right.incrementAndGet(reader);
                } else {
                    wrong.incrementAndGet();
                }
                LockSupport.parkNanos(pauseNanos);
            } catch (Throwable heapFull) {
                // A read may fail while the heap is full. One that goes on failing never adds to the count.
            }
        }
    }

    /** Waits until every thread has had some more right answers, and returns how many wrong ones there have been. */
    long wrongAnswers() {
        for (int i = 0; i < THREADS; i++) {
            int reader = i;
            long before = right.get(reader);
            FaultTest.eventually().until(() -> right.get(reader) > before + 20 || wrong.get() > 0);
        }
        return wrong.get();
    }
}
