package io.github.cacheclient.internal.fleet;

import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.node.LocalTierKeys;
import io.github.cacheclient.internal.redis.node.Redis;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Makes a change wait until no other instance serves an older local copy. Each instance that serves a prefix locally must
 * acknowledge the change, unless its proof of delivery has lapsed, which it does within a second. No future fails because
 * of this wait.
 */
public final class LocalCopies {
    private final Redis redis;
    private final Time time;
    private final LocalTierKeys keys;
    private final Map<Integer, LocalMembers> byMaster = new ConcurrentHashMap<>();

    public LocalCopies(Redis redis, Time time) {
        this.redis = redis;
        this.time = time;
        this.keys = redis.localTierKeys();
        // An instance that has died is then known to have lapsed before any writer has to wait for it.
        time.every(InstanceRecord.INTERVAL, () -> {
            Set<Integer> masters = redis.homeSlots();
            byMaster.keySet().retainAll(masters);
            masters.forEach(slot -> on(slot).refresh());
        });
    }

    /** Sends a change of {@code key}, and with it reads who serves locally, unless that has just been read. */
    public CompletableFuture<?> droppedAfter(Key key, Supplier<CompletableFuture<?>> change) {
        int master = redis.homeSlotOf(key);
        CompletableFuture<?> changed = change.get();
        if (master < 0) {
            return changed;
        }
        LocalMembers members = on(master);
        LocalMembers.Reading reading = members.recentReading();
        // A queued eviction has waited for Redis once already, and other instances hear of it when it is replayed.
        return changed.thenCompose(
                done -> redis.evictions().isQueued(key) ? Futures.done() : members.dropped(reading, key::startsWith));
    }

    /** Returns a future for the copies under a prefix that has just been cleared. */
    public CompletableFuture<?> droppedUnder(Key prefix) {
        List<CompletableFuture<?>> dropped = new ArrayList<>();
        for (int master : redis.evictions().isQueued(prefix) ? Set.<Integer>of() : redis.homeSlots()) {
            dropped.add(on(master)
                    .dropped(on(master).refresh(), served -> served.startsWith(prefix) || prefix.startsWith(served)));
        }
        return Futures.all(dropped);
    }

    private LocalMembers on(int homeSlot) {
        LocalMembers known = byMaster.get(homeSlot);
        return known != null
                ? known
                : byMaster.computeIfAbsent(homeSlot, slot -> new LocalMembers(redis, time, keys, slot));
    }
}
