package io.github.cacheclient.internal.redis.node;

import io.github.cacheclient.CacheOverloadException;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.PrefixClear;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The evictions that Redis has not confirmed. A key in here is not read from Redis, so replay needs no lock against
 * readers, and a dead master holds up only its own keys. An entry is removed only if it has not been queued again since
 * its replay was sent.
 */
final class EvictionQueue {
    private static final int MAX_KEYS = 100_000;
    private static final int MAX_CLEARS = 1_000;

    final Map<Key, Queued> keys = new ConcurrentHashMap<>();
    final Map<Key, QueuedClear> clears = new ConcurrentHashMap<>();

    boolean holds(Key key) {
        if (!keys.isEmpty() && keys.containsKey(key)) {
            return true;
        }
        return !clears.isEmpty()
                && clears.values().stream()
                        .anyMatch(queued -> queued.clear.covers(key) && queued.slots.get(key.slot()));
    }

    boolean isEmpty() {
        return keys.isEmpty() && clears.isEmpty();
    }

    /** Queues an eviction; past the limit, a clear of its prefix and slot. */
    void add(Eviction eviction) {
        Key key = eviction.key();
        // No clear can stand in for a key of the client's own, such as a tag's, so other keys must not crowd those out.
        boolean hasRoom = keys.size() < MAX_KEYS || (keys.size() < 2 * MAX_KEYS && Keys.isOwn(key));
        if (hasRoom || keys.containsKey(key)) {
            addRegardless(eviction);
            return;
        }
        PrefixClear wider = eviction.wider().get();
        if (wider == null || !wider.covers(key)) {
            throw full(key);
        }
        BitSet slot = new BitSet();
        slot.set(key.slot());
        wider.alongside().forEach(this::addRegardless);
        add(wider, slot);
    }

    /** For evictions whose number something else bounds. */
    void addRegardless(Eviction eviction) {
        keys.put(eviction.key(), new Queued(eviction, false));
    }

    /** For tidying that a TTL or a queued eviction will do anyway. */
    void addIfRoom(Eviction eviction) {
        if (keys.size() < MAX_KEYS) {
            keys.putIfAbsent(eviction.key(), new Queued(eviction, true));
        }
    }

    void add(PrefixClear clear, BitSet slots) {
        if (clears.size() >= MAX_CLEARS && !clears.containsKey(clear.prefix())) {
            throw full(clear.prefix());
        }
        addRegardless(clear, slots);
    }

    void addRegardless(PrefixClear clear, BitSet slots) {
        clears.compute(clear.prefix(), (prefix, earlier) -> {
            BitSet all = (BitSet) slots.clone();
            if (earlier == null) {
                return new QueuedClear(clear, all);
            }
            all.or(earlier.slots);
            // The earlier one knew fewer nested regions, so it spares less.
            return new QueuedClear(earlier.clear, all);
        });
    }

    static BitSet allSlots() {
        BitSet all = new BitSet();
        all.set(0, Key.SLOTS);
        return all;
    }

    private CacheOverloadException full(Key key) {
        return new CacheOverloadException("Redis is out of reach with " + keys.size() + " evictions and "
                + clears.size() + " clears queued, so " + key + " may keep its old value: try again later, or name its"
                + " prefix as a region, whose evictions then merge into one clear");
    }

    /** Compared by identity, which tells one queueing from the next. */
    static final class Queued {
        final Eviction eviction;

        /** Tidying is not repeated after a failover, where it would take the place of its key's eviction. */
        final boolean tidying;

        /** Whether a replay of it has failed. */
        volatile boolean failed;

        Queued(Eviction eviction, boolean tidying) {
            this.eviction = eviction;
            this.tidying = tidying;
        }
    }

    /** Compared by identity too. Its slots never change. */
    static final class QueuedClear {
        final PrefixClear clear;
        final BitSet slots;

        QueuedClear(PrefixClear clear, BitSet slots) {
            this.clear = clear;
            this.slots = slots;
        }
    }
}
