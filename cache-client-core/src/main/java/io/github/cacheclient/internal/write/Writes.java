package io.github.cacheclient.internal.write;

import io.github.cacheclient.CacheClientException;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.concurrent.Futures;
import io.github.cacheclient.internal.filter.BloomFilter;
import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.region.Policy;
import io.github.cacheclient.internal.region.Regions;
import io.github.cacheclient.internal.tx.Changes;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Turns evict, put and clear into changes, and applies them now or leaves them to the caller's transaction. What it
 * sends goes out with the caller's next flush. A Redis failure never fails a future: the eviction is queued instead.
 */
public final class Writes {
    private final Redis redis;
    private final Keys keys;
    private final Regions regions;
    private final EntryEncoder entries;
    private final Tokens tokens;
    private final Invalidator invalidator;

    /** A disabled client checks values as usual, and then does nothing. */
    private final boolean enabled;

    public Writes(
            Redis redis,
            Keys keys,
            Regions regions,
            EntryEncoder entries,
            Tokens tokens,
            Invalidator invalidator,
            boolean enabled) {
        this.redis = redis;
        this.keys = keys;
        this.regions = regions;
        this.entries = entries;
        this.tokens = tokens;
        this.invalidator = invalidator;
        this.enabled = enabled;
    }

    public CompletableFuture<?> evict(
            Keyspace keyspace, String scope, Collection<?> ids, @Nullable TransactionBuffer transaction) {
        List<Key> evicted = new ArrayList<>(ids.size());
        ids.forEach(id -> evicted.add(keyspace.key(scope, id)));
        keyspace.region.add(Count.EVICTIONS, evicted.size());
        return redis.gather(() -> {
            List<CompletableFuture<?>> applied = new ArrayList<>(evicted.size());
            evicted.forEach(key -> applied.add(apply(target(keyspace, scope, key).eviction, transaction)));
            return Futures.all(applied);
        });
    }

    private CompletableFuture<?> apply(Eviction eviction, @Nullable TransactionBuffer transaction) {
        return !enabled || (transaction != null && transaction.defer(eviction))
                ? Futures.done()
                : invalidator.evict(eviction);
    }

    public <V> CompletableFuture<?> put(
            Policy<V> policy, String scope, Object id, @Nullable V value, @Nullable TransactionBuffer transaction) {
        Keyspace keyspace = policy.keyspace();
        Key key = keyspace.key(scope, id);
        Target target = target(keyspace, scope, key);
        Entry entry;
        try {
            long lifetime = policy.lifetimeOf(value);
            entry = lifetime == 0 ? null : entries.encode(policy, key, value, lifetime);
        } catch (RuntimeException unstorable) {
            // The caller has replaced the row, so the old value must go even though the new one cannot be kept.
            keyspace.region.increment(Count.EVICTIONS);
            return apply(target.eviction, transaction)
                    .thenCompose(evicted -> CompletableFuture.failedFuture(unstorable));
        }
        keyspace.region.increment(Count.PUTS);
        if (entry == null || !enabled) {
            return apply(target.eviction, transaction);
        }
        if (transaction != null && transaction.defer(target.eviction)) {
            return putAtCommit(policy, target, value, entry, transaction);
        }
        Key tokenKey = entries.tokenKey(key);
        return redis.gather(() -> invalidator.overwrite(
                target.eviction,
                target.filterAdds,
                () -> redis.put(key, tokenKey, entry.content, entry.ttlMillis).thenApply(written -> true)));
    }

    /**
     * Replaces the old value with a marker, which shows at commit whether anyone has touched the key. Comparing the old
     * value would not show that, since it can be evicted and loaded again.
     */
    private <V> CompletableFuture<?> putAtCommit(
            Policy<V> policy, Target target, @Nullable V value, Entry entry, TransactionBuffer transaction) {
        if (!transaction.reservePut(entry.content.length)) {
            return Futures.done();
        }
        Key key = target.eviction.key();
        Fence marker = Fence.ofToken(entries.tokenKey(key), tokens.newMarker());
        Request store = entry.storeIf(key, marker);
        byte[] asPut = policy.expiresLogically() ? EntryEncoder.plain(policy, value) : entry.content;
        long markerMillis = policy.keyspace().settings.loadTimeout().toMillis();
        return redis.put(marker.key, key, marker.content, markerMillis).handle((marked, failure) -> {
            if (failure == null) {
                transaction.storeAtCommit(new Changes.Put(
                        target.eviction, target.filterAdds, () -> isStill(asPut, policy, value) ? store : null));
            } else if (Futures.cause(failure) instanceof CacheClientException wrongType) {
                throw wrongType;
            } else {
                transaction.redisFailed();
            }
            return null;
        });
    }

    /** A commit can change the very object that was put, as JPA does when it raises an entity's version. */
    private static <V> boolean isStill(byte[] asPut, Policy<V> policy, @Nullable V value) {
        try {
            return Arrays.equals(asPut, EntryEncoder.plain(policy, value));
        } catch (RuntimeException noLongerStorable) {
            return false;
        }
    }

    /** Clears the keys under {@code prefix}, and counts them. The scan blocks, and runs on {@code scans}. */
    public CompletableFuture<Long> clear(String prefix, @Nullable TransactionBuffer transaction, Executor scans) {
        PrefixClear clear = clearOf(prefix);
        if (transaction != null) {
            redis.evictions().requireScan(clear.prefix());
        }
        return !enabled || (transaction != null && transaction.defer(clear))
                ? CompletableFuture.completedFuture(0L)
                : CompletableFuture.supplyAsync(() -> invalidator.clear(clear), scans);
    }

    private Target target(Keyspace keyspace, String scope, Key key) {
        Keyspace owner = keyspace.settings.bloom() != null ? keyspace : regions.configuredOwner(key.text());
        BloomFilter filter = owner != null && key.text().startsWith(scope, owner.prefix.length())
                ? owner.region.filter(scope)
                : null;
        List<Request> adds =
                owner == null || filter == null ? List.of() : List.of(filter.add(owner.region.filterId(scope, key)));
        List<Request> requests = new ArrayList<>(adds);
        requests.add(Request.of(Script.EVICT, key, entries.tokenKey(key)));
        return new Target(new Eviction(key, requests, () -> standIn(keyspace, key, filter)), adds);
    }

    /** Returns the clear that stands in for an eviction, if the key has a known prefix. The lost add voids the filter. */
    private @Nullable PrefixClear standIn(Keyspace given, Key key, @Nullable BloomFilter filter) {
        Keyspace configured = regions.configuredOwner(key.text());
        // A clear spares the regions that are nested under it, so it must be one of the innermost.
        Keyspace owner = configured != null && configured.prefix.length() > given.prefix.length()
                ? configured
                : given.prefix.isEmpty() ? regions.knownOwner(key.text()) : given;
        return owner == null ? null : clearOf(owner.prefix).along(filter == null ? List.of() : List.of(filter.drop()));
    }

    private PrefixClear clearOf(String text) {
        Key prefix = keys.prefix(text);
        List<byte[]> patterns = new ArrayList<>();
        if (entries.interop) {
            // The leases go first, or a load could store its value behind the scan.
            patterns.add(keys.patternBeside(prefix, EntryEncoder.SIDE_KEY));
        }
        patterns.add(keys.pattern(prefix));
        return new PrefixClear(
                prefix,
                patterns,
                regions.nestedUnder(text).stream().map(keys::of).toList(),
                List.of());
    }

    /** The key of a write: how to evict it, and the part of that which adds its id to a filter. */
    private record Target(Eviction eviction, List<Request> filterAdds) {}
}
