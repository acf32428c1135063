package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Gives an unconditional write a deadline on the server's own clock, so that it cannot apply after its sender has given
 * up. Each reply tells the clock, and the first write to a node is refused to learn it; no two clocks need agree.
 */
final class ServerClocks {
    private static final int ATTEMPTS = 3;

    private final long timeoutMillis;

    ServerClocks(Duration timeout) {
        this.timeoutMillis = timeout.toMillis();
    }

    /** Calls {@code write} with a deadline. Its reply is the server's clock, negated if the deadline had passed. */
    CompletableFuture<@Nullable Void> write(@Nullable Node node, LongFunction<PendingReply> write) {
        return write(node, write, ATTEMPTS);
    }

    private CompletableFuture<@Nullable Void> write(
            @Nullable Node node, LongFunction<PendingReply> write, int attempts) {
        if (node == null || attempts == 0) {
            return CompletableFuture.failedFuture(RedisFailure.unsent("the write did not reach Redis in time"));
        }
        Long offset = node.clockOffset;
        return write.apply(offset == null ? 0 : localMillis() + offset + timeoutMillis)
                .thenCompose(reply -> {
                    long clock = Replies.number(reply);
                    // The offset is taken after the reply, so it runs behind the server and a deadline is never too
                    // late.
                    node.clockOffset = Math.abs(clock) - localMillis();
                    return clock > 0 ? Futures.done() : write(node, write, attempts - 1);
                });
    }

    private static long localMillis() {
        return System.nanoTime() / 1_000_000;
    }
}
