package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A request that has been submitted, and its reply to come. The reply times out by itself. */
public final class PendingReply extends CompletableFuture<@Nullable Object> {
    final Request request;

    /** The queued evictions that must not hold the key; null for the evictions themselves. */
    final @Nullable EvictionQueue heldBackBy;

    final long madeAt = System.nanoTime();

    /** The node that it was last given to; null until it has been given to one. */
    volatile @Nullable Node node;

    /** When a pause of this JVM earned it a little more time, which happens only once. */
    @Nullable
    Long excusedAt;

    /** The round that took it; null while it is queued. */
    Pipeline.@Nullable Round round;

    /** Whether it may go out in an MGET with others. */
    boolean mergeable;

    int redirections;
    boolean asking;

    PendingReply(Request request) {
        this(request, null);
    }

    PendingReply(Request request, @Nullable EvictionQueue heldBackBy) {
        this.request = request;
        this.heldBackBy = heldBackBy;
        this.mergeable = request.shareable && request.key != null && request.key.anchor == null;
    }

    /**
     * Returns the result of a reply, or of a future made from replies, once it is done. An interrupt is kept for later,
     * since the wait is short and an eviction must know its outcome.
     *
     * @throws RedisFailure if Redis refused or did not answer
     */
    public static <T> @Nullable T resultOf(CompletableFuture<T> reply) {
        try {
            return reply.join();
        } catch (CompletionException failed) {
            throw Futures.rethrow(Futures.cause(failed));
        }
    }

    /** Why it failed; null if it did not. Only for a reply that is done. */
    @Nullable
    RedisFailure failure() {
        try {
            join();
            return null;
        } catch (CompletionException failed) {
            return RedisFailure.of(failed);
        }
    }

    /** Says whether the request has yet to leave, so that its reply will be as fresh as that of one made now. */
    public boolean isUnsent() {
        return round == null && !isDone() && (heldBackBy == null || !heldBackBy.holds(key()));
    }

    public Key key() {
        return Objects.requireNonNull(request.key);
    }

    /** Whether a node other than the key's known master answered. Meaningful once done. */
    public boolean redirected() {
        return redirections > 0;
    }
}
