package io.github.cacheclient;

import io.github.cacheclient.internal.concurrent.Threads;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs the background rebuilds of {@link Strategy#LOGICAL_EXPIRE}. To use a pool of your own, pass
 * {@code pool::execute}.
 *
 * <p>This is not an {@link java.util.concurrent.Executor}, because a bean of that type would switch off Spring Boot's
 * own task executor.
 */
@FunctionalInterface
public interface RebuildExecutor extends AutoCloseable {

    /** Returns the default executor, which starts up to 10 daemon threads on demand, and queues 1,000 rebuilds. */
    static RebuildExecutor bounded() {
        ThreadFactory threads = Threads.named("rebuild");
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(10, 10, 1, TimeUnit.MINUTES, new ArrayBlockingQueue<>(1_000), threads);
        pool.allowCoreThreadTimeOut(true);
        return new RebuildExecutor() {
            @Override
            public void execute(Runnable rebuild) {
                pool.execute(rebuild);
            }

            @Override
            public void close() {
                pool.shutdownNow();
            }
        };
    }

    /** Runs {@code rebuild} on another thread, or throws to reject it. The old value is served either way. */
    void execute(Runnable rebuild);

    /** Stops the executor's threads. The client does not call this on an executor that it was given. */
    @Override
    default void close() {}
}
