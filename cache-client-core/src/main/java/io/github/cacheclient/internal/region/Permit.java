package io.github.cacheclient.internal.region;

import io.github.cacheclient.internal.concurrent.CallLifetime;
import io.github.cacheclient.internal.redis.Key;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One caller's place in a {@link LoadCap}: first in its queue, then among its running loads. */
public final class Permit {
    public final CompletableFuture<@Nullable Void> granted = new CompletableFuture<>();

    final String prefix;
    final Key key;

    /** Null once an asynchronous load has taken it over, which may outlast its call. */
    volatile @Nullable CallLifetime holder;

    private final LoadCap cap;

    Permit(LoadCap cap, String prefix, Key key, CallLifetime holder) {
        this.cap = cap;
        this.prefix = prefix;
        this.key = key;
        this.holder = holder;
    }

    /** Frees the permit, or leaves the queue. Doing so again changes nothing. */
    public void release() {
        cap.release(this);
    }

    /** Frees the permit when {@code load} completes, and no sooner. */
    public void holdUntil(CompletionStage<?> load) {
        load.whenComplete((result, failure) -> release());
        holder = null;
    }

    boolean isLeftBehind() {
        CallLifetime call = holder;
        return call != null && call.ended;
    }
}
