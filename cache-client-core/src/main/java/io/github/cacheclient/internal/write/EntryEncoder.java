package io.github.cacheclient.internal.write;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.TtlJitter;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.region.Policy;
import io.github.cacheclient.internal.tag.Stamp;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides what is written for a value, for how long, and in which key its lease lives. */
public final class EntryEncoder {
    static final String SIDE_KEY = "lease";

    public final boolean interop;

    private final Redis redis;
    private final Keys keys;
    private final TtlJitter jitter;

    public EntryEncoder(Redis redis, Keys keys, boolean interop, TtlJitter jitter) {
        this.redis = redis;
        this.keys = keys;
        this.interop = interop;
        this.jitter = jitter;
    }

    /**
     * Returns the key that holds a token for {@code key}. That is the key itself, so that any DEL or SET voids a load;
     * under interop it is a side key, which other readers never meet.
     */
    public Key tokenKey(Key key) {
        return interop ? keys.beside(key, SIDE_KEY) : key;
    }

    /** Encodes a value whose {@link Policy#lifetimeOf lifetime} is given, with what is known of its {@code stamp}. */
    public <V> Entry encode(Policy<V> policy, Key key, @Nullable V value, long lifetime, Stamp stamp) {
        StoredFormat<V> format = formatOf(policy).at(stamp.generation());
        boolean lasting = lifetime == Policy.FOR_EVER;
        long fresh = lasting || lifetime == 0 ? lifetime : jittered(lifetime, policy.keyspace().settings);
        Entry entry;
        if (value != null && policy.writesEnvelopes() && !lasting) {
            // The hand-written class reads a missing key as "no such row", so its envelopes must not expire.
            boolean forEver =
                    (interop && !policy.ttlIsCeiling()) || policy.staleFor().equals(RegionSettings.UNLIMITED);
            entry = new Entry(
                    format.writeExpiring(value, redis.clockMillis(key) + fresh),
                    fresh,
                    forEver ? 0 : fresh + policy.staleFor().toMillis());
        } else {
            entry = new Entry(value == null ? format.absence() : format.write(value), fresh, lasting ? 0 : fresh);
        }
        policy.keyspace().sawValue(key, entry.content.length);
        return entry.with(stamp);
    }

    /** Returns a value's content without an expiry, a generation or tags. */
    public static <V> byte[] plain(Policy<V> policy, @Nullable V value) {
        return value == null ? policy.format().absence() : formatOf(policy).write(value);
    }

    private static <V> StoredFormat<V> formatOf(Policy<V> policy) {
        return policy.format().in(policy.keyspace().settings.format());
    }

    private long jittered(long millis, RegionSettings settings) {
        long chosen = jitter.apply(Duration.ofMillis(millis), settings.jitter()).toMillis();
        return Math.max(1, Math.min(chosen, millis));
    }
}
