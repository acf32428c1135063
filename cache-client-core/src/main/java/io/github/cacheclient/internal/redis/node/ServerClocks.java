package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.RedisFailure;
import java.time.Duration;
import java.util.function.LongUnaryOperator;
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

    /** Calls {@code write} with a deadline; it returns the server's clock, negated if the deadline had passed. */
    void write(@Nullable Node node, LongUnaryOperator write) {
        for (int attempt = 0; node != null && attempt < ATTEMPTS; attempt++) {
            Long offset = node.clockOffset;
            long clock = write.applyAsLong(offset == null ? 0 : localMillis() + offset + timeoutMillis);
            // Taken after the reply, so the estimate runs behind the server and a deadline is never too late.
            node.clockOffset = Math.abs(clock) - localMillis();
            if (clock > 0) {
                return;
            }
        }
        throw RedisFailure.unsent("the write did not reach Redis in time");
    }

    private static long localMillis() {
        return System.nanoTime() / 1_000_000;
    }
}
