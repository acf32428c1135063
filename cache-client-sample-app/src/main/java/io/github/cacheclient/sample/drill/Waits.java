package io.github.cacheclient.sample.drill;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The drills' waits. Each is bounded, and an interrupt ends the drill. */
final class Waits {
    private static final int LIMIT_SECONDS = 10;

    private Waits() {}

    static void sleep(Duration time) {
        try {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    static void await(Future<?> step) {
        try {
            step.get(LIMIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            throw interrupted(e);
        } catch (ExecutionException e) {
            throw new IllegalStateException("A step of the drill failed", e.getCause());
        } catch (TimeoutException e) {
            throw new IllegalStateException("A step of the drill took over " + LIMIT_SECONDS + " seconds", e);
        }
    }

    /** Interrupts the pool's threads, and waits for them to end. */
    static void finish(ExecutorService pool) {
        pool.shutdownNow();
        try {
            pool.awaitTermination(LIMIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            throw interrupted(e);
        }
    }

    private static IllegalStateException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new IllegalStateException("The drill was stopped", cause);
    }
}
