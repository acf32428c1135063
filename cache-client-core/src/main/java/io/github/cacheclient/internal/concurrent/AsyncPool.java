package io.github.cacheclient.internal.concurrent;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs the parts of asynchronous calls on a fork-join pool, which stands in for a thread that blocks in a {@code join}.
 *
 * <p>A full heap can make such a pool lose count of its threads, after which it takes tasks and never runs them. So the
 * parts wait in a queue of their own, and a pool that leaves them there is replaced.
 */
final class AsyncPool {
    static final int THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());

    /** A pool starts this many more at most, to stand in for threads that a loader or a {@code join} holds. */
    private static final int SPARE_THREADS = 256;

    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicInteger busyThreads = new AtomicInteger();
    private final Runnable runWaiting = this::runWaiting;
    private final Supplier<ExecutorService> pools;
    private volatile ExecutorService pool;
    private @Nullable Runnable firstAtLastCheck;

    AsyncPool(Supplier<ExecutorService> pools) {
        this.pools = pools;
        this.pool = pools.get();
    }

    /** Returns a source of pools whose threads have the caller's class loader. */
    static Supplier<ExecutorService> forkJoinPools() {
        ClassLoader applications = Thread.currentThread().getContextClassLoader();
        AtomicInteger started = new AtomicInteger();
        ForkJoinPool.ForkJoinWorkerThreadFactory threads = pool -> {
            ForkJoinWorkerThread thread = newWorker(pool);
            if (thread != null) {
                thread.setName("cache-client-async-" + started.incrementAndGet());
                thread.setContextClassLoader(applications);
            }
            return thread;
        };
        int most = THREADS + SPARE_THREADS;
        return () -> new ForkJoinPool(
                THREADS, threads, null, true, 0, most, 1, saturated -> true, Threads.IDLE_SECONDS, TimeUnit.SECONDS);
    }

    /**
     * A worker always inherits thread-locals from the thread that constructs it, so one with none does that. The result is
     * null if that thread dies.
     */
    private static @Nullable ForkJoinWorkerThread newWorker(ForkJoinPool pool) {
        AtomicReference<@Nullable ForkJoinWorkerThread> made = new AtomicReference<>();
        Thread maker = Threads.start(
                "starter", () -> made.set(ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool)));
        // This may be an event loop, which must not park.
        while (made.get() == null && maker.isAlive()) {
            Thread.onSpinWait();
        }
        return made.get();
    }

    /** Runs a part of a call. After {@link #close}, that happens on the common pool. */
    void execute(Runnable part) {
        waiting.add(part);
        askForThread();
    }

    private void askForThread() {
        try {
            pool.execute(runWaiting);
        } catch (RejectedExecutionException closed) {
            ForkJoinPool.commonPool().execute(runWaiting);
        }
    }

    private void runWaiting() {
        busyThreads.incrementAndGet();
        try {
            for (Runnable part = waiting.poll(); part != null; part = waiting.poll()) {
                part.run();
            }
        } finally {
            busyThreads.decrementAndGet();
        }
    }

    /** Replaces the pool if a part has waited since the last check, although a thread should have been free for it. */
    void replaceIfStuck() {
        Runnable first = waiting.peek();
        if (first != null && first == firstAtLastCheck && busyThreads.get() < THREADS) {
            ExecutorService stuck = pool;
            pool = pools.get();
            waiting.forEach(part -> askForThread());
            stuck.shutdown();
        }
        firstAtLastCheck = first;
    }

    void close() {
        pool.shutdown();
    }
}
