package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Request;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A request that has been submitted, and its reply to come. */
public final class PendingReply extends CompletableFuture<@Nullable Object> {
    final Request request;

    /** The queued evictions that must not hold the key; null for the evictions themselves. */
    final @Nullable EvictionQueue gate;

    int redirections;
    boolean asking;

    PendingReply(Request request) {
        this(request, null);
    }

    PendingReply(Request request, @Nullable EvictionQueue gate) {
        this.request = request;
        this.gate = gate;
    }

    public Key key() {
        return Objects.requireNonNull(request.key);
    }

    /** Whether a node other than the key's known master answered. Meaningful once done. */
    public boolean redirected() {
        return redirections > 0;
    }
}
