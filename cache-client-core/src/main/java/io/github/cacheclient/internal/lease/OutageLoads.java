package io.github.cacheclient.internal.lease;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The loads that run without Redis, found by key, and their results for {@code outage-ttl}. A load is registered before
 * it begins and an eviction removes it, so nobody who comes after a local eviction shares an older load.
 */
public final class OutageLoads {
    private static final long MAX_BYTES = 64L << 20;
    private static final int ENTRY_BYTES = 256;

    private final Time time;
    private final long reuseNanos;
    private final Cache<Key, Entry> entries;

    /** An eviction leaves a load in here, because those who joined it earlier still wait for it. */
    private final Map<SharedLoad, Key> running = new ConcurrentHashMap<>();

    public OutageLoads(Duration outageTtl, Time time) {
        this.time = time;
        this.reuseNanos = outageTtl.toNanos();
        this.entries = Caffeine.newBuilder()
                .maximumWeight(MAX_BYTES)
                .weigher((Key key, Entry entry) -> entry.bytes)
                .expireAfter(new OwnDeadline())
                .ticker(time::nanos)
                .executor(Runnable::run)
                .build();
        time.every(Duration.ofMillis(200), this::cleanUp);
    }

    /** Returns the load that is running or may be reused. */
    public @Nullable SharedLoad find(Key key) {
        Entry entry = entries.getIfPresent(key);
        return entry == null ? null : entry.load;
    }

    /** Registers a new load in place of {@code found}, and returns it; null if somebody else came first. */
    public @Nullable SharedLoad open(Key key, @Nullable SharedLoad found, SharedLoad.Owner owner) {
        SharedLoad load = new SharedLoad(owner, null, null, null);
        running.put(load, key);
        // A running load weighs nothing, so it is never pushed out. The calls that run them bound their number.
        Entry opened = new Entry(load, 0, owner.deadline());
        if (entries.asMap().compute(key, (unused, old) -> old == null || old.load == found ? opened : old).load
                == load) {
            return load;
        }
        running.remove(load);
        return null;
    }

    /** Gives a load its result, and keeps that for at most {@code ttlMillis}, unless the key was evicted meanwhile. */
    public void settle(SharedLoad load, byte[] content, long ttlMillis) {
        Key key = running.get(load);
        if (key != null && load.result.complete(SharedLoad.Result.of(content))) {
            long until = time.nanos() + Math.min(reuseNanos, TimeUnit.MILLISECONDS.toNanos(ttlMillis));
            Entry kept = new Entry(load, ENTRY_BYTES + key.length() + content.length, until);
            entries.asMap().computeIfPresent(key, (unused, old) -> old.load == load ? kept : old);
            running.remove(load);
        }
    }

    /** Forgets a load that has not been settled. */
    public void end(SharedLoad load) {
        Key key = running.get(load);
        if (key != null) {
            entries.asMap().computeIfPresent(key, (unused, old) -> old.load == load ? null : old);
            load.result.complete(SharedLoad.Result.NONE);
            running.remove(load);
        }
    }

    public void evict(Key key) {
        entries.invalidate(key);
    }

    public void evict(PrefixClear clear) {
        entries.asMap().keySet().removeIf(clear::covers);
    }

    public void evictAll() {
        entries.invalidateAll();
    }

    private void cleanUp() {
        running.keySet().stream().filter(load -> load.owner.call().ended).forEach(this::end);
        entries.cleanUp();
    }

    private record Entry(SharedLoad load, int bytes, long deadline) {}

    private static final class OwnDeadline implements Expiry<Key, Entry> {
        @Override
        public long expireAfterCreate(Key key, Entry entry, long now) {
            return Math.max(0, entry.deadline - now);
        }

        @Override
        public long expireAfterUpdate(Key key, Entry entry, long now, long left) {
            return expireAfterCreate(key, entry, now);
        }

        @Override
        public long expireAfterRead(Key key, Entry entry, long now, long left) {
            return left;
        }
    }
}
