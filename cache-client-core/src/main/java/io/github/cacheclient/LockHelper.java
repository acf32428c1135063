package io.github.cacheclient;

import java.time.Duration;
import java.util.concurrent.CompletionStage;

/**
 * Takes, renews and frees the SETNX locks behind leases and background rebuilds. Override a method to observe it or to
 * send its command another way.
 *
 * <p>A lock must be its token, stored in its key, because the write-back compares that token. A successful write-back
 * consumes a lease without {@link #unlock}. Methods may be called on an I/O thread, so they should not block. A failure
 * counts as Redis being out of reach.
 */
public interface LockHelper {

    /** The default: each method sends the lock's own command. */
    static LockHelper setNx() {
        return new LockHelper() {};
    }

    /** Takes the lock if it is free, and says whether it did. */
    default CompletionStage<Boolean> tryLock(Lock lock) {
        return lock.setIfAbsent();
    }

    /** Restarts the lock's TTL, and says whether it was still held. */
    default CompletionStage<Boolean> renew(Lock lock) {
        return lock.expireIfOwned();
    }

    /** Frees the lock, and says whether it was still held. */
    default CompletionStage<Boolean> unlock(Lock lock) {
        return lock.deleteIfOwned();
    }

    /** One attempt at one lock, with its atomic commands on the client's connection. */
    interface Lock {
        /** The key, before the template's key serializer. */
        String key();

        /** The text that marks this owner, never used twice. */
        String token();

        /** How long the lock lasts without renewal. */
        Duration ttl();

        /** Sends {@code SET key token NX PX ttl}. */
        CompletionStage<Boolean> setIfAbsent();

        /** Restarts the TTL if the key holds the token. */
        CompletionStage<Boolean> expireIfOwned();

        /** Deletes the key if it holds the token. */
        CompletionStage<Boolean> deleteIfOwned();
    }
}
