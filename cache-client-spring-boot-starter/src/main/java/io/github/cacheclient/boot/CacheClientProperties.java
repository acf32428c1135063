package io.github.cacheclient.boot;

import io.github.cacheclient.Strategy;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/**
 * The properties as they were typed; null when unset. Quantities stay text, because Boot's own conversion reads
 * {@code ttl: 30} as 30 ms and {@code 1.5} as the count 1.
 *
 * @param ttl Longest that a value counts as fresh, unless the call gives a TTL.
 * @param nullTtl Longest that "no such row" is cached. Never longer than the call's TTL.
 * @param jitter Largest share that is taken off a TTL at random, such as 0.1 or 10%.
 * @param strategy Strategy of CacheRegion and of the Spring Cache bridge.
 * @param maxStale How long a logically expired value may still be served. A duration, or "unlimited".
 * @param loadTimeout Bound on every wait, and on how long a lease is renewed.
 * @param maxConcurrentLoads Loaders that run at once, for each region and instance. Prefixes that no region names
 *     share one cap.
 * @param lease How soon a dead loader is replaced.
 * @param redisTimeout How long Redis may stay silent before a call goes on without it.
 * @param outageTtl How long a value loaded during an outage is reused in this JVM.
 * @param interop Whether other code reads the keys directly. Hutool then writes the values, and leases move to side
 *     keys.
 * @param springCache Spring Cache bridge.
 * @param regions Settings for one key prefix each, by name. What a region leaves unset comes from the top level.
 */
@ConfigurationProperties(CacheClientProperties.PREFIX)
record CacheClientProperties(
        @Nullable String ttl,
        @Nullable String nullTtl,
        @Nullable String jitter,
        @Nullable Strategy strategy,
        @Nullable String maxStale,
        @Nullable String loadTimeout,
        @Nullable String maxConcurrentLoads,
        @Nullable String lease,
        @Nullable String redisTimeout,
        @Nullable String outageTtl,
        @Nullable Boolean interop,
        @Nullable SpringCache springCache,
        @Nullable Map<String, Region> regions) {
    static final String PREFIX = "cache-client";

    /** The regions, once each: a variable that overrides {@code shop-type} makes Boot bind it as {@code shoptype} too. */
    Map<String, Region> distinctRegions() {
        Map<String, Region> distinct = new LinkedHashMap<>(regions == null ? Map.of() : regions);
        for (String name : List.copyOf(distinct.keySet())) {
            String asVariable = SettingNames.relaxed(name);
            if (!asVariable.equals(name)) {
                distinct.remove(asVariable);
            }
        }
        return distinct;
    }

    /** The top-level settings that regions inherit. */
    Region defaults() {
        return new Region(null, ttl, nullTtl, jitter, strategy, maxStale, loadTimeout, maxConcurrentLoads, null, null);
    }

    /**
     * The Spring Cache bridge.
     *
     * @param enabled Whether CacheClient serves the Cacheable, CachePut and CacheEvict annotations.
     */
    record SpringCache(@Nullable Boolean enabled) {}

    /**
     * One region.
     *
     * @param keyPrefix Prefix of the region's keys, exactly as the code passes it. Needs quotes in YAML.
     * @param ttl Longest that a value counts as fresh, unless the call gives a TTL.
     * @param nullTtl Longest that "no such row" is cached.
     * @param jitter Largest share that is taken off a TTL at random.
     * @param strategy Strategy of CacheRegion and of the Spring Cache bridge.
     * @param maxStale How long a logically expired value may still be served. A duration, or "unlimited".
     * @param loadTimeout Bound on every wait, and on how long a lease is renewed.
     * @param maxConcurrentLoads Loaders that run at once in this instance.
     * @param local Local tier.
     * @param bloom Bloom filter.
     */
    record Region(
            @Nullable String keyPrefix,
            @Nullable String ttl,
            @Nullable String nullTtl,
            @Nullable String jitter,
            @Nullable Strategy strategy,
            @Nullable String maxStale,
            @Nullable String loadTimeout,
            @Nullable String maxConcurrentLoads,
            @Nullable Local local,
            @Nullable Bloom bloom) {}

    /**
     * A region's local tier.
     *
     * @param enabled Whether hot values are kept in this JVM. Another instance's eviction then arrives a moment late.
     * @param maxSize Heap that the tier may take, such as 32MB.
     */
    record Local(@Nullable Boolean enabled, @Nullable String maxSize) {}

    /**
     * A region's Bloom filter.
     *
     * @param expectedIds Number of ids that the filter is sized for. Setting it turns the filter on.
     * @param falsePositiveRate Share of unknown ids that pass when the filter holds that many.
     * @param maxAge How long after a rebuild the filter is trusted.
     */
    record Bloom(
            @Nullable String expectedIds,
            @Nullable String falsePositiveRate,
            @Nullable String maxAge) {}
}
