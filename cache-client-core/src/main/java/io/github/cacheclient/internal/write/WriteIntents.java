package io.github.cacheclient.internal.write;

import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * The write intents of this instance's committing transactions.
 *
 * <p>An intent takes the place of a key's value just before the commit, and nothing can be stored over it. So no read
 * finds the old value between the commit and its eviction, even if the eviction never comes. An intent is renewed like a
 * lease, and expires if its writer dies. Several transactions can hold one key, each with an expiry of its own.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A renewal that fails is tried again.
public final class WriteIntents {
    /** A transaction that has not completed after this long never will. */
    public static final Duration LONGEST_COMMIT = Duration.ofMinutes(10);

    private final Redis redis;
    private final Time time;
    private final Tokens tokens;
    private final Invalidator invalidator;
    private final Duration lease;
    private final Set<Holder> holders = ConcurrentHashMap.newKeySet();

    public WriteIntents(Redis redis, Time time, Tokens tokens, Invalidator invalidator, Duration lease) {
        this.redis = redis;
        this.time = time;
        this.tokens = tokens;
        this.invalidator = invalidator;
        this.lease = lease;
        time.every(lease.dividedBy(10), () -> holders.forEach(Holder::renewIfDue));
    }

    public Holder newHolder() {
        return new Holder();
    }

    /** The intents of one transaction. No future that it returns fails, since Redis must not fail a commit. */
    public final class Holder {
        private final String id = tokens.newHolder();
        private final long since = time.nanos();
        private final Map<Key, Invalidation> held = new HashMap<>();
        private final Set<Key> unconfirmed = ConcurrentHashMap.newKeySet();
        private long millis = lease.toMillis();
        private long renewedAt = since;
        private boolean ended;

        /** The intents have stood without a break if it is not yet this late. A long pause can outlast them. */
        private volatile long unbrokenUntil = since + lease.toNanos();

        /** Whether Redis has left a request unanswered. The commit then waits for it no more. */
        private volatile boolean silent;

        /** Makes the intents last this long without renewal, for a client that is closing. */
        public synchronized void lastAtLeast(Duration duration) {
            millis = Math.max(millis, duration.toMillis());
        }

        /**
         * Puts an intent in each key, in one round trip, and waits until no instance has a local copy.
         *
         * @param markers gives the marker that a key must still hold for its put to be stored; empty if it has none
         */
        public synchronized CompletableFuture<?> announce(
                Collection<Invalidation> keys, Function<Key, String> markers) {
            if (ended || keys.isEmpty()) {
                return Futures.done();
            }
            holders.add(this);
            boolean waits = !silent;
            CompletableFuture<?> announced = redis.gather(() -> {
                List<CompletableFuture<?>> sent = new ArrayList<>();
                keys.forEach(key -> sent.add(announce(key, markers.apply(key.key()))));
                return Futures.all(sent);
            });
            redis.flush();
            return waits ? announced : Futures.done();
        }

        private CompletableFuture<?> announce(Invalidation key, String marker) {
            held.put(key.key(), key);
            unconfirmed.add(key.key());
            return invalidator
                    .everywhere(key.key(), () -> {
                        List<PendingReply> sent = new ArrayList<>();
                        key.filterAdds().forEach(add -> sent.add(redis.send(add)));
                        sent.add(redis.send(intent(key, marker)));
                        return Futures.all(sent);
                    })
                    .handle((placed, failure) -> {
                        if (failure == null) {
                            unconfirmed.remove(key.key());
                        } else if (Futures.cause(failure) instanceof RedisFailure redisFailure
                                && redisFailure.outcomeUnknown()) {
                            silent = true;
                        }
                        return null;
                    });
        }

        private Request intent(Invalidation key, String marker) {
            return Request.of(Script.INTEND, key.key(), key.tokenKey(), id, millis, marker);
        }

        private synchronized void renewIfDue() {
            long now = time.nanos();
            if (now - since > LONGEST_COMMIT.toNanos()) {
                holders.remove(this);
            } else if (!ended && now - renewedAt > lease.toNanos() / 4) {
                renewedAt = now;
                redis.gather(() -> Futures.all(held.values().stream()
                                .map(key -> redis.send(intent(key, "")))
                                .toList()))
                        .thenRun(() -> {
                            if (isUnbroken()) {
                                unbrokenUntil = now + lease.toNanos();
                            }
                        });
                redis.flush();
            }
        }

        public synchronized boolean holds(Key key) {
            return held.containsKey(key);
        }

        public boolean isRedisSilent() {
            return silent;
        }

        /** Stops the renewals, so that none follows a removal. */
        public synchronized void end() {
            ended = true;
            holders.remove(this);
        }

        /** Removes the key's value and this transaction's intent. Call {@link #end} first. */
        public CompletableFuture<?> evict(Invalidation key) {
            if (silent) {
                return invalidator.queue(key, id);
            }
            return isProtected(key) ? invalidator.release(key, id) : invalidator.evict(key, id);
        }

        /** Stores a value in place of the intent, if no other writer has touched the key since its marker; else evicts. */
        public CompletableFuture<?> store(Invalidation key, Entry entry) {
            if (silent || !isProtected(key)) {
                return evict(key);
            }
            return invalidator.overwrite(
                    key,
                    id,
                    entry,
                    () -> redis.send(entry.storeIf(key.key(), soleIntent(key))).thenApply(Replies::isYes));
        }

        private synchronized Fence soleIntent(Invalidation key) {
            return Fence.ofToken(key.tokenKey(), Tokens.soleIntent(id, millis));
        }

        /** Says whether an intent is known to have hidden the key throughout. No instance can then have made a local copy of it. */
        public boolean isProtected(Invalidation key) {
            return holds(key.key()) && !unconfirmed.contains(key.key()) && isUnbroken();
        }

        private boolean isUnbroken() {
            return unbrokenUntil - time.nanos() > 0;
        }
    }
}
