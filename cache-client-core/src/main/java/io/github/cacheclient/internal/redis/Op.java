package io.github.cacheclient.internal.redis;

import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A request that has been submitted, and its reply to come. */
public final class Op extends CompletableFuture<@Nullable Object> {
    final Request request;

    /** The queued evictions that must not hold the key; null for the evictions themselves. */
    final @Nullable Backlog gate;

    int redirections;
    boolean asking;

    Op(Request request) {
        this(request, null);
    }

    Op(Request request, @Nullable Backlog gate) {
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
