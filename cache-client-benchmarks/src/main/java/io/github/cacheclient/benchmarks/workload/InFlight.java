package io.github.cacheclient.benchmarks.workload;

import io.github.cacheclient.benchmarks.subject.Cache;
import io.github.cacheclient.benchmarks.value.Shape;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps 256 asynchronous reads in flight: a caller waits for one to end before it starts another. */
final class InFlight {
    private static final int READS = 256;

    private final Semaphore free = new Semaphore(READS);
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final Cache cache;
    private final Shape shape;

    InFlight(Cache cache, Shape shape) {
        this.cache = cache;
        this.shape = shape;
    }

    void read(Long id) {
        free.acquireUninterruptibly();
        cache.getAsync(id).whenComplete((value, thrown) -> {
            try {
                if (thrown != null) {
                    failure.set(thrown);
                } else if (id % 4096 == 0) {
                    Rows.checkEquals(shape, id, value);
                } else {
                    Rows.checkId(id, value);
                }
            } catch (RuntimeException wrong) {
                failure.set(wrong);
            } finally {
                free.release();
            }
        });
    }

    /** Waits for the reads in flight, and throws if any read failed or was wrong. */
    void finish() {
        Rows.await(() -> free.availablePermits() == READS, "Some reads were never answered");
        Throwable thrown = failure.get();
        if (thrown != null) {
            throw new IllegalStateException("A read failed", thrown);
        }
    }
}
