package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gives an unconditional write a deadline on the server's own clock, so that it cannot apply after its sender has given
 * up. A write that is refused as late tells the clock, and is sent again.
 */
final class TimedWrites {
    private static final int ATTEMPTS = 3;

    private final Router router;
    private final Evictions evictions;
    private final Function<Request, PendingReply> send;
    private final long timeoutNanos;

    TimedWrites(Router router, Evictions evictions, Function<Request, PendingReply> send, Duration timeout) {
        this.router = router;
        this.evictions = evictions;
        this.send = send;
        this.timeoutNanos = timeout.toNanos();
    }

    CompletableFuture<@Nullable Void> put(Key key, Key other, byte[] content, long ttlMillis) {
        long allowed = timeoutNanos + Request.uploadNanos(content.length);
        Fallbacks.Fallback removal =
                evictions.fallbacks.arm(() -> evictions.tidy(key, Request.of(Script.EVICT, key, key)));
        return write(
                        key,
                        allowed,
                        deadline -> Request.of(Script.PUT, key, other, content, ttlMillis, deadline),
                        ATTEMPTS)
                .whenComplete((written, failure) -> {
                    if (failure == null
                            || Futures.cause(failure) instanceof CacheClientException
                            || !RedisFailure.of(failure).outcomeUnknown()) {
                        removal.cancelled = true;
                    } else {
                        // A broken connection fails it before its deadline, so it can still land after the caller's
                        // eviction.
                        removal.dueAt = System.nanoTime() + allowed;
                    }
                });
    }

    /** The reply to the request is the server's clock, negated if the deadline had passed, and 0 at a write intent. */
    private CompletableFuture<@Nullable Void> write(
            Key key, long allowedNanos, LongFunction<Request> withDeadline, int attempts) {
        Node node = router.route(key);
        if (node == null || attempts == 0) {
            return CompletableFuture.failedFuture(RedisFailure.unsent("the write did not reach Redis in time"));
        }
        long deadline = node.clock.isKnown() ? node.clock.millis() + TimeUnit.NANOSECONDS.toMillis(allowedNanos) : 0;
        PendingReply sent = send.apply(withDeadline.apply(deadline));
        return sent.thenCompose(reply -> {
            long clock = Replies.number(reply);
            if (clock == 0) {
                throw RedisFailure.unsent("a transaction is committing a change of the key");
            }
            node.clock.observe(Math.abs(clock), sent.madeAt);
            return clock > 0 ? Futures.done() : write(key, allowedNanos, withDeadline, attempts - 1);
        });
    }
}
