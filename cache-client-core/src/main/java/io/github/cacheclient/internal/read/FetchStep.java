package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.format.Stored;
import io.github.cacheclient.internal.lease.Fence;
import io.github.cacheclient.internal.lease.Tokens;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.RedisFailure;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Backoff;
import io.github.cacheclient.internal.write.EntryEncoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers what the local tier or Redis has, and describes each miss. */
final class FetchStep {
    private static final Logger log = LoggerFactory.getLogger(FetchStep.class);

    private final Redis redis;
    private final EntryEncoder entries;
    private final Refreshes refreshes;
    private final Backoff undecodableLog;

    FetchStep(Redis redis, Time time, EntryEncoder entries, Refreshes refreshes) {
        this.redis = redis;
        this.entries = entries;
        this.refreshes = refreshes;
        this.undecodableLog = new Backoff(time, 0, 0, 0);
    }

    <ID, V> Round start(Read<ID, V> read, List<KeyRead<ID>> keys) {
        Round round = new Round(keys.size());
        List<KeyRead<ID>> stale = read.policy.expiresLogically() ? new ArrayList<>() : List.of();
        int expectedBytes = read.keyspace.valueBytes(keys.size());
        for (KeyRead<ID> key : keys) {
            KeyState.Fetch state = (KeyState.Fetch) key.state;
            boolean first = state.look() == KeyState.Fetch.Look.FIRST;
            if (!first && read.nanosLeft() <= 0 && !read.permit.isHeld()) {
                throw read.timedOut("a value of " + key.key);
            }
            Supplier<@Nullable V> copies = first && read.purpose.servesCaller()
                    ? LocalHits.find(
                            read.keyspace,
                            read.policy.format(),
                            read.scope.keyScope(),
                            key.id,
                            read.scope.transaction())
                    : null;
            if (copies != null) {
                round.then(KeyState.Done.found(copies.get()));
            } else if (first && read.scope.hasWritten(key.key)) {
                read.count(Count.MISSES);
                round.then(new KeyState.Claim(Miss.PRIVATE));
            } else {
                round.then(new Lookup<>(read, key, state, stale, expectedBytes, round));
            }
        }
        if (read.policy.expiresLogically()) {
            round.afterwards(() -> refreshes.start(read, stale));
        }
        return round;
    }

    /** One key's requests, and what their replies mean. */
    private final class Lookup<ID, V> implements Supplier<KeyState> {
        private final Read<ID, V> read;
        private final KeyRead<ID> key;
        private final KeyState.Fetch state;
        private final List<KeyRead<ID>> stale;

        /** Whether this look counts as a hit or a miss. */
        private final boolean counted;

        private final PendingReply content;
        private final @Nullable LocalFill fill;
        private final @Nullable PendingReply sideKey;

        Lookup(
                Read<ID, V> read,
                KeyRead<ID> key,
                KeyState.Fetch state,
                List<KeyRead<ID>> stale,
                int expectedBytes,
                Round round) {
            boolean first = state.look() == KeyState.Fetch.Look.FIRST;
            this.read = read;
            this.key = key;
            this.state = state;
            this.stale = stale;
            this.counted = first && read.purpose.servesCaller();
            LocalTier local = counted ? read.keyspace.region.local : null;
            LocalTier.Entry placeholder =
                    local == null ? null : local.reserve(key.key, read.policy.format(), redis.trackingOf(key.key));
            long askedAt = placeholder == null ? 0 : System.nanoTime();
            this.content = round.await(redis.send(
                    state.look() == KeyState.Fetch.Look.BY_GET
                            ? Request.of("GET", key.key)
                            : Request.get(key.key, expectedBytes)));
            this.fill = local == null || placeholder == null
                    ? null
                    : new LocalFill(local, placeholder, round.await(redis.send(Request.of("PTTL", key.key))), askedAt);
            // The first look leaves the side key alone, since most reads hit.
            this.sideKey = entries.interop && !first
                    ? round.await(redis.send(Request.get(entries.tokenKey(key.key), 0)))
                    : null;
        }

        @Override
        public KeyState get() {
            KeyState next;
            try {
                next = interpret((byte[]) PendingReply.resultOf(content));
            } catch (RedisFailure e) {
                next = new KeyState.Claim(Miss.OUTAGE);
            } finally {
                if (fill != null) {
                    fill.tier.cancel(key.key, fill.placeholder);
                }
            }
            if (counted && next instanceof KeyState.Done hit) {
                read.count(Count.HITS);
                if (hit.value() == null) {
                    read.count(Count.ABSENCES);
                }
            } else if (counted) {
                read.count(Count.MISSES);
            }
            return next;
        }

        private KeyState interpret(byte @Nullable [] bytes) {
            if (bytes == null) {
                byte[] side = sideKey == null ? null : (byte[]) PendingReply.resultOf(sideKey);
                return side == null ? miss(Miss.Kind.EMPTY, null) : notAValue(entries.tokenKey(key.key), side);
            }
            Stored<V> stored = Tokens.isToken(bytes) ? null : decode(bytes);
            if (stored == null) {
                return notAValue(key.key, bytes);
            }
            long now = stored.expireAt() == Stored.NEVER ? 0 : redis.clockMillis(key.key);
            if (now >= stored.expireAt()) {
                return expired(stored, Fence.ofExpired(key.key, bytes, stored.expireAt()), now);
            }
            if (fill == null || content.redirected()) {
                return KeyState.Done.found(stored.value());
            }
            long ttl = Replies.number(PendingReply.resultOf(fill.ttl));
            return KeyState.Done.found(fill.tier.fill(
                    key.key, fill.placeholder, read.policy.format(), stored, bytes.length, ttl, fill.askedAt, now));
        }

        private KeyState notAValue(Key holder, byte[] bytes) {
            if (!Tokens.isToken(bytes)) {
                return miss(Miss.Kind.UNDECODABLE, Fence.ofUndecodable(holder, bytes));
            }
            return miss(Tokens.isLease(bytes) ? Miss.Kind.LEASE : Miss.Kind.MARKER, Fence.ofToken(holder, bytes));
        }

        private KeyState expired(Stored<V> stored, Fence fence, long now) {
            boolean servable = read.purpose == Purpose.GET
                    && read.policy.expiresLogically()
                    && Duration.ofMillis(now - stored.expireAt()).compareTo(read.keyspace.settings.maxStale()) < 0;
            if (!servable) {
                return miss(Miss.Kind.EXPIRED, fence);
            }
            if (counted) {
                read.count(Count.STALE_SERVES);
            }
            stale.add(new KeyRead<>(key.id, key.key, new KeyState.Claim(new Miss(Miss.Kind.EXPIRED, fence, null, 0))));
            return KeyState.Done.found(stored.value());
        }

        private KeyState miss(Miss.Kind kind, @Nullable Fence fence) {
            Miss miss = new Miss(kind, fence, kind == Miss.Kind.LEASE ? fence : null, state.waitsInVain());
            return counted && read.purpose != Purpose.PEEK && read.keyspace.settings.bloom() != null
                    ? new KeyState.Filter(miss)
                    : new KeyState.Claim(miss);
        }

        private @Nullable Stored<V> decode(byte[] bytes) {
            read.keyspace.sawValue(bytes.length);
            try {
                return read.policy.format().read(bytes, read.policy.expiresLogically());
            } catch (RuntimeException e) {
                read.count(Count.UNDECODABLE);
                if (undecodableLog.claim(1_000)) {
                    // Only the class is logged, because a decoder's message quotes the value.
                    log.warn(
                            "Key {} does not decode ({}), so it is loaded afresh. This is logged once a second at most.",
                            key.key,
                            e.getClass().getName());
                }
                return null;
            }
        }
    }

    /** A place that the local tier has reserved for a reply, and the key's TTL as it was asked for at {@code askedAt}. */
    private record LocalFill(LocalTier tier, LocalTier.Entry placeholder, PendingReply ttl, long askedAt) {}
}
