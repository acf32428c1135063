package io.github.cacheclient.faults;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** A loader that takes 5 ms, and counts its queries and the most that ran at once. */
final class Database implements Function<Integer, String> {
    final AtomicInteger queries = new AtomicInteger();
    final AtomicInteger peak = new AtomicInteger();
    private final AtomicInteger running = new AtomicInteger();

    @Override
    public String apply(Integer id) {
        queries.incrementAndGet();
        peak.accumulateAndGet(running.incrementAndGet(), Math::max);
        LockSupport.parkNanos(5_000_000);
        running.decrementAndGet();
        return "row " + id;
    }
}
