package io.github.cacheclient.internal.region;

import io.github.cacheclient.KeyScope;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.format.StoredFormats;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import org.jspecify.annotations.Nullable;

/** The keys under one prefix, and the region whose settings they have. */
public final class Keyspace {
    public final String prefix;
    public final Region region;
    public final RegionSettings settings;
    public final long ttlMillis;

    /** Pauses the prefix's background rebuilds while they keep failing, as in a database outage. */
    public final Backoff rebuilds;

    /** Whether a key is the region's own prefix and the id, so that the local tier can be asked by id alone. */
    public final boolean idNamesKey;

    private final Keys keys;
    private final @Nullable KeyScope scopes;

    /** Raced on purpose: any recent size will do. Zero until a value has been seen. */
    private int valueBytes;

    private volatile @Nullable StoredFormat<?> lastFormat;

    Keyspace(String prefix, Region region, Keys keys, @Nullable KeyScope scopes, Time time) {
        this.prefix = prefix;
        this.region = region;
        this.settings = region.settings();
        this.ttlMillis = settings.ttl().toMillis();
        this.keys = keys;
        this.scopes = settings.scoped() ? scopes : null;
        this.idNamesKey = this.scopes == null && prefix.equals(region.keyPrefix());
        this.rebuilds = new Backoff(time, 3, 250, 2_000);
    }

    /** Returns what stands between the prefix and the id for this thread's tenant; empty if there are no scopes. */
    public String scope() {
        if (scopes == null) {
            return "";
        }
        String tenant = scopes.current();
        if (tenant == null) {
            throw new IllegalStateException(
                    "The KeyScope returned null on thread '"
                            + Thread.currentThread().getName() + "', in region " + region.name()
                            + ": carry the tenant to this thread, return \"\" for no tenant, or set the region's scoped to false");
        }
        return "@"
                + Arguments.wellFormed("The KeyScope's tenant", tenant)
                        .replace("%", "%25")
                        .replace(":", "%3A") + ":";
    }

    public Key key(String scope, @Nullable Object id) {
        return Arguments.key(keys, prefix.concat(scope).concat(Arguments.idText(id)));
    }

    boolean isScoped() {
        return scopes != null;
    }

    /** Returns what the load cap knows it by. Only the unnamed prefixes are told apart there. */
    public String nameInCap() {
        return region.name().equals(RegionReport.UNNAMED) ? prefix : "";
    }

    /** A prefix is nearly always read as one class, and a look-up is a twentieth of a local hit. */
    @SuppressWarnings("unchecked")
    public <V> StoredFormat<V> format(Class<V> declared, StoredFormats formats) {
        StoredFormat<?> format = lastFormat;
        if (format == null || !format.isFor(declared)) {
            format = formats.of(declared);
            lastFormat = format;
        }
        return (StoredFormat<V>) format;
    }

    /**
     * Returns how large a value to expect, which decides how many reads share a reply. With nothing to go by, single
     * reads are taken for large, since a crowd of them could ask for gigabytes at once; a batch keeps its one round trip.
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
}
