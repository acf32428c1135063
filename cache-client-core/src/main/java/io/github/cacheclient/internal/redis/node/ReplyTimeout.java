package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.RedisFailure;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Fails each reply that is overdue, so that nobody who waits for one needs a timeout of their own.
 *
 * <p>A reply is overdue when its node has been silent for the timeout. While replies to earlier requests keep coming,
 * it gets up to ten times that, and while its own is arriving, up to 120 times. Replies on the other sockets of a pool
 * earn it nothing. A request that times out while it is still queued is dropped unsent, or a slow connection would fall
 * ever further behind.
 */
final class ReplyTimeout {
    private static final int BUSY_TIMEOUTS = 10;
    private static final int ARRIVING_TIMEOUTS = 120;
    private static final long PAUSE_NANOS = Duration.ofMillis(100).toNanos();

    private final Queue<PendingReply> pending = new ConcurrentLinkedQueue<>();
    private final long timeout;
    private final RedisFailure timedOut;
    private long lastTick = System.nanoTime();
    private volatile boolean closed;

    ReplyTimeout(Duration timeout) {
        this.timeout = timeout.toNanos();
        this.timedOut = RedisFailure.unanswered("no reply within " + timeout.toMillis() + " ms");
    }

    void watch(PendingReply reply) {
        pending.add(reply);
        if (closed) {
            close();
        }
    }

    void tick(long now) {
        boolean paused = now - lastTick > PAUSE_NANOS;
        lastTick = now;
        pending.removeIf(reply -> reply.isDone() ? wakeDependents(reply) : expire(reply, now, paused));
    }

    /** An error can stop a future between taking its result and telling those who wait. Completing it again tells them. */
    private static boolean wakeDependents(PendingReply done) {
        if (done.getNumberOfDependents() > 0) {
            done.complete(null);
        }
        return true;
    }

    /** Fails the reply if it is overdue, and says whether it was. */
    private boolean expire(PendingReply reply, long now, boolean paused) {
        Pipeline.Round round = reply.round;
        String fault = round == null ? null : round.wire.fault;
        if (fault != null) {
            reply.completeExceptionally(RedisFailure.unanswered(fault));
            return true;
        }
        if (paused && reply.excusedAt == null) {
            // This JVM stood still, so the reply may be lying in the socket.
            reply.excusedAt = now;
        }
        long age = now - reply.madeAt - reply.request.uploadNanos();
        if (age < timeout || (reply.excusedAt != null && now - reply.excusedAt < PAUSE_NANOS)) {
            return false;
        }
        Node node = reply.node;
        int timeouts = round != null && round.isReceiving() ? ARRIVING_TIMEOUTS : BUSY_TIMEOUTS;
        boolean stuck = round != null && round.isStuck(now, timeout);
        if (!stuck && node != null && node.pipeline.hasProgressed(now, timeout) && age / timeouts < timeout) {
            return false;
        }
        reply.completeExceptionally(timedOut);
        return true;
    }

    /** Fails what is pending, and all that comes later, since no tick will. */
    void close() {
        closed = true;
        for (PendingReply reply = pending.poll(); reply != null; reply = pending.poll()) {
            reply.completeExceptionally(RedisFailure.unanswered("the client has been closed"));
        }
    }
}
