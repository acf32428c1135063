package io.github.cacheclient.behaviour;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds threads until the test opens it. */
final class Gate {
    private final AtomicInteger arrivals = new AtomicInteger();
    private final CountDownLatch opened = new CountDownLatch(1);

    void pass() {
        arrivals.incrementAndGet();
        try {
            opened.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    <T> T passWith(T result) {
        pass();
        return result;
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // It stands in for any loader.
    <T> T passAndThrow(RuntimeException failure) {
        pass();
        throw failure;
    }

    void awaitArrivals(int count) {
        OnRedis.until(() -> arrivals.get() >= count);
    }

    int arrivals() {
        return arrivals.get();
    }

    void open() {
        opened.countDown();
    }
}
