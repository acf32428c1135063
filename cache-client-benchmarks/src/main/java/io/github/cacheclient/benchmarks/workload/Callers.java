package io.github.cacheclient.benchmarks.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;

/** Threads that start together. The failure of any is the failure of the turn. */
final class Callers {
    private final List<FutureTask<Boolean>> tasks = new ArrayList<>();

    interface Body {
        void run(int index) throws Exception;
    }

    static Callers start(int count, Body body) {
        return new Callers(count, Thread::new, body);
    }

    Callers(int count, ThreadFactory threads, Body body) {
        CountDownLatch startSignal = new CountDownLatch(1);
        for (int i = 0; i < count; i++) {
            int index = i;
            FutureTask<Boolean> task = new FutureTask<>(() -> {
                startSignal.await();
                body.run(index);
                return true;
            });
            tasks.add(task);
            threads.newThread(task).start();
        }
        startSignal.countDown();
    }

    /** Waits for all of them, even if one has failed. */
    void join() throws InterruptedException, ExecutionException {
        ExecutionException failure = null;
        for (FutureTask<Boolean> task : tasks) {
            try {
                task.get();
            } catch (ExecutionException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
