package io.github.cacheclient.sample.drill;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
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

    private static IllegalStateException interrupted(InterruptedException cause) {
        Thread.currentThread().interrupt();
        return new IllegalStateException("The drill was stopped", cause);
    }
}
