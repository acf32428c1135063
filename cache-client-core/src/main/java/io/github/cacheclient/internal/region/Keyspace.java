package io.github.cacheclient.internal.region;

import io.github.cacheclient.KeyScope;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.concurrent.Time;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.format.StoredFormats;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.Keys;
import io.github.cacheclient.internal.tag.Tag;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys under one prefix, and the region whose settings they have. */
public final class Keyspace {
    public final String prefix;
    public final Region region;
    public final RegionSettings settings;
    public final long ttlMillis;

    /** Pauses the prefix's background rebuilds while they keep failing, as in a database outage. */
    public final Backoff rebuilds;

    public final MissShare misses = new MissShare();

    /** Whether a key is the region's own prefix and the id, so that the local tier can be asked by id alone. */
    public final boolean idNamesKey;

    private final Keys keys;
    private final @Nullable KeyScope scopes;

    /** Raced on purpose: any recent size will do. Zero until a value has been seen. */
    private int valueBytes;

    private volatile @Nullable StoredFormat<?> lastFormat;

    /** The region that the prefix is nested under, if any. Clearing that must reach these keys too. */
    private final @Nullable Keyspace enclosing;

    private final List<Tag> unscopedTags;

    /**
     * What comes before the scope in a key. Under a scoped region that is the region's prefix, so that a whole key is the
     * same whichever part of it a call passes as the prefix.
     */
    public final String head;

    private final String tail;

    Keyspace(
            String prefix,
            Region region,
            Keys keys,
            @Nullable KeyScope scopes,
            Time time,
            @Nullable Keyspace enclosing) {
        this.prefix = prefix;
        this.region = region;
        this.settings = region.settings();
        this.ttlMillis = settings.ttl().toMillis();
        this.keys = keys;
        this.scopes = settings.scoped() ? scopes : null;
        this.idNamesKey = this.scopes == null && prefix.equals(region.keyPrefix());
        this.rebuilds = new Backoff(time, 3, 250, 2_000);
        this.enclosing = enclosing;
        this.head = enclosing != null && enclosing.isScoped() && isScoped() ? enclosing.prefix : prefix;
        this.tail = prefix.substring(head.length());
        this.unscopedTags = tags("", List.of());
    }

    /** Returns what stands between the prefix and the id for this thread's tenant; empty if there are no scopes. */
    public String scope() {
        return scopeOf(scopes);
    }

    public static String scopeOf(@Nullable KeyScope scopes) {
        if (scopes == null) {
            return "";
        }
        String tenant = scopes.current();
        if (tenant == null) {
            throw new IllegalStateException(
                    "The KeyScope returned null on thread '"
                            + Thread.currentThread().getName() + "'"
                            + ": carry the tenant to this thread, return \"\" for no tenant, or set the region's scoped to false");
        }
        return scopeOf(tenant);
    }

    public static String scopeOf(String tenant) {
        return "@"
                + Arguments.wellFormed("The KeyScope's tenant", tenant)
                        .replace("%", "%25")
                        .replace(":", "%3A") + ":";
    }

    /** Returns the scope that follows the prefix in a whole key; empty if there is none. */
    public String scopeIn(String key) {
        int end = key.indexOf(':', prefix.length());
        return isScoped() && key.startsWith("@", prefix.length()) && end >= 0
                ? key.substring(prefix.length(), end + 1)
                : "";
    }

    /** Returns the tags that the settings give every entry in {@code scope}. */
    public List<Tag> tags(String scope) {
        return scope.isEmpty() || unscopedTags.isEmpty() ? unscopedTags : tags(scope, List.of());
    }

    /** The same, with some that the entry's id has. */
    List<Tag> tags(String scope, Collection<String> more) {
        Set<Tag> tags = new LinkedHashSet<>();
        for (Keyspace clearable = this; clearable != null; clearable = clearable.enclosing) {
            if (!clearable.settings.tags().isEmpty()) {
                tags.add(Tag.ofPrefix(keys, "", clearable.prefix));
                tags.add(Tag.ofPrefix(keys, clearable.isScoped() ? scope : "", clearable.prefix));
            }
        }
        settings.tags().forEach(text -> tags.add(Tag.ofText(keys, scope, text)));
        more.forEach(text -> tags.add(Arguments.tag(keys, scope, text)));
        if (tags.size() > Tag.MAX_PER_ENTRY) {
            throw new IllegalArgumentException("An entry in region " + region.name() + " would have " + tags.size()
                    + " tags, over the limit of " + Tag.MAX_PER_ENTRY + ": use fewer and broader ones");
        }
        return List.copyOf(tags);
    }

    /** Returns the tag whose eviction clears {@code scope}, or all scopes if that is empty; null if it takes a scan. */
    public @Nullable Tag ownTag(String scope) {
        return settings.tags().isEmpty() ? null : Tag.ofPrefix(keys, scope, prefix);
    }

    public Key key(String scope, @Nullable Object id) {
        return Arguments.key(keys, head.concat(scope).concat(tail).concat(IdText.of(id)));
    }

    /** Returns the start of a scope's keys. With an empty {@code scope}, the keys of all scopes start with it. */
    public String startOf(String scope) {
        return scope.isEmpty() ? head : head + scope + tail;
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
    public void sawValue(Key key, int bytes) {
        region.samples.sized(key, bytes);
        if (bytes > valueBytes || valueBytes == 0) {
            valueBytes = Math.max(bytes, 256);
        } else if (bytes < valueBytes / 2 && valueBytes > 256) {
            valueBytes -= valueBytes / 64;
        }
    }
}
