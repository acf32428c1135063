package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.redis.Key;
import org.jspecify.annotations.Nullable;

/** One id on its way through the read path. Used by one thread at a time. */
public final class KeyRead<ID, V> {

    /** What the read path does with it next. */
    enum Step {
        /** Ask Redis. */
        FETCH,
        /** Wait for a load permit, then ask again. */
        QUEUE,
        /** Call the loader. */
        LOAD,
        /** Wait for {@link #flight}, which another caller in this JVM is loading. */
        JOIN,
        /** Wait for another instance's lease to leave Redis, then ask again. */
        WATCH,
        DONE
    }

    public final ID id;
    final Key key;
    Step step = Step.FETCH;

    @Nullable
    public V value;

    /** What Redis last showed instead of an answer: a token, or content that is expired or undecodable. */
    byte @Nullable [] seen;

    /** The key that holds {@link #seen} or {@link #fence}: the value's own, or under interop its side key. */
    Key guard;

    /** What the guard must still hold for the loaded value to be stored. It was there before the load began. */
    byte @Nullable [] fence;

    /** The load that this caller runs for others too, or has joined. */
    @Nullable
    SharedLoad flight;

    LocalTier.@Nullable Entry placeholder;

    /** Redis failed it once in this call, and is not asked again. */
    boolean offline;

    /** Its load may be neither shared nor stored. */
    boolean alone;

    /** How many leases it has watched go without leaving a value. */
    int leasesOutlived;

    /** Whether this call loaded it, and whether Redis then took the value. */
    boolean loaded;

    boolean stored;

    public KeyRead(ID id, Key key) {
        this.id = id;
        this.key = key;
        this.guard = key;
    }

    void answer(@Nullable V result) {
        value = result;
        step = Step.DONE;
        flight = null;
    }
}
