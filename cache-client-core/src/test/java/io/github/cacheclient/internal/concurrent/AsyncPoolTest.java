package io.github.cacheclient.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AsyncPoolTest {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final List<ExecutorService> made = new ArrayList<>();
    private final CompletableFuture<String> ran = new CompletableFuture<>();

    @AfterEach
    void endThreads() {
        made.forEach(ExecutorService::shutdownNow);
    }

    @Test
    void aPartThatThePoolNeverRunsGoesToANewPool() {
        AsyncPool async = new AsyncPool(() -> keep(
                made.isEmpty()
                        ? new ForkJoinPool(1, noThreadFor -> null, null, true)
                        : AsyncPool.forkJoinPools().get()));
        async.execute(() -> ran.complete(Thread.currentThread().getName()));

        async.replaceIfStuck();
        assertThat(made).hasSize(1);
        async.replaceIfStuck();

        assertThat(ran).succeedsWithin(PATIENCE).asString().startsWith("cache-client-async-");
        assertThat(made.get(0).isShutdown()).isTrue();
    }

    @Test
    void aPoolWhoseThreadsAreAllBusyIsKept() throws InterruptedException {
        AsyncPool async = new AsyncPool(() -> keep(Executors.newFixedThreadPool(AsyncPool.THREADS)));
        CountDownLatch busy = new CountDownLatch(AsyncPool.THREADS);
        CompletableFuture<String> gate = new CompletableFuture<>();
        for (int i = 0; i < AsyncPool.THREADS; i++) {
            async.execute(() -> {
                busy.countDown();
                gate.join();
            });
        }
        busy.await();
        async.execute(() -> ran.complete("last"));

        async.replaceIfStuck();
        async.replaceIfStuck();
        gate.complete("open");

        assertThat(ran).succeedsWithin(PATIENCE);
        assertThat(made).hasSize(1);
    }

    private ExecutorService keep(ExecutorService pool) {
        made.add(pool);
        return pool;
    }
}
