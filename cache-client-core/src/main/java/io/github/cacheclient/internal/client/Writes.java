package io.github.cacheclient.internal.client;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.fleet.Generations;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.read.ReadPath;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.region.Policy;
import io.github.cacheclient.internal.tag.Stamp;
import io.github.cacheclient.internal.tag.Tag;
import io.github.cacheclient.internal.tag.TagVersions;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import io.github.cacheclient.internal.write.Entry;
import io.github.cacheclient.internal.write.EntryEncoder;
import io.github.cacheclient.internal.write.Invalidation;
import io.github.cacheclient.internal.write.InvalidationFactory;
import io.github.cacheclient.internal.write.Invalidator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns evict, put and clear into invalidations, and applies them now or leaves them to the caller's transaction. What it
 * sends goes out with the caller's next flush. A Redis failure never fails a future: the eviction is queued instead.
 */
final class Writes {
    private final Redis redis;
    private final InvalidationFactory invalidations;
    private final Invalidator invalidator;
    private final EntryEncoder entries;
    private final Tokens tokens;
    private final TagVersions tagVersions;
    private final Generations generations;

    /** A disabled client checks values as usual, and then does nothing. */
    private final boolean enabled;

    Writes(ReadPath.Parts parts, InvalidationFactory invalidations, Invalidator invalidator, boolean enabled) {
        this.redis = parts.redis();
        this.entries = parts.entries();
        this.tokens = parts.tokens();
        this.tagVersions = parts.tagVersions();
        this.generations = parts.generations();
        this.invalidations = invalidations;
        this.invalidator = invalidator;
        this.enabled = enabled;
    }

    CompletableFuture<?> evict(
            Keyspace keyspace, String scope, Collection<?> ids, @Nullable TransactionBuffer transaction) {
        List<Invalidation> keys = new ArrayList<>(ids.size());
        ids.forEach(id -> keys.add(invalidations.of(keyspace, scope, keyspace.key(scope, id))));
        keyspace.region.add(Count.EVICTIONS, keys.size());
        return apply(keys, transaction);
    }

    CompletableFuture<?> evictTags(List<Tag> tags, @Nullable TransactionBuffer transaction) {
        return apply(tags.stream().map(Invalidation::of).toList(), transaction);
    }

    private CompletableFuture<?> apply(List<Invalidation> keys, @Nullable TransactionBuffer transaction) {
        CompletableFuture<?> deferred =
                !enabled ? Futures.done() : transaction == null ? null : transaction.defer(keys);
        return deferred != null
                ? deferred
                : redis.gather(() -> {
                    List<CompletableFuture<?>> applied = new ArrayList<>(keys.size());
                    keys.forEach(key -> applied.add(invalidator.evict(key, "")));
                    return Futures.all(applied);
                });
    }

    <V> CompletableFuture<?> put(
            Policy<V> policy, String scope, Object id, @Nullable V value, @Nullable TransactionBuffer transaction) {
        Keyspace keyspace = policy.keyspace();
        Invalidation key = invalidations.of(keyspace, scope, keyspace.key(scope, id));
        Stamp stamp = new Stamp(generations.of(key.key()).id(), Map.of(), policy.tagsOf(scope, id));
        Entry entry;
        try {
            long lifetime = policy.lifetimeOf(value);
            entry = lifetime == 0 ? null : entries.encode(policy, key.key(), value, lifetime, stamp);
        } catch (RuntimeException unstorable) {
            // The caller has replaced the row, so the old value must go even though the new one cannot be kept.
            keyspace.region.increment(Count.EVICTIONS);
            return apply(List.of(key), transaction).thenCompose(evicted -> CompletableFuture.failedFuture(unstorable));
        }
        keyspace.region.increment(Count.PUTS);
        if (entry == null || !enabled) {
            return apply(List.of(key), transaction);
        }
        if (transaction != null && transaction.deferPut(key)) {
            byte[] asPut = EntryEncoder.plain(policy, value);
            return transaction.reservePut(entry.content.length)
                    ? putAtCommit(policy, key, stamp, entry, () -> isStill(asPut, policy, value), transaction)
                    : transaction.announceIfCommitting(key);
        }
        return redis.gather(
                () -> stamp.unversioned().isEmpty() ? invalidator.put(key, entry) : putTagged(key, stamp, entry));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is composed at once.
    private CompletableFuture<?> putTagged(Invalidation key, Stamp stamp, Entry entry) {
        return tagged(stamp, entry)
                .handle((tagged, failure) -> {
                    if (failure != null && RedisFailure.of(failure).outcomeUnknown()) {
                        return invalidator.queue(key, "");
                    }
                    return tagged == null ? invalidator.evict(key, "") : invalidator.put(key, tagged);
                })
                .thenCompose(applied -> applied);
    }

    /** Yields the entry with its tags' versions; null while a transaction is evicting one of them. */
    private CompletableFuture<@Nullable Entry> tagged(Stamp stamp, Entry entry) {
        return tagVersions
                .complete(stamp, entry.ttlMillis, new HashMap<>())
                .thenApply(versions -> versions == null ? null : entry.with(versions));
    }

    /**
     * Replaces the old value with a marker, which shows at commit whether anyone has touched the key. Comparing the old
     * value would not show that, since it can be evicted and loaded again.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is composed at once.
    private CompletableFuture<?> putAtCommit(
            Policy<?> policy,
            Invalidation key,
            Stamp stamp,
            Entry entry,
            BooleanSupplier unchanged,
            TransactionBuffer transaction) {
        String marker = tokens.newMarker();
        long markerMillis = policy.keyspace().settings.loadTimeout().toMillis();
        return redis.gather(() -> tagged(stamp, entry)
                        .thenCombine(
                                redis.put(key.tokenKey(), key.key(), Request.bytes(marker), markerMillis),
                                (tagged, marked) -> tagged))
                .handle((tagged, failure) -> {
                    if (failure != null && Futures.cause(failure) instanceof CacheClientException wrongType) {
                        throw wrongType;
                    }
                    if (failure != null && RedisFailure.of(failure).outcomeUnknown()) {
                        transaction.redisFailed();
                    } else if (tagged != null) {
                        transaction.storeAtCommit(new TransactionBuffer.Put(key, marker, tagged, unchanged));
                    }
                    return transaction.announceIfCommitting(key);
                })
                .thenCompose(announced -> announced);
    }

    /** A commit can change the very object that was put, as JPA does when it raises an entity's version. */
    private static <V> boolean isStill(byte[] asPut, Policy<V> policy, @Nullable V value) {
        try {
            return Arrays.equals(asPut, EntryEncoder.plain(policy, value));
        } catch (RuntimeException noLongerStorable) {
            return false;
        }
    }

    /**
     * Clears a scope's keys, or with an empty {@code scope} those of all scopes, and counts the ones that it removed. That
     * is one write in a region with tags. Elsewhere it is a scan, which blocks, and runs on {@code scans}.
     */
    CompletableFuture<Long> clear(
            Keyspace keyspace, String scope, @Nullable TransactionBuffer transaction, Executor scans) {
        Tag own = keyspace.ownTag(scope);
        if (own != null) {
            CompletableFuture<?> evicted = evictTags(List.of(own), transaction);
            return evicted.isDone() ? evicted.thenApply(done -> 0L) : evicted.thenApplyAsync(done -> 0L, scans);
        }
        PrefixClear clear = invalidations.clearOf(keyspace.startOf(scope));
        if (transaction != null) {
            redis.evictions().requireScan(clear.prefix());
        }
        return !enabled || (transaction != null && transaction.defer(clear))
                ? CompletableFuture.completedFuture(0L)
                : CompletableFuture.supplyAsync(() -> invalidator.clear(clear), scans);
    }
}
