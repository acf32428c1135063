package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.internal.redis.RedisFailure;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * WaitStep for replies. It gives up when the node has been silent for the timeout; while replies to earlier requests keep
 * coming, it waits up to ten times that. An interrupt is kept for later, since the wait is short and an eviction must
 * know its outcome.
 */
final class ReplyTimeout {
    private static final int BUSY_TIMEOUTS = 10;
    private static final long PAUSE_NANOS = Duration.ofMillis(100).toNanos();

    final YieldBeforePark lingering = new YieldBeforePark();

    private final long timeout;
    private final RedisFailure timedOut;

    ReplyTimeout(Duration timeout) {
        this.timeout = timeout.toNanos();
        this.timedOut = RedisFailure.unanswered("no reply within " + timeout.toMillis() + " ms");
    }

    /**
     * Returns the reply, or throws {@link RedisFailure}.
     *
     * @param since when the request was sent; requests sent together share it, and so share one timeout
     */
    <T> @Nullable T await(CompletableFuture<T> reply, @Nullable Node node, long since) {
        if (!reply.isDone() && node != null) {
            lingering.linger(reply, node.pipeline);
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
                        if (reply instanceof PendingReply) {
                            // If it is still queued it is dropped, or a slow link would fall ever further behind.
                            reply.completeExceptionally(timedOut);
                        }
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
}
