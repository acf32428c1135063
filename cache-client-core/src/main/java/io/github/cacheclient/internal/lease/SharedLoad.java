package io.github.cacheclient.internal.lease;

import io.github.cacheclient.internal.concurrent.CallLifetime;
import io.github.cacheclient.internal.redis.Key;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The load of one key, which other callers in this JVM may wait for. */
public final class SharedLoad {
    /** Never fails. A load that is given up, or outlasts the load timeout, completes with {@link Result#NONE}. */
    public final CompletableFuture<Result> result = new CompletableFuture<>();

    public final Owner owner;

    /** The name of the fence that it runs behind; null in an outage. Only callers who saw that fence may share it. */
    public final @Nullable String fence;

    /** What it is found by while Redis is in reach; null in an outage. */
    final @Nullable String name;

    /** The lease that it renews and frees; null if it runs behind somebody else's. */
    final @Nullable Lease lease;

    long renewedAt;
    private volatile boolean outlivesCall;

    SharedLoad(Owner owner, @Nullable String fence, @Nullable String name, @Nullable Lease lease) {
        this.owner = owner;
        this.fence = fence;
        this.name = name;
        this.lease = lease;
        this.renewedAt = owner.since;
    }

    /** Keeps the lease after the call has returned, because the reply to its write-back will end the load. */
    public void outliveCall() {
        outlivesCall = true;
    }

    public boolean outlivesCall() {
        return outlivesCall;
    }

    boolean isLeftBehind() {
        return owner.call.ended && !outlivesCall;
    }

    /** Says whether its write-back replaces its lease, which then needs no freeing. */
    public boolean isFencedByItsLease() {
        return lease != null && lease.token().equals(fence);
    }

    /**
     * The call that runs a load.
     *
     * @param since when it claimed the load
     * @param deadline when the load stops being worth waiting for
     * @param batch whether the loader gets other ids too, any of which may hold it up
     * @param holdsConnection whether it has a database connection already, and so cannot be starved of one
     * @param waitable whether others may wait for it, and not only reuse its result
     */
    public record Owner(
            CallLifetime call, long since, long deadline, boolean batch, boolean holdsConnection, boolean waitable) {}

    /** How a load ended. */
    public static final class Result {
        /** There is nothing to share, so those who waited look again. */
        public static final Result NONE = new Result(null, null, Set.of());

        /** The stored form of the value, which each caller decodes for itself. */
        public final byte @Nullable [] content;

        public final @Nullable Throwable failure;

        /** The keys that the failed loader was called for. Any one of them may have been the cause. */
        public final Set<Key> failedKeys;

        private Result(byte @Nullable [] content, @Nullable Throwable failure, Set<Key> failedKeys) {
            this.content = content;
            this.failure = failure;
            this.failedKeys = failedKeys;
        }

        public static Result of(byte[] content) {
            return new Result(content, null, Set.of());
        }

        public static Result failed(Throwable failure, Set<Key> keys) {
            return new Result(null, failure, keys);
        }
    }
}
