package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.redis.Key;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The write-backs that have been sent, and that no caller waits for.
 *
 * <p>A read can reach Redis ahead of one, on another socket or while a script is sent again. It then finds the lease that
 * the write-back is about to replace, and takes the value from here. An eviction removes that lease, so it is never missed.
 */
final class WriteBacks {
    private static final int MAX_PENDING = 2_048;
    private static final int MAX_BYTES_EACH = 32 << 10;

    private final Map<Key, Pending> pending = new ConcurrentHashMap<>();

    WriteBacks(Time time) {
        // An error can cut the callback short that removes an entry.
        time.every(Duration.ofMillis(100), () -> pending.values().removeIf(write -> write.reply.isDone()));
    }

    /** Says whether the backlog can take this content. If not, the caller waits, which slows it to Redis's pace. */
    boolean hasRoomFor(byte[] content) {
        return content.length <= MAX_BYTES_EACH && pending.size() < MAX_PENDING;
    }

    /**
     * Keeps a write-back until Redis has answered it, and then runs {@code afterwards} on the thread that heard. Returns
     * false if the key has one already. An eviction has then voided either of the two, and only Redis knows which.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The reply has its own timeout, and afterwards looks at it.
    boolean tryAdd(Key key, Fence lease, byte[] content, CompletableFuture<?> reply, Runnable afterwards) {
        Pending write = new Pending(lease, content, reply);
        if (pending.putIfAbsent(key, write) != null) {
            return false;
        }
        reply.whenComplete((stored, failure) -> {
            afterwards.run();
            pending.remove(key, write);
        });
        return true;
    }

    /** Ask before the read is sent: a write-back that has gone by its reply may still have come after it. */
    @Nullable
    Pending of(Key key) {
        return pending.isEmpty() ? null : pending.get(key);
    }

    boolean isDrained() {
        return pending.isEmpty();
    }

    /** One write-back. */
    static final class Pending {
        private final Fence lease;
        private final byte[] content;
        private final CompletableFuture<?> reply;

        private Pending(Fence lease, byte[] content, CompletableFuture<?> reply) {
            this.lease = lease;
            this.content = content;
            this.reply = reply;
        }

        /** Returns what a key that was seen to hold {@code held} holds once this has arrived. */
        byte @Nullable [] over(byte @Nullable [] held) {
            return Arrays.equals(held, lease.content) ? content : held;
        }
    }
}
