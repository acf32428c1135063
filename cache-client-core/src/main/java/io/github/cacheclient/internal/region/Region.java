package io.github.cacheclient.internal.region;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.extension.FilterStatus;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.filter.BloomFilter;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.redis.node.Redis;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings, load cap, counters and optional parts of a named region, or of all unnamed prefixes together. */
public final class Region implements RegionReport {
    public final LoadCap cap;
    public final @Nullable LocalTier local;
    public final @Nullable BloomFilter filter;

    private final String name;
    private final @Nullable String keyPrefix;
    private final RegionSettings settings;
    private final Redis redis;
    private final LongAdder[] counts =
            Stream.generate(LongAdder::new).limit(Count.values().length).toArray(LongAdder[]::new);

    Region(
            String name,
            @Nullable String keyPrefix,
            RegionSettings settings,
            Redis redis,
            @Nullable LocalTier local,
            @Nullable BloomFilter filter) {
        this.name = name;
        this.keyPrefix = keyPrefix;
        this.settings = settings;
        this.redis = redis;
        this.local = local;
        this.filter = filter;
        this.cap = new LoadCap(settings.maxConcurrentLoads());
    }

    public String name() {
        return name;
    }

    /** Null for the unnamed prefixes. */
    public @Nullable String keyPrefix() {
        return keyPrefix;
    }

    public RegionSettings settings() {
        return settings;
    }

    public long count(Count count) {
        // A local hit is counted once, to keep it cheap.
        return counter(count).sum() + (count == Count.HITS ? count(Count.LOCAL_HITS) : 0);
    }

    public void add(Count count, long amount) {
        counter(count).add(amount);
    }

    @SuppressWarnings("EnumOrdinal")
    private LongAdder counter(Count count) {
        return counts[count.ordinal()];
    }

    /** The load permits in use. */
    public int activeLoads() {
        return cap.inUse();
    }

    public long localSize() {
        return local == null ? 0 : local.size();
    }

    /** Why the local tier is bypassed; null if it serves, or the region has none. */
    public @Nullable String localProblem() {
        return local == null ? null : redis.trackingProblem();
    }

    /** Asks Redis; null if the region has no filter. */
    public @Nullable FilterStatus filterStatus() {
        return filter == null ? null : filter.status();
    }
}
