package io.github.cacheclient.internal.read;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A load of one key that others in this JVM may share. */
final class Flight {
    /** The content to store, which each sharer decodes for itself; null if the load was given up, so one must retry. */
    final CompletableFuture<byte @Nullable []> result = new CompletableFuture<>();

    /** Null if nobody has promised to finish it, so nobody may wait for it. */
    final @Nullable Thread owner;

    /** The lease in Redis that it runs under; null in an outage. */
    final @Nullable String token;

    /** That lease, if it is ours to renew and release rather than borrowed. */
    final @Nullable Lease lease;

    final long deadline;
    long renewedAt = System.nanoTime();

    Flight(@Nullable Thread owner, @Nullable String token, @Nullable Lease lease, Region region) {
        this.owner = owner;
        this.token = token;
        this.lease = lease;
        this.deadline = renewedAt + region.settings.loadTimeout().toNanos();
    }
}
