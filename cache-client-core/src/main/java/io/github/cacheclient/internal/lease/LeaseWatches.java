package io.github.cacheclient.internal.lease;

import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.Redis;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Polls the leases of other instances, and write intents, once for all the callers in this JVM who wait for each. */
@SuppressWarnings("FutureReturnValueIgnored") // Each poll hands its outcome to the watch.
public final class LeaseWatches {
    private static final long SHORTEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_PAUSE = TimeUnit.MILLISECONDS.toNanos(50);

    /** The pause between polls is this share of the time waited, so it adds a 64th to a wait at most. */
    private static final int PAUSE_DIVISOR = 64;

    private final Redis redis;
    private final Time time;
    private final Map<List<Object>, Watch> byToken = new ConcurrentHashMap<>();

    public LeaseWatches(Redis redis, Time time) {
        this.redis = redis;
        this.time = time;
        time.every(Duration.ofMillis(100), () -> byToken.values().forEach(Watch::endIfUnwanted));
    }

    /**
     * Returns what the lease's key holds once the lease has gone. The future fails if Redis does, and is cancelled once
     * the {@code deadline} of everyone who asked has passed.
     */
    public CompletableFuture<@Nullable Object> watch(Fence lease, int expectedBytes, long deadline) {
        Watch mine = new Watch(lease, expectedBytes, deadline);
        Watch shared = byToken.merge(mine.name, mine, (earlier, later) -> earlier.extendedTo(deadline));
        if (shared == mine) {
            mine.pause();
        }
        return shared.content;
    }

    private final class Watch {
        private final CompletableFuture<@Nullable Object> content = new CompletableFuture<>();
        private final long since = time.nanos();
        private final Fence lease;

        /** One write intent can stand in many keys. */
        private final List<Object> name;

        private final int expectedBytes;
        private volatile long deadline;

        Watch(Fence lease, int expectedBytes, long deadline) {
            this.lease = lease;
            this.name = List.of(lease.key, lease.name);
            this.expectedBytes = expectedBytes;
            this.deadline = deadline;
        }

        Watch extendedTo(long wanted) {
            if (wanted - deadline > 0) {
                deadline = wanted;
            }
            return this;
        }

        void pause() {
            long pause = (time.nanos() - since) / PAUSE_DIVISOR;
            time.sleep(Math.max(SHORTEST_PAUSE, Math.min(pause, LONGEST_PAUSE)))
                    .thenCompose(woken -> redis.send(Request.get(lease.key, expectedBytes)))
                    .thenAccept(this::saw)
                    .exceptionally(failure -> {
                        byToken.remove(name, this);
                        content.completeExceptionally(failure);
                        return null;
                    });
        }

        private void saw(@Nullable Object reply) {
            if (!Arrays.equals(lease.content, (byte[]) reply)) {
                byToken.remove(name, this);
                content.complete(reply);
            } else if (!endIfUnwanted()) {
                pause();
            }
        }

        boolean endIfUnwanted() {
            if (time.nanos() - deadline > 0) {
                byToken.remove(name, this);
                content.cancel(false);
            }
            return content.isDone();
        }
    }
}
