package io.github.cacheclient.internal.region;

import io.github.cacheclient.internal.concurrent.Time;
import java.util.concurrent.TimeUnit;

/** A pause that doubles with each failure in a row. */
public final class Backoff {
    private final Time time;
    private final int freeFailures;
    private final long firstMillis;
    private final long longestMillis;
    private int failures;
    private volatile long notBefore;

    public Backoff(Time time, int freeFailures, long firstMillis, long longestMillis) {
        this.time = time;
        this.notBefore = time.nanos();
        this.freeFailures = freeFailures;
        this.firstMillis = firstMillis;
        this.longestMillis = longestMillis;
    }

    public boolean isOver() {
        return time.nanos() - notBefore >= 0;
    }

    /** Starts a pause unless one is on, and says whether it did. */
    public boolean claim(long millis) {
        if (!isOver()) {
            return false;
        }
        synchronized (this) {
            boolean over = isOver();
            if (over) {
                pause(millis);
            }
            return over;
        }
    }

    public void pause(long millis) {
        notBefore = time.nanos() + TimeUnit.MILLISECONDS.toNanos(millis);
    }

    public synchronized void failed() {
        failures = Math.min(failures + 1, freeFailures + 16);
        if (failures > freeFailures) {
            pause(Math.min(longestMillis, firstMillis << (failures - freeFailures - 1)));
        }
    }

    public synchronized void succeeded() {
        failures = 0;
        pause(0);
    }
}
