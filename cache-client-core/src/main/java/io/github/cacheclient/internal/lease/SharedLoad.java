package io.github.cacheclient.internal.lease;

import io.github.cacheclient.internal.region.Keyspace;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A load of one key that others in this JVM may share. */
public final class SharedLoad {
    /** The content to store, which each sharer decodes for itself; null if the load was given up, so one must retry. */
    public final CompletableFuture<byte @Nullable []> result = new CompletableFuture<>();

    /** Null if nobody has promised to finish it, so nobody may wait for it. */
    public final @Nullable Thread owner;

    /** The lease in Redis that it runs under; null in an outage. */
    public final @Nullable String token;

    /** That lease, if it is ours to renew and release rather than borrowed. */
    final @Nullable Lease lease;

    final long deadline;
    long renewedAt = System.nanoTime();

    public SharedLoad(@Nullable Thread owner, @Nullable String token, @Nullable Lease lease, Keyspace region) {
        this.owner = owner;
        this.token = token;
        this.lease = lease;
        this.deadline = renewedAt + region.settings.loadTimeout().toNanos();
    }
}
