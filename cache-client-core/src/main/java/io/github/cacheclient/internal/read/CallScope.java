package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.lease.SharedLoad;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.tx.ThreadConnections;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import org.jspecify.annotations.Nullable;

/**
 * What a call inherits from its caller. It is captured on entry, since the call may go on on other threads.
 *
 * @param keyScope the tenant's part of the key, as {@link Keyspace#scope} gives it
 * @param transaction the caller's transaction, if it has one
 * @param enclosing the load whose loader made the call, if it is nested
 */
public record CallScope(
        String keyScope,
        @Nullable TransactionBuffer transaction,
        @Nullable RunningLoad enclosing,
        Caller caller) {
    /** How the caller waits, and where its loader runs. */
    public enum Caller {
        /** It blocks, and its loader runs on its own thread and connection. */
        BLOCKING,

        /** It holds no thread, and its loader cannot use a connection that is bound to one. */
        ASYNC,

        /** It holds no thread, and its loader runs on the connection of its reactive transaction. */
        REACTIVE_TRANSACTION
    }

    /** Says whether the loader would run on a database connection that the caller has out of its pool already. */
    boolean holdsConnection() {
        return switch (caller) {
            case BLOCKING -> transaction != null || ThreadConnections.holdsOne();
            case ASYNC -> false;
            case REACTIVE_TRANSACTION -> true;
        };
    }

    boolean hasWritten(Key key) {
        return transaction != null && transaction.hasWritten(key);
    }

    /** Says whether the caller's transaction has changed the key, or evicted one of its tags. */
    boolean hasWritten(KeyRead<?> key) {
        return transaction != null && (hasWritten(key.key) || key.tags.stream().anyMatch(tag -> hasWritten(tag.key())));
    }

    /** Says whether the call was made, however indirectly, by the loader of {@code load}. */
    boolean isInside(SharedLoad load) {
        for (RunningLoad outer = enclosing; outer != null; outer = outer.outer) {
            if (outer.call == load.owner.call() && outer.isRunning()) {
                return true;
            }
        }
        return false;
    }
}
