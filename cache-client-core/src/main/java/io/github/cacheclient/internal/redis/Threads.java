package io.github.cacheclient.internal.redis;

import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** The client's background threads: one timer, which never blocks, and a pool for connecting and replaying. */
@SuppressWarnings("FutureReturnValueIgnored") // Tasks report their own failures, and end with the pools.
public final class Threads {
    private static final Logger log = LoggerFactory.getLogger(Threads.class);

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(named("timer"));
    private final ExecutorService blocking = pool("worker", 64);

    public Threads() {}

    /** A pool with no queue, whose idle threads end. */
    public static ExecutorService pool(String name, int maxThreads) {
        return new ThreadPoolExecutor(0, maxThreads, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), named(name));
    }

    private static ThreadFactory named(String name) {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("cache-client-" + name + "-");
        threads.setDaemon(true);
        return threads;
    }

    /** Repeats a task that does not block. */
    public void every(Duration period, Runnable task) {
        timer.scheduleWithFixedDelay(() -> logged(task), period.toNanos(), period.toNanos(), TimeUnit.NANOSECONDS);
    }

    public void after(Duration delay, Runnable task) {
        timer.schedule(() -> logged(task), delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    /** Starts a blocking task, unless the one that {@code running} stands for has not ended, or no thread is free. */
    public void startOnce(AtomicBoolean running, Runnable task) {
        if (running.compareAndSet(false, true)) {
            try {
                blocking.execute(() -> {
                    logged(task);
                    running.set(false);
                });
            } catch (RejectedExecutionException e) {
                running.set(false);
            }
        }
    }

    private static void logged(Runnable task) {
        try {
            task.run();
        } catch (Throwable e) { // Even after an OutOfMemoryError the task must run again.
            log.error("A background task of the cache failed, and will be tried again", e);
        }
    }

    public void close() {
        timer.shutdownNow();
        blocking.shutdownNow();
    }
}
