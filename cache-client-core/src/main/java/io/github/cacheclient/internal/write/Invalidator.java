package io.github.cacheclient.internal.write;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.fleet.LocalCopies;
import io.github.cacheclient.internal.lease.OutageLoads;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.tag.Tag;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies changes to Redis, then to what this JVM holds, and then waits for the local copies of other instances. The
 * order matters: until Redis has the change, or it is queued, a reader could bring the old value back. A Redis failure
 * fails no future, since the eviction is queued instead. Only a clear blocks.
 */
public final class Invalidator {
    private static final Logger log = LoggerFactory.getLogger(Invalidator.class);
    private static final Duration SLOW_CLEAR = Duration.ofMillis(250);

    private final Redis redis;
    private final LocalTiers localTiers;
    private final OutageLoads outage;
    private final LocalCopies others;
    private final Key tagKeys;
    private final AtomicBoolean toldOfTags = new AtomicBoolean();

    public Invalidator(Redis redis, Keys keys, LocalTiers localTiers, OutageLoads outage, LocalCopies others) {
        this.redis = redis;
        this.localTiers = localTiers;
        this.outage = outage;
        this.others = others;
        this.tagKeys = Tag.keyPrefix(keys);
    }

    /** Removes the key's value, and the write intent of {@code holder} unless that is empty. */
    public CompletableFuture<?> evict(Invalidation key, String holder) {
        return everywhere(key.key(), () -> redis.evict(key.eviction(holder)));
    }

    /** The same for a key of which no instance can have a local copy. */
    CompletableFuture<?> release(Invalidation key, String holder) {
        return redis.evict(key.eviction(holder)).whenComplete((applied, failure) -> forget(key.key()));
    }

    /** Queues an eviction without trying it, for a caller that has waited for Redis in vain once already. */
    public CompletableFuture<?> queue(Invalidation key, String holder) {
        try {
            redis.evictions().queue(key.eviction(holder));
            return Futures.done();
        } finally {
            forget(key.key());
        }
    }

    /** Stores an entry whatever the key holds, other than a write intent. */
    public CompletableFuture<?> put(Invalidation key, Entry entry) {
        return everywhere(
                key.key(),
                () -> overwrite(
                        key,
                        "",
                        entry,
                        () -> redis.put(key.key(), key.tokenKey(), entry.content, entry.ttlLeft())
                                .thenApply(written -> true)));
    }

    /**
     * Sends a write with its filter adds, and evicts the key unless Redis confirms them all.
     *
     * @param write yields whether it stored the entry
     */
    @SuppressWarnings(
            "FutureReturnValueIgnored") // The nested future is composed at once, and an unprolonged tag costs only a
    // miss.
    CompletableFuture<?> overwrite(
            Invalidation key, String holder, Entry entry, Supplier<CompletableFuture<Boolean>> write) {
        Eviction instead = key.eviction(holder);
        redis.evictions().remember(instead);
        entry.prolongTags().forEach(redis::send);
        CompletableFuture<?> added =
                Futures.all(key.filterAdds().stream().map(redis::send).toList());
        return write.get()
                .thenCombine(added, (stored, unused) -> stored)
                .handle((stored, thrown) -> {
                    Throwable failure = thrown == null ? null : Futures.cause(thrown);
                    if (failure instanceof CacheClientException wrongType) {
                        throw wrongType;
                    }
                    if (failure != null && RedisFailure.of(failure).outcomeUnknown()) {
                        return queue(key, holder);
                    }
                    return failure == null && stored ? Futures.done() : redis.evict(instead);
                })
                .thenCompose(settled -> settled)
                .whenComplete((applied, failure) -> forget(key.key()));
    }

    /** Sends a change of {@code key}. The future completes once that has, and no instance serves an older local copy. */
    CompletableFuture<?> everywhere(Key key, Supplier<CompletableFuture<?>> change) {
        return others.droppedAfter(key, () -> change.get().whenComplete((applied, failure) -> forget(key)));
    }

    /** Scans, and returns how many keys it removed. */
    public long clear(PrefixClear clear) {
        long start = System.nanoTime();
        long removed;
        try {
            removed = redis.evictions().clear(clear);
        } finally {
            forget(clear);
        }
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        if (took.compareTo(SLOW_CLEAR) > 0 && !redis.isOutage() && toldOfTags.compareAndSet(false, true)) {
            log.info(
                    "Clearing {} took {} ms, because it scans all of Redis. In a region with tags, clear is one write."
                            + " This is logged once.",
                    clear.prefix(),
                    took.toMillis());
        }
        redis.await(others.droppedUnder(clear.prefix()));
        return removed;
    }

    /** Queues a clear without trying it. */
    public void queue(PrefixClear clear) {
        try {
            redis.evictions().queue(clear);
        } finally {
            forget(clear);
        }
    }

    private void forget(Key key) {
        localTiers.invalidate(key);
        if (key.startsWith(tagKeys)) {
            // Loads in an outage have no tags, and are kept only for a moment.
            outage.evictAll();
        } else {
            outage.evict(key);
        }
    }

    private void forget(PrefixClear clear) {
        localTiers.invalidateUnder(clear.prefix());
        outage.evict(clear);
    }
}
