package io.github.cacheclient.internal.redis;

import io.github.cacheclient.CacheClientException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Waits for replies. It gives up when the node has been silent for the timeout; while replies to earlier requests keep
 * coming, it waits up to ten times that. An interrupt is kept for later, since the wait is short and an eviction must
 * know its outcome.
 */
final class Patience {
    private static final int YIELDS = 3;

    /** At this many waits a second, callers can be doing little else, and parking them is the main cost. */
    private static final long CROWDED_RATE = 30_000L * Runtime.getRuntime().availableProcessors();

    private static final int BUSY_TIMEOUTS = 10;
    private static final long PAUSE_NANOS = Duration.ofMillis(100).toNanos();

    private final long timeout;
    private final RedisFailure timedOut;
    private final LongAdder waits = new LongAdder();
    private long lastTick = System.nanoTime();
    private volatile boolean crowded;

    Patience(Duration timeout) {
        this.timeout = timeout.toNanos();
        this.timedOut = RedisFailure.unanswered("no reply within " + timeout.toMillis() + " ms");
    }

    /** Whether a request may be left unflushed: its caller flushes after a yield, if nobody else has. */
    boolean isCrowded() {
        return crowded;
    }

    void tick(long now) {
        crowded = waits.sumThenReset() * 1e9 / Math.max(1, now - lastTick) > CROWDED_RATE;
        lastTick = now;
    }

    /**
     * Returns the reply, or throws {@link RedisFailure}.
     *
     * @param since when the request was sent; requests sent together share it, and so share one timeout
     */
    <T> @Nullable T await(CompletableFuture<T> reply, @Nullable Node node, long since) {
        if (!reply.isDone() && node != null) {
            mingle(reply, node);
        }
        boolean interrupted = false;
        boolean excused = false;
        long limit = since + timeout;
        try {
            while (true) {
                long left = reply.isDone() ? 0 : limit - System.nanoTime();
                try {
                    return reply.get(left, TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (TimeoutException e) {
                    long now = System.nanoTime();
                    long silentUntil = node == null ? now : node.pipeline.lastReply() + timeout;
                    if (silentUntil - now > 0 && now - since < BUSY_TIMEOUTS * timeout) {
                        limit = silentUntil;
                    } else if (left > 0 && now - limit > PAUSE_NANOS && !excused) {
                        // We overslept, so this JVM was paused, and the reply may be lying in the socket.
                        excused = true;
                        limit = now + PAUSE_NANOS;
                    } else {
                        throw timedOut;
                    }
                } catch (ExecutionException | CancellationException e) {
                    throw e.getCause() instanceof CacheClientException wrongType
                            ? new CacheClientException(String.valueOf(wrongType.getMessage()), null)
                            : RedisFailure.of(e);
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /**
     * In a crowd, lets the other callers add their requests before flushing, and then run until the reply is there.
     * Anywhere else a yield would hand a whole time slice to whatever else is running.
     */
    @SuppressWarnings("ThreadPriorityCheck") // Yielding is only a shortcut; parking is what is relied on.
    private void mingle(CompletableFuture<?> reply, Node node) {
        waits.increment();
        for (int i = 0; i < YIELDS && !reply.isDone(); i++) {
            if (crowded) {
                Thread.yield();
            }
            node.pipeline.flush();
        }
    }
}
