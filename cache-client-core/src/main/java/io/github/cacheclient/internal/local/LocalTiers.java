package io.github.cacheclient.internal.local;

import io.github.cacheclient.internal.redis.Invalidations;
import io.github.cacheclient.internal.redis.Key;
import java.util.List;

/** Takes each invalidation, from Redis or from this instance, to the tiers that may hold the key. */
public final class LocalTiers implements Invalidations {
    private final List<LocalTier> tiers;

    public LocalTiers(List<LocalTier> tiers) {
        this.tiers = tiers;
    }

    @Override
    public List<Key> prefixes() {
        return tiers.stream().map(tier -> tier.prefix).toList();
    }

    @Override
    public void invalidate(Key key) {
        for (LocalTier tier : tiers) {
            if (key.startsWith(tier.prefix)) {
                tier.invalidate(key);
            }
        }
    }

    /** Empties the tiers that may hold a key under {@code prefix}. */
    public void invalidateUnder(Key prefix) {
        tiers.stream()
                .filter(tier -> tier.prefix.startsWith(prefix) || prefix.startsWith(tier.prefix))
                .forEach(LocalTier::invalidateAll);
    }

    @Override
    public void invalidateAll() {
        tiers.forEach(LocalTier::invalidateAll);
    }
}
