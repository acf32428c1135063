package io.github.cacheclient.internal.lease;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import io.github.cacheclient.internal.concurrent.Threads;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.PrefixClear;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The loads that run without Redis, found by key, and their results for {@code outage-ttl}. A flight is registered
 * before its load begins and an eviction removes it, so nobody who comes after a local eviction shares an older load.
 */
public final class OutageLoads {
    private static final long MAX_BYTES = 64L << 20;
    private static final int ENTRY_BYTES = 256;

    private final long reuseNanos;
    private final Cache<Key, Entry> entries = Caffeine.newBuilder()
            .maximumWeight(MAX_BYTES)
            .weigher((Key key, Entry entry) -> entry.bytes)
            .expireAfter(new OwnDeadline())
            .executor(Runnable::run)
            .build();

    public OutageLoads(Duration outageTtl, Threads threads) {
        this.reuseNanos = outageTtl.toNanos();
        threads.every(Duration.ofSeconds(1), entries::cleanUp);
    }

    /** The flight that is running or may be reused. */
    @Nullable
    public SharedLoad find(Key key) {
        Entry entry = entries.getIfPresent(key);
        return entry == null ? null : entry.flight;
    }

    /** Registers {@code flight} in place of {@code found}, and says whether nobody else came first. */
    public boolean open(Key key, @Nullable SharedLoad found, SharedLoad flight) {
        // A running flight weighs nothing, so it is never pushed out; its caller's thread bounds it.
        Entry opened = new Entry(flight, flight.owner == null ? ENTRY_BYTES : 0, flight.deadline);
        return entries.asMap().compute(key, (unused, old) -> old == null || old.flight == found ? opened : old).flight
                == flight;
    }

    /** Gives the flight its result, and keeps that unless the key was evicted meanwhile. */
    public void settle(Key key, SharedLoad flight, byte[] content, long ttlMillis) {
        if (flight.result.complete(content)) {
            long until = System.nanoTime() + Math.min(reuseNanos, TimeUnit.MILLISECONDS.toNanos(ttlMillis));
            Entry kept = new Entry(flight, ENTRY_BYTES + key.length() + content.length, until);
            entries.asMap().computeIfPresent(key, (unused, old) -> old.flight == flight ? kept : old);
        }
    }

    /** Forgets a flight. If it has no result, its sharers retry. */
    public void end(Key key, SharedLoad flight) {
        entries.asMap().computeIfPresent(key, (unused, old) -> old.flight == flight ? null : old);
        flight.result.complete(null);
    }

    public void evict(Key key) {
        entries.invalidate(key);
    }

    public void evict(PrefixClear sweep) {
        entries.asMap().keySet().removeIf(sweep::covers);
    }

    private record Entry(SharedLoad flight, int bytes, long deadline) {}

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
