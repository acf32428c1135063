package io.github.cacheclient.internal.region;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.format.StoredFormats;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import org.jspecify.annotations.Nullable;

/** One key prefix, named or not. */
public final class Keyspace {
    public final String prefix;
    public final Region state;
    public final RegionSettings settings;
    public final long ttlMillis;

    /** Pauses the region's rebuilds while they keep failing, as in a database outage. */
    public final Backoff rebuilds = new Backoff(3, 250, 2_000);

    private final Keys keys;

    /** Raced on purpose: any recent size will do. Zero until a value has been seen. */
    private int valueBytes;

    private volatile @Nullable StoredFormat<?> lastType;

    Keyspace(String prefix, Region state, Keys keys) {
        this.prefix = prefix;
        this.state = state;
        this.settings = state.settings();
        this.ttlMillis = settings.ttl().toMillis();
        this.keys = keys;
    }

    public Key key(Object id) {
        return Arguments.key(keys, prefix.concat(Arguments.idText(id)));
    }

    /** A prefix is nearly always read as one class, and a look-up is a twentieth of a local hit. */
    @SuppressWarnings("unchecked")
    public <V> StoredFormat<V> type(Class<V> declared, StoredFormats types) {
        StoredFormat<?> type = lastType;
        if (type == null || !type.isFor(declared)) {
            type = types.of(declared);
            lastType = type;
        }
        return (StoredFormat<V>) type;
    }

    public String idText(Key key) {
        return key.text().substring(prefix.length());
    }

    /**
     * How large a value to expect, which decides how many reads share a reply. With nothing to go by, single reads are
     * taken for large, since a crowd of them could ask for gigabytes at once; a batch still gets its one round trip.
     */
    public int valueBytes(int batchSize) {
        return valueBytes > 0 ? valueBytes : batchSize > 1 ? 512 : 64 << 10;
    }

    /** The estimate rises at once and falls slowly, since too low a guess is what holds up other reads. */
    public void sawValue(int bytes) {
        if (bytes > valueBytes || valueBytes == 0) {
            valueBytes = Math.max(bytes, 256);
        } else if (bytes < valueBytes / 2 && valueBytes > 256) {
            valueBytes -= valueBytes / 64;
        }
    }

    public void count(Count count) {
        state.add(count, 1);
    }
}
