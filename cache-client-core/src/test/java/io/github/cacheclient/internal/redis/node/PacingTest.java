package io.github.cacheclient.internal.redis.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.driver.Connection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * When a round leaves for a distant Redis. The pauses last microseconds, so a round that has "just" left is dated in the
 * future, and no test depends on how fast it runs.
 */
class PacingTest implements Connection, Time {
    private static final long HOUR = Duration.ofHours(1).toNanos();
    private static final int MANY = 32;

    private final List<String> sent = new ArrayList<>();
    private final Queue<CompletableFuture<Void>> alarms = new ArrayDeque<>();
    private final Wire wire = new Wire(this);
    private final Pipeline pipeline = new Pipeline(false, this, PendingReply::completeExceptionally);

    @BeforeEach
    void answerManyRoundsSlowly() {
        pipeline.use(wire);
        for (int i = 0; i < 300; i++) {
            leftLongAgo(1);
            wire.roundAnswered(nanos() - HOUR, 1, false);
        }
    }

    private void justLeft(int requests) {
        wire.roundSent(nanos() + HOUR, requests, false, 0);
    }

    private void leftLongAgo(int requests) {
        wire.roundSent(nanos() - HOUR, requests, false, 0);
    }

    private void read(String key) {
        pipeline.add(new PendingReply(Request.get(new Key(Request.bytes(key)), 0)));
        pipeline.flush();
    }

    @Test
    void aRequestLeavesAtOnceWhileFewRepliesAreOwed() {
        justLeft(MANY);
        wire.roundAnswered(nanos() - HOUR, MANY, false);
        justLeft(MANY - 1);

        read("a");

        assertThat(sent).containsExactly("GET");
        assertThat(alarms).isEmpty();
    }

    @Test
    void aRequestLeavesAtOnceAfterAPauseThoughManyRepliesAreOwed() {
        leftLongAgo(MANY);

        read("a");

        assertThat(sent).containsExactly("GET");
    }

    @Test
    void requestsBehindManyLeaveTogetherAtAnAlarmWithoutWaitingForAReply() {
        justLeft(MANY);
        read("a");
        read("b");
        assertThat(sent).isEmpty();
        assertThat(alarms).isNotEmpty();

        leftLongAgo(1);
        alarms.remove().complete(null);

        assertThat(sent).containsExactly("MGET");
    }

    @Test
    void oneQuickAnswerShowsThatRedisIsNearAndNeedsNoAlarms() {
        justLeft(1);
        wire.roundAnswered(nanos() + HOUR, 1, false);
        justLeft(MANY);

        read("a");

        assertThat(sent).isEmpty();
        assertThat(alarms).isEmpty();
    }

    @Override
    public void send(List<Call> calls) {
        calls.forEach(call -> sent.add(call.request().command));
    }

    @Override
    public int depth() {
        return Integer.MAX_VALUE;
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean onInvalidation(Consumer<List<?>> keys) {
        return false;
    }

    @Override
    public void close() {}

    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public CompletableFuture<Void> sleep(long nanos) {
        CompletableFuture<Void> alarm = new CompletableFuture<>();
        alarms.add(alarm);
        return alarm;
    }

    @Override
    public void every(Duration period, Runnable task) {
        throw new UnsupportedOperationException();
    }
}
