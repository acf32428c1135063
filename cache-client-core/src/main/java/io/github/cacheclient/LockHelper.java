package io.github.cacheclient;

import java.time.Duration;
import java.util.concurrent.CompletionStage;

/**
 * Takes, renews and frees the Redis locks that let only one caller load or rebuild a key. Few applications need to
 * replace it. Override a method to observe it, or to send its command another way.
 *
 * <p>A lock must be its {@linkplain Lock#token token}, stored in its {@linkplain Lock#key key}, because a loaded value
 * is stored only if that token is still there. Storing the value usually replaces the token, and {@link #unlock} is
 * then not called.
 *
 * <p>The methods may be called on an I/O thread, so they must not block. A failure counts as Redis being out of reach.
 */
public interface LockHelper {

    /** Returns the default helper, whose methods send the lock's own commands. */
    static LockHelper setNx() {
        return new LockHelper() {};
    }

    /**
     * Takes the lock if it is free, and says whether it did. Where most reads miss, this is called together with the
     * read, so the key may turn out to hold a value.
     */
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
        /** Returns the key, before the template's key serializer is applied. */
        String key();

        /** Returns the text that identifies this owner, which is never used twice. */
        String token();

        /** Returns how long the lock lasts without renewal. */
        Duration ttl();

        /** Sends {@code SET key token NX PX ttl}. */
        CompletionStage<Boolean> setIfAbsent();

        /** Restarts the TTL if the key holds the token. */
        CompletionStage<Boolean> expireIfOwned();

        /** Deletes the key if it holds the token. */
        CompletionStage<Boolean> deleteIfOwned();
    }
}
