package io.github.cacheclient.internal.read;

import io.github.cacheclient.internal.format.Stored;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.local.LocalTiers;
import io.github.cacheclient.internal.local.TagCopy;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Replies;
import io.github.cacheclient.internal.redis.Request;
import io.github.cacheclient.internal.redis.node.PendingReply;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.tag.Tag;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A place that the local tier has reserved for a reply. It is reserved before Redis is asked. */
final class LocalFill {
    private final Redis redis;
    private final LocalTier tier;
    private final Key key;
    private final LocalTier.Entry placeholder;
    private final List<TagCopy> tags;
    private final long askedAt = System.nanoTime();
    private @Nullable PendingReply ttl;

    private LocalFill(Redis redis, LocalTier tier, Key key, LocalTier.Entry placeholder, List<TagCopy> tags) {
        this.redis = redis;
        this.tier = tier;
        this.key = key;
        this.placeholder = placeholder;
        this.tags = tags;
    }

    /** Returns null unless the region has a tier, and changes to the key and its tags are proven to be announced. */
    static @Nullable LocalFill reserve(Redis redis, LocalTiers tiers, Read<?, ?> read, Key key, List<Tag> tags) {
        LocalTier tier = read.keyspace.region.local;
        if (tier == null) {
            return null;
        }
        List<TagCopy> copies = new ArrayList<>(tags.size());
        for (Tag tag : tags) {
            TagCopy copy = tiers.copyOf(tag.key(), redis.trackingOf(tag.key()));
            if (copy == null) {
                return null;
            }
            copies.add(copy);
        }
        LocalTier.Entry placeholder = tier.reserve(key, read.policy.format(), tags, redis.trackingOf(key));
        return placeholder == null ? null : new LocalFill(redis, tier, key, placeholder, List.copyOf(copies));
    }

    /** Asks for the key's TTL, since Redis may announce an expiry late. */
    PendingReply askTtl() {
        ttl = redis.send(Request.of("PTTL", key));
        return ttl;
    }

    /** Keeps what Redis answered, and returns the reader's own copy. Logical expiry is judged by {@code clockMillis}. */
    <V> @Nullable V keep(StoredFormat<V> format, Stored<V> stored, int bytes, long clockMillis) {
        long ttlMillis = Replies.number(PendingReply.resultOf(Objects.requireNonNull(ttl)));
        long fresh = stored.expireAt() - clockMillis;
        return tier.fill(
                key,
                placeholder,
                format,
                stored,
                tags,
                bytes,
                ttlMillis == -1 ? fresh : Math.min(ttlMillis, fresh),
                askedAt);
    }

    /** Frees the place, unless it has been filled. */
    void cancel() {
        tier.cancel(key, placeholder);
    }
}
