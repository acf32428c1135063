package io.github.cacheclient.internal.write;

import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.write.EntryEncoder.Content;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies changes to Redis, and then to what this JVM holds. In that order, because until Redis has the change, or it
 * is queued, a reader could bring the old value back.
 */
public final class Changes {
    private static final Logger log = LoggerFactory.getLogger(Changes.class);

    private final Redis redis;
    private final LocalTiers localTiers;
    private final OutageLoads outage;

    public Changes(Redis redis, LocalTiers localTiers, OutageLoads outage) {
        this.redis = redis;
        this.localTiers = localTiers;
        this.outage = outage;
    }

    void evict(Change change) {
        try {
            redis.evictAll(List.of(change.eviction()));
        } finally {
            forget(change.key());
        }
    }

    /** Stores {@code content} whatever the key holds, and evicts the key if that fails. */
    void overwrite(Change change, Key guard, Content content) {
        long since = System.nanoTime();
        List<PendingReply> adds = prepare(change);
        try {
            BooleanSupplier write = () -> {
                redis.await(redis.put(change.key(), guard, content.bytes, content.ttlMillis));
                return true;
            };
            if (!settles(change, write, adds, since)) {
                redis.evictAll(List.of(change.eviction()));
            }
        } finally {
            forget(change.key());
        }
    }

    /**
     * Applies what a transaction held back: stores the changes that have a value and whose fence holds, and evicts the
     * rest. All that can be sent is sent before the first wait, so that a silent Redis costs one timeout.
     *
     * @param fills the write-backs of what it loaded; one that fails only costs a later miss
     */
    public void complete(List<Change> changes, Collection<PrefixClear> clears, List<Request> fills) {
        long since = System.nanoTime();
        List<PendingReply> filled = redis.sendAll(fills);
        List<Eviction> evictions = new ArrayList<>();
        List<Storing> stores = new ArrayList<>();
        for (Change change : changes) {
            Request store = change.store().get();
            if (store == null) {
                evictions.add(change.eviction());
            } else {
                stores.add(new Storing(change, prepare(change), redis.send(store)));
            }
        }
        attempt(() -> redis.evictAll(evictions));
        List<Eviction> instead = new ArrayList<>();
        for (Storing store : stores) {
            BooleanSupplier write = () -> Replies.isYes(redis.await(store.reply));
            attempt(() -> {
                if (!settles(store.change, write, store.adds, since)) {
                    instead.add(store.change.eviction());
                }
            });
        }
        attempt(() -> redis.evictAll(instead));
        changes.forEach(change -> forget(change.key()));
        clears.forEach(sweep -> attempt(() -> clear(sweep)));
        attempt(() -> filled.forEach(fill -> redis.await(fill)));
    }

    /** The database's outcome stands, so a step that fails stops neither the others nor the caller. */
    private static void attempt(Runnable step) {
        try {
            step.run();
        } catch (RedisFailure e) {
            // The node reports its own trouble.
        } catch (RuntimeException e) {
            log.error("The transaction has completed, but not all of its changes reached the cache", e);
        }
    }

    /** Sends what goes before the change's write, and returns the replies to its filter adds. */
    private List<PendingReply> prepare(Change change) {
        redis.evictions().remember(change.eviction());
        return redis.sendAll(change.filterAdds());
    }

    /**
     * Awaits a write and its filter adds. Returns false if the key must be evicted instead. If Redis was silent, the
     * eviction is queued here, since the caller has waited once already.
     */
    private boolean settles(Change change, BooleanSupplier write, List<PendingReply> adds, long since) {
        try {
            if (!write.getAsBoolean()) {
                return false;
            }
            adds.forEach(add -> redis.await(add));
            return true;
        } catch (RedisFailure e) {
            if (e.outcomeUnknown()) {
                redis.evictions().queue(change.eviction());
            }
            return e.outcomeUnknown();
        }
    }

    long clear(PrefixClear sweep) {
        try {
            return redis.evictions().clear(sweep);
        } finally {
            localTiers.invalidateUnder(sweep.prefix());
            outage.evict(sweep);
        }
    }

    private void forget(Key key) {
        localTiers.invalidate(key);
        outage.evict(key);
    }

    private record Storing(Change change, List<PendingReply> adds, PendingReply reply) {}
}
