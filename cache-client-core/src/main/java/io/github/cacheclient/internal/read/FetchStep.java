package io.github.cacheclient.internal.read;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.fleet.Generation;
import io.github.cacheclient.internal.fleet.Generations;
import io.github.cacheclient.internal.format.Stored;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Backoff;
import io.github.cacheclient.internal.tag.Stamp;
import io.github.cacheclient.internal.tag.TagVersions;
import io.github.cacheclient.internal.write.EntryEncoder;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a {@link Lookup} in Redis for each key. Where most reads miss, it claims the key in the same round trip. */
final class FetchStep {
    private static final Logger log = LoggerFactory.getLogger(FetchStep.class);

    final Redis redis;
    final Keys keys;
    final EntryEncoder entries;
    final Generations generations;
    final TagVersions tagVersions;
    final LocalTiers localTiers;
    final StaleFallbacks fallbacks;

    final WriteBacks writeBacks;
    private final ClaimStep claim;
    private final Refreshes refreshes;
    private final Backoff undecodableLog;

    FetchStep(ReadPath.Parts parts, ClaimStep claim, WriteBacks writeBacks) {
        this.claim = claim;
        this.writeBacks = writeBacks;
        this.redis = parts.redis();
        this.keys = parts.keys();
        this.entries = parts.entries();
        this.generations = parts.generations();
        this.tagVersions = parts.tagVersions();
        this.localTiers = parts.localTiers();
        this.fallbacks = new StaleFallbacks(parts.time());
        this.refreshes =
                new Refreshes(parts.time(), parts.transactions(), parts.rebuildExecutor(), parts.taskDecorator());
        this.undecodableLog = new Backoff(parts.time(), 0, 0, 0);
    }

    <ID, V> Round start(Read<ID, V> read, List<KeyRead<ID>> keys) {
        Round round = new Round(keys.size());
        int expectedBytes = read.keyspace.valueBytes(keys.size());
        Claimant claimant = claimsAhead(read, keys.size()) ? Claimant.of(read, keys.size()) : null;
        for (KeyRead<ID> key : keys) {
            KeyState.Fetch.Look look = ((KeyState.Fetch) key.state).look();
            boolean first = look == KeyState.Fetch.Look.FIRST;
            if (!first && look != KeyState.Fetch.Look.AFTER_FAILURE && read.nanosLeft() <= 0 && !read.permit.isHeld()) {
                throw read.timedOut("a value of " + key.key);
            }
            if (first && read.scope.hasWritten(key)) {
                read.count(Count.MISSES);
                round.then(new KeyState.Claim(Miss.PRIVATE));
            } else {
                // A token carries its key's tag versions, which are not known before the look.
                Supplier<KeyState> claimed = claimant != null && first && key.tags.isEmpty()
                        ? claim.ahead(
                                claimant,
                                key.key,
                                Stamp.of(generations.of(key.key).id()),
                                round)
                        : null;
                round.then(new Lookup<>(this, read, key, expectedBytes, claimed, round));
                if (first && read.keyspace.region.samples.wantsRead()) {
                    read.keyspace.region.samples.read(key.key);
                }
            }
        }
        if (read.policy.expiresLogically()) {
            round.afterwards(() -> refreshes.start(read, read.takeRefreshes()));
        }
        return round;
    }

    /** A filter must be asked before anything is written, and under interop a free side key says nothing of the value. */
    private boolean claimsAhead(Read<?, ?> read, int keys) {
        return read.keyspace.misses.favoursClaiming(keys)
                && read.purpose != Purpose.PEEK
                && read.keyspace.settings.bloom() == null
                && !entries.interop;
    }

    /** Returns null for content that the reader's type cannot read, or that is of another generation. */
    <V> @Nullable Stored<V> decode(Read<?, V> read, Key key, byte[] content, Generation generation) {
        try {
            return read.policy.readerOf(generation, redis, key).read(content, read.policy.writesEnvelopes());
        } catch (RuntimeException e) {
            read.count(Count.UNDECODABLE);
            if (undecodableLog.claim(1_000)) {
                // Only the class is logged, because a decoder's message quotes the value.
                log.warn(
                        "Key {} is loaded afresh, because its entry is damaged, was stored for another class, or predates"
                                + " a lost eviction ({}). This is logged once a second at most.",
                        key,
                        e.getClass().getName());
            }
            return null;
        }
    }
}
