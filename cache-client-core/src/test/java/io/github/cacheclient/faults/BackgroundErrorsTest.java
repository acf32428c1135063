package io.github.cacheclient.faults;

import io.github.cacheclient.internal.concurrent.Threads;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A background task outlives whatever it throws, and so do the tasks beside it. */
class BackgroundErrorsTest extends FaultTest {
    private final Threads threads = new Threads(true);
    private final AtomicInteger runs = new AtomicInteger();

    BackgroundErrorsTest() {
        own(threads::close);
    }

    @Test
    void aRepeatedTaskGoesOnAfterErrors() {
        threads.every(Duration.ZERO, this::failTwice);

        eventually().until(() -> runs.get() > 3);
    }

    @Test
    void aDelayedTaskIsTriedUntilItSucceeds() {
        threads.after(Duration.ZERO, this::failTwice);

        eventually().until(() -> runs.get() == 3);
    }

    @Test
    void aBlockingTaskCanBeStartedAgainAfterAnError() {
        AtomicBoolean running = new AtomicBoolean();

        threads.every(Duration.ZERO, () -> threads.startOnce(running, this::failTwice));

        eventually().until(() -> runs.get() > 3);
    }

    /** The second error throws another as it is logged, as happens when the heap is full. */
    private void failTwice() {
        int run = runs.incrementAndGet();
        if (run == 1) {
            throw new StackOverflowError("caused by the test");
        }
        if (run == 2) {
            throw new OutOfMemoryError() {
                @Override
                public String getMessage() {
                    throw new OutOfMemoryError("caused by the test");
                }
            };
        }
    }
}
