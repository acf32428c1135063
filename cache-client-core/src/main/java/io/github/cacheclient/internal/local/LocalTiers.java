package io.github.cacheclient.internal.local;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.github.cacheclient.internal.redis.Invalidations;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.node.Tracking;
import io.github.cacheclient.internal.tag.Tag;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes each invalidation, from Redis or from this instance, to the tiers and the tags that it concerns. */
public final class LocalTiers implements Invalidations {
    /** Past this many, the tier that serves every prefix hears of every key. */
    private static final int MAX_ROOTS = 64;

    private final List<LocalTier> tiers;
    private final Key tagKeys;
    private final Key everyKey;

    /** A tag's copy lives for as long as an entry or a read relies on it. */
    private final Cache<Key, TagCopy> tags =
            Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

    private volatile List<Key> prefixes;

    public LocalTiers(List<LocalTier> tiers, Keys keys) {
        this.tiers = tiers;
        this.tagKeys = Tag.keyPrefix(keys);
        this.everyKey = keys.of("");
        this.prefixes = List.of(tagKeys);
    }

    public boolean isEmpty() {
        return tiers.isEmpty();
    }

    @Override
    public List<Key> prefixes() {
        return prefixes;
    }

    /** Asks to hear of the keys under {@code root} too. Each change of the prefixes empties the tiers. */
    public synchronized void hearOf(Key root) {
        if (prefixes.stream().noneMatch(root::startsWith)) {
            prefixes = prefixes.size() >= MAX_ROOTS
                    ? List.of(everyKey)
                    : Stream.concat(prefixes.stream(), Stream.of(root)).toList();
        }
    }

    /** Call before reading the tag's version. Returns null if its invalidations are not proven to arrive. */
    public @Nullable TagCopy copyOf(Key tag, @Nullable Tracking tracking) {
        if (tracking == null || !tracking.proven(System.nanoTime())) {
            return null;
        }
        return tags.asMap().compute(tag, (unused, old) -> {
            if (old != null && old.tracking == tracking) {
                return old;
            }
            if (old != null) {
                old.invalidated = true;
            }
            return new TagCopy(tag, tracking);
        });
    }

    @Override
    public void invalidate(Key key) {
        if (tiers.isEmpty()) {
            return;
        }
        if (key.startsWith(tagKeys)) {
            tags.asMap().computeIfPresent(key, (unused, copy) -> {
                copy.invalidated = true;
                return null;
            });
            return;
        }
        for (LocalTier tier : tiers) {
            if (key.startsWith(tier.prefix)) {
                tier.invalidate(key);
            }
        }
    }

    /** Drops the entries under {@code prefix}, and perhaps others in the same tiers. */
    public void invalidateUnder(Key prefix) {
        for (LocalTier tier : tiers) {
            if (tier.prefix.startsWith(prefix) || prefix.startsWith(tier.prefix)) {
                tier.invalidateUnder(prefix);
            }
        }
    }

    @Override
    public void invalidateAll() {
        tiers.forEach(LocalTier::invalidateAll);
    }
}
