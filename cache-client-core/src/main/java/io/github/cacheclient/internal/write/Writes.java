package io.github.cacheclient.internal.write;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.filter.BloomFilter;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.read.Read;
import io.github.cacheclient.internal.redis.Eviction;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.PrefixClear;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.Script;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Keyspace;
import io.github.cacheclient.internal.region.Regions;
import io.github.cacheclient.internal.tx.TransactionBuffer;
import io.github.cacheclient.internal.tx.Transactions;
import io.github.cacheclient.internal.write.EntryEncoder.Content;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns evict, put and clear into changes, and applies them now or leaves them to the caller's transaction. */
public final class Writes {
    private final Redis redis;
    private final Keys keys;
    private final Regions regions;
    private final EntryEncoder contents;
    private final Tokens tokens;
    private final Changes changes;
    private final Transactions transactions;

    public Writes(
            Redis redis,
            Keys keys,
            Regions regions,
            EntryEncoder contents,
            Tokens tokens,
            Changes changes,
            Transactions transactions) {
        this.redis = redis;
        this.keys = keys;
        this.regions = regions;
        this.contents = contents;
        this.tokens = tokens;
        this.changes = changes;
        this.transactions = transactions;
    }

    public void evict(Keyspace region, Key key) {
        Change change = change(region, key);
        region.count(Count.EVICTIONS);
        TransactionBuffer transaction = transactions.open();
        if (transaction == null) {
            changes.evict(change);
        } else {
            transaction.defer(change);
        }
    }

    public <V> void put(Read<?, V> query, Key key, @Nullable V value) {
        Change change = change(query.region, key);
        TransactionBuffer transaction = transactions.open();
        Content content;
        try {
            content = contents.of(query, value);
        } catch (RuntimeException unstorable) {
            // The caller has replaced the row, so the old value must go even though the new one cannot be kept.
            evict(query.region, key);
            throw unstorable;
        }
        query.region.count(Count.PUTS);
        Key guard = contents.guardOf(key);
        if (transaction == null) {
            changes.overwrite(change, guard, content);
            return;
        }
        // The marker shows at commit whether anyone has touched the key. Comparing the old value would not: it can be
        // evicted and loaded again.
        byte[] marker = Request.bytes(tokens.newMarker());
        transaction.defer(change);
        try {
            if (!transaction.redisFailed && transaction.reserve(content.bytes.length)) {
                redis.await(redis.put(
                        guard, key, marker, query.region.settings.loadTimeout().toMillis()));
                Request store = content.storeIf(key, guard, marker);
                byte[] asPut = value == null ? content.bytes : query.type.write(value);
                transaction.defer(change.storing(() -> value == null || isStill(asPut, query, value) ? store : null));
            }
        } catch (RedisFailure e) {
            transaction.redisFailed = true;
        }
    }

    /** A commit can change the very object that was put, as JPA does when it raises an entity's version. */
    private static <V> boolean isStill(byte[] asPut, Read<?, V> query, V value) {
        try {
            return Arrays.equals(asPut, query.type.write(value));
        } catch (RuntimeException noLongerStorable) {
            return false;
        }
    }

    public long clear(Keyspace region) {
        PrefixClear sweep = sweep(region);
        TransactionBuffer transaction = transactions.open();
        if (transaction == null) {
            return changes.clear(sweep);
        }
        transaction.defer(sweep);
        return 0;
    }

    private Change change(Keyspace region, Key key) {
        Keyspace named = region.state.keyPrefix() != null ? region : regions.ofKey(key.text());
        BloomFilter filter = named.state.filter;
        List<Request> adds = filter == null ? List.of() : List.of(filter.add(named.idText(key)));
        List<Request> requests = new ArrayList<>(adds);
        requests.add(Request.of(Script.EVICT, key, contents.guardOf(key)));
        return new Change(new Eviction(key, requests, () -> standIn(region, key, filter)), adds, () -> null);
    }

    /** The clear that stands in for an eviction, if the key has a known prefix. The lost add voids the filter. */
    private @Nullable PrefixClear standIn(Keyspace given, Key key, @Nullable BloomFilter filter) {
        Keyspace owner = Objects.requireNonNullElse(regions.knownOwner(key.text()), given);
        return owner.prefix.isEmpty() ? null : sweep(owner).along(filter == null ? List.of() : List.of(filter.drop()));
    }

    private PrefixClear sweep(Keyspace region) {
        Key prefix = keys.prefix(region.prefix);
        List<byte[]> patterns = new ArrayList<>();
        if (contents.interop) {
            // Leases first, or a load could store its value behind the scan.
            patterns.add(keys.patternBeside(prefix, EntryEncoder.SIDE_KEY));
        }
        patterns.add(keys.pattern(prefix));
        return new PrefixClear(
                prefix,
                patterns,
                regions.nestedUnder(region.prefix).stream().map(keys::of).toList(),
                List.of());
    }
}
