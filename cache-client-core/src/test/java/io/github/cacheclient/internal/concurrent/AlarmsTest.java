package io.github.cacheclient.internal.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class AlarmsTest {
    /** This is less than the time after which the thread looks by itself, so a lost wake-up fails a test. */
    private static final Duration PATIENCE = Duration.ofSeconds(9);

    private static final long NEVER = Long.MAX_VALUE;

    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final AtomicBoolean noRoomForThreads = new AtomicBoolean();
    private final Alarms alarms = new Alarms(task -> {
        Thread thread = new Thread(task, "alarms") {
            @Override
            public synchronized void start() {
                if (noRoomForThreads.get()) {
                    throw new OutOfMemoryError("unable to create native thread");
                }
                threads.add(this);
                super.start();
            }
        };
        thread.setDaemon(true);
        return thread;
    });

    @AfterEach
    void close() {
        alarms.close();
    }

    private void awaitThreadsIn(Thread.State state) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(PATIENCE)
                .until(() -> threads.stream().allMatch(thread -> thread.getState() == state));
    }

    @Test
    void anEarlierAlarmWakesTheThreadThatWaitsForALaterOne() {
        CompletableFuture<Void> later = alarms.after(NEVER);
        awaitThreadsIn(Thread.State.TIMED_WAITING);

        assertThat(alarms.after(1_000)).succeedsWithin(PATIENCE);

        assertThat(later).isNotDone();
        later.complete(null);
    }

    @Test
    void alarmsFromManyThreadsAllRingAndNoneEarly() {
        List<CompletableFuture<Long>> lateness = IntStream.range(0, 10_000)
                .parallel()
                .mapToObj(i -> {
                    long delay = (i % 50) * 100_000L;
                    long due = System.nanoTime() + delay;
                    return alarms.after(delay).thenApply(rung -> System.nanoTime() - due);
                })
                .toList();

        assertThat(Futures.all(lateness)).succeedsWithin(PATIENCE);
        assertThat(lateness).allMatch(nanos -> nanos.join() >= 0);
        assertThat(threads).hasSize(1);
    }

    @Test
    void anAlarmThatIsCompletedEarlyDoesNotKeepTheThreadAfterClosing() {
        alarms.after(NEVER).complete(null);

        alarms.close();

        assertThat(threads).hasSize(1);
        awaitThreadsIn(Thread.State.TERMINATED);
    }

    @Test
    void aCallThatOutlastsTheClientStillGetsItsAlarm() {
        assertThat(alarms.after(0)).succeedsWithin(PATIENCE);
        alarms.close();
        awaitThreadsIn(Thread.State.TERMINATED);

        assertThat(alarms.after(1_000)).succeedsWithin(PATIENCE);
        awaitThreadsIn(Thread.State.TERMINATED);
    }

    @Test
    void aThreadThatCouldNotStartIsStartedLater() {
        noRoomForThreads.set(true);
        assertThatThrownBy(() -> alarms.after(0).join()).isInstanceOf(OutOfMemoryError.class);
        noRoomForThreads.set(false);

        alarms.startIfNeeded();

        assertThat(threads).hasSize(1);
    }
}
