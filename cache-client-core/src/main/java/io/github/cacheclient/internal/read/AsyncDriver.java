package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.concurrent.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;

/**
 * Drives a read without blocking. The first advance runs on the caller's thread, and each later one on the client's pool
 * with the caller's context, never on the I/O thread that brought the reply.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The callbacks only wake the driver.
public final class AsyncDriver<ID, V, T extends @Nullable Object> {
    private final CompletableFuture<T> result = new CompletableFuture<>();
    private final Read<ID, V> read;
    private final Function<Read<ID, V>, T> answer;
    private final Threads threads;
    private final Runnable inCallersContext;

    /** Counts the reasons to advance. Whoever raises it from zero drives, so only one thread does at a time. */
    private final AtomicInteger wakes = new AtomicInteger(1);

    private AsyncDriver(Read<ID, V> read, Function<Read<ID, V>, T> answer, Threads threads, TaskDecorator decorator) {
        this.read = read;
        this.answer = answer;
        this.threads = threads;
        this.inCallersContext = CallerContext.around(this::advance, decorator);
    }

    /** Returns the future of the read's {@code answer}. Completing it from outside, as by cancelling, ends the read. */
    public static <ID, V, T extends @Nullable Object> CompletableFuture<T> start(
            Read<ID, V> read, Function<Read<ID, V>, T> answer, Threads threads, TaskDecorator decorator) {
        AsyncDriver<ID, V, T> driver = new AsyncDriver<>(read, answer, threads, decorator);
        driver.result.whenComplete((value, failure) -> driver.wake());
        driver.advance();
        if (driver.wakes.decrementAndGet() > 0) {
            driver.resume();
        }
        return driver.result;
    }

    private void wake() {
        if (!read.lifetime.ended && wakes.getAndIncrement() == 0) {
            resume();
        }
    }

    private void resume() {
        try {
            threads.resume(this::drive);
        } catch (Throwable heapFull) {
            abort(heapFull);
        }
    }

    /** The context is left before another thread may drive, since a decorator need not be safe to enter twice at once. */
    private void drive() {
        try {
            for (int seen = wakes.get(); seen > 0; seen = wakes.addAndGet(-seen)) {
                inCallersContext.run();
            }
        } catch (Throwable decoratorFailed) {
            abort(decoratorFailed);
        }
    }

    private void advance() {
        if (read.lifetime.ended) {
            return;
        }
        try {
            if (result.isDone()) {
                read.cancel();
            }
            CompletableFuture<?> awaited = read.advance();
            read.path.redis.flush();
            if (awaited != null) {
                awaited.whenComplete((value, failure) -> wake());
                return;
            }
            read.lifetime.ended = true;
            result.complete(answer.apply(read));
        } catch (Throwable failure) {
            abort(failure);
        }
    }

    private void abort(Throwable failure) {
        read.lifetime.ended = true;
        while (!result.isDone()) {
            try {
                result.completeExceptionally(failure);
            } catch (OutOfMemoryError heapFull) {
                // Nothing else would ever end the call, so this waits for the few bytes that it takes.
            }
        }
    }
}
