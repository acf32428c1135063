package io.github.cacheclient.internal.concurrent;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The client's threads. The ticker and the timer never block, the workers connect and replay, and asynchronous calls
 * resume on a pool of their own, so that no user code runs on a driver's I/O thread.
 */
public final class Threads implements Time {
    static final int IDLE_SECONDS = 10;

    private final Ticker ticker = new Ticker(named("ticker"));
    private final Alarms alarms = new Alarms(named("timer"));
    private final ExecutorService workers = pool("worker", 64);
    private final AsyncPool async = new AsyncPool(AsyncPool.forkJoinPools());

    /** A client that never touches Redis has nothing to repeat. It starts no thread that would outlive its use. */
    public Threads(boolean ticking) {
        if (ticking) {
            ticker.start();
        }
        every(Duration.ofMillis(100), alarms::startIfNeeded);
        every(Duration.ofMillis(250), async::replaceIfStuck);
    }

    /** Returns a pool with no queue, whose idle threads end. */
    public static ExecutorService pool(String name, int maxThreads) {
        return new ThreadPoolExecutor(
                0, maxThreads, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), named(name));
    }

    /** Runs a task on a thread of its own, and returns that thread. */
    public static Thread start(String name, Runnable task) {
        Thread thread = named(name).newThread(task);
        thread.start();
        return thread;
    }

    /** Makes daemon threads that inherit nothing from the caller who starts one, whose thread-locals may hold a tenant. */
    public static ThreadFactory named(String name) {
        AtomicInteger started = new AtomicInteger();
        ClassLoader applications = Thread.currentThread().getContextClassLoader();
        return task -> {
            Thread thread = new Thread(null, task, "cache-client-" + name + "-" + started.incrementAndGet(), 0, false);
            thread.setDaemon(true);
            thread.setContextClassLoader(applications);
            return thread;
        };
    }

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public CompletableFuture<@Nullable Void> sleep(long nanos) {
        return alarms.after(nanos);
    }

    @Override
    public void every(Duration period, Runnable task) {
        ticker.add(period, true, task);
    }

    /** Runs a task that does not block, unless the client closes first. If the task throws, it runs again. */
    public void after(Duration delay, Runnable task) {
        ticker.add(delay, false, task);
    }

    /** Runs the next part of an asynchronous call. A call that outlasts the client ends on the common pool. */
    public void resume(Runnable call) {
        async.execute(call);
    }

    /** Runs user code that may block. If this is a thread of the pool for asynchronous calls, a spare stands in for it. */
    public static @Nullable Object mayBlock(Supplier<@Nullable Object> work) {
        class Blocker implements ForkJoinPool.ManagedBlocker {
            @Nullable
            Object result;

            @Override
            public boolean block() {
                result = work.get();
                return true;
            }

            @Override
            public boolean isReleasable() {
                return false;
            }
        }
        Blocker blocker = new Blocker();
        try {
            ForkJoinPool.managedBlock(blocker);
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(closing);
        }
        return blocker.result;
    }

    /** Starts a blocking task, unless the one that {@code running} stands for has not ended, or no thread is free. */
    public void startOnce(AtomicBoolean running, Runnable task) {
        if (!running.compareAndSet(false, true)) {
            return;
        }
        boolean started = false;
        try {
            workers.execute(() -> {
                try {
                    task.run();
                } catch (Throwable failure) {
                    Ticker.report(failure);
                } finally {
                    running.set(false);
                }
            });
            started = true;
        } catch (RejectedExecutionException busy) {
            // The caller asks again at its next tick.
        } finally {
            if (!started) {
                running.set(false);
            }
        }
    }

    /** Ends the threads. The timer's stays for as long as a call in flight still has a deadline on it. */
    public void close() {
        ticker.close();
        alarms.close();
        workers.shutdownNow();
        async.close();
    }
}
