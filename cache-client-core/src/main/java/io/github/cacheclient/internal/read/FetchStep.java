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
import io.github.cacheclient.internal.tag.TagVersions;
import io.github.cacheclient.internal.write.EntryEncoder;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers what the local tier has, and starts a {@link Lookup} in Redis for the rest. */
final class FetchStep {
    private static final Logger log = LoggerFactory.getLogger(FetchStep.class);

    final Redis redis;
    final Keys keys;
    final EntryEncoder entries;
    final Generations generations;
    final TagVersions tagVersions;
    final LocalTiers localTiers;
    final StaleFallbacks fallbacks;

    private final Refreshes refreshes;
    private final Backoff undecodableLog;

    FetchStep(ReadPath.Parts parts) {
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
        for (KeyRead<ID> key : keys) {
            KeyState.Fetch.Look look = ((KeyState.Fetch) key.state).look();
            boolean first = look == KeyState.Fetch.Look.FIRST;
            if (!first && look != KeyState.Fetch.Look.AFTER_FAILURE && read.nanosLeft() <= 0 && !read.permit.isHeld()) {
                throw read.timedOut("a value of " + key.key);
            }
            Supplier<@Nullable V> copies = first && read.purpose.servesCaller()
                    ? LocalHits.find(
                            read.keyspace,
                            read.policy.format(),
                            read.scope.keyScope(),
                            key.id,
                            key.tags,
                            read.scope.transaction())
                    : null;
            if (copies != null) {
                round.then(KeyState.Done.found(copies.get()));
            } else if (first && read.scope.hasWritten(key)) {
                read.count(Count.MISSES);
                round.then(new KeyState.Claim(Miss.PRIVATE));
            } else {
                round.then(new Lookup<>(this, read, key, expectedBytes, round));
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

    /** Returns null for content that the reader's type cannot read, or that is of another generation. */
    <V> @Nullable Stored<V> decode(Read<?, V> read, Key key, byte[] content, Generation generation) {
        try {
            return read.policy.readerOf(generation, redis, key).read(content, read.policy.writesEnvelopes());
        } catch (RuntimeException e) {
            read.count(Count.UNDECODABLE);
            if (undecodableLog.claim(1_000)) {
                // Only the class is logged, because a decoder's message quotes the value.
                log.warn(
                        "Key {} does not decode ({}), so it is loaded afresh. This is logged once a second at most.",
                        key,
                        e.getClass().getName());
            }
            return null;
        }
    }
}
