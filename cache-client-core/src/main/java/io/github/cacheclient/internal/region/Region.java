package io.github.cacheclient.internal.region;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.extension.FilterStatus;
import io.github.cacheclient.extension.RegionReport;
import io.github.cacheclient.internal.filter.BloomFilter;
import io.github.cacheclient.internal.local.LocalTier;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.node.Redis;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings, load cap, counts and optional parts of a named region, or of all unnamed prefixes together. */
public final class Region implements RegionReport {
    private static final int FILTERS_KEPT = 10_000;

    public final LoadCap cap;
    public final @Nullable LocalTier local;
    public final KeySamples samples;

    private final String name;
    private final @Nullable String keyPrefix;
    private final RegionSettings settings;
    private final Redis redis;
    private final LongAdder[] counts =
            Stream.generate(LongAdder::new).limit(Count.values().length).toArray(LongAdder[]::new);

    /** The filter of each scope; null if the region has none. */
    private final @Nullable LoadingCache<String, BloomFilter> filters;

    private volatile String lastFilterScope = "";

    Region(
            String name,
            @Nullable String keyPrefix,
            RegionSettings settings,
            @Nullable LocalTier local,
            Regions.Parts parts) {
        this.name = name;
        this.keyPrefix = keyPrefix;
        this.settings = settings;
        this.redis = parts.redis();
        this.samples = parts.samples();
        this.local = local;
        this.cap = new LoadCap(settings.maxConcurrentLoads(), parts.time());
        RegionSettings.Bloom bloom = settings.bloom();
        this.filters = bloom == null
                ? null
                : Caffeine.newBuilder()
                        .maximumSize(FILTERS_KEPT)
                        .executor(Runnable::run)
                        .build(scope ->
                                new BloomFilter(redis, parts.keys(), parts.generations(), keyPrefix + scope, bloom));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public @Nullable String keyPrefix() {
        return keyPrefix;
    }

    @Override
    public RegionSettings settings() {
        return settings;
    }

    /** Returns the filter of the keys in {@code scope}, as {@link Keyspace#scope} gives it; null if there is none. */
    public @Nullable BloomFilter filter(String scope) {
        if (filters == null) {
            return null;
        }
        lastFilterScope = scope;
        return filters.get(scope);
    }

    /** Returns the id by which the filter knows a key that starts with the region's prefix and {@code scope}. */
    public String filterId(String scope, Key key) {
        return key.text().substring(Objects.requireNonNull(keyPrefix).length() + scope.length());
    }

    @Override
    public long count(Count count) {
        // A local hit is counted once, to keep it cheap.
        return counter(count).sum() + (count == Count.HITS ? count(Count.LOCAL_HITS) : 0);
    }

    public void increment(Count count) {
        counter(count).increment();
    }

    public void add(Count count, long amount) {
        counter(count).add(amount);
    }

    @SuppressWarnings("EnumOrdinal")
    private LongAdder counter(Count count) {
        return counts[count.ordinal()];
    }

    @Override
    public String toString() {
        return Stream.of(Count.values())
                .map(count -> count + "=" + count(count))
                .collect(Collectors.joining(", ", "Region " + name + " [", "]"));
    }

    @Override
    public int activeLoads() {
        return cap.inUse();
    }

    @Override
    public long localSize() {
        return local == null ? 0 : local.size();
    }

    @Override
    public @Nullable String localProblem() {
        return local == null ? null : redis.trackingProblem();
    }

    @Override
    public @Nullable FilterStatus filterStatus() {
        return filters == null
                ? null
                : Objects.requireNonNull(filters.get(lastFilterScope)).status();
    }
}
