package io.github.cacheclient.internal.concurrent;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The time that reads, leases and permits run on. A test supplies its own, and moves it by hand. */
public interface Time {
    /** Returns a reading like that of {@link System#nanoTime()}. */
    long nanos();

    /** Returns a future that completes after the delay. Completing it earlier frees its timer. */
    CompletableFuture<@Nullable Void> sleep(long nanos);

    /** Repeats a task until the client closes. The task must not block, and runs again whatever it throws. */
    void every(Duration period, Runnable task);

    /** Returns a future that completes normally once {@code awaited} is done or the delay has passed. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback cannot fail.
    default CompletableFuture<@Nullable Void> within(long nanos, CompletableFuture<?> awaited) {
        CompletableFuture<@Nullable Void> either = sleep(nanos);
        awaited.whenComplete((result, failure) -> either.complete(null));
        return either;
    }
}
