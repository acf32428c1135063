package io.github.cacheclient.internal.redis.node;

/** One server's clock, kept as its distance from this JVM's monotonic one. No two wall clocks need agree. */
final class ServerClock {
    private static final long UNKNOWN = Long.MIN_VALUE;
    private static final long NANOS_PER_MILLI = 1_000_000;

    private volatile long offsetNanos = UNKNOWN;

    boolean isKnown() {
        return offsetNanos != UNKNOWN;
    }

    /** The time on the server in epoch milliseconds; the time here if the server has never told its own. */
    long millis() {
        long offset = offsetNanos;
        return offset == UNKNOWN ? System.currentTimeMillis() : (System.nanoTime() + offset) / NANOS_PER_MILLI;
    }

    /**
     * Takes the time from a reply that has just come. The server read it at some moment since {@code sentAt}, and the
     * latest is assumed, so that the estimate runs behind and a deadline is never too late. A slow reply says little,
     * so it changes only an estimate that it contradicts.
     */
    void observe(long serverMillis, long sentAt) {
        long least = serverMillis * NANOS_PER_MILLI - System.nanoTime();
        long most = (serverMillis + 1) * NANOS_PER_MILLI - sentAt;
        long offset = offsetNanos;
        if (offset < least || offset > most) {
            offsetNanos = least;
        }
    }
}
