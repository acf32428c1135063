package io.github.cacheclient.boot;

import io.github.cacheclient.Strategy;
import io.github.cacheclient.ValueFormat;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.util.unit.DataSize;

/**
 * The properties, each null when it is unset. {@link StrictBinder} fills them in.
 *
 * @param enabled Whether the client uses Redis. If not, every read calls its loader.
 * @param namespace Text to put before every key, such as "staging:". Needs quotes in YAML.
 * @param ttl Longest that a value counts as fresh, unless the call gives a TTL.
 * @param nullTtl Longest that "no such row" is cached. Never longer than the call's TTL.
 * @param jitter Largest share that is taken off a TTL at random, such as 0.1 or 10%.
 * @param strategy Strategy of CacheRegion and of the Spring Cache bridge.
 * @param maxStale How long a logically expired value may still be served. A duration, or "unlimited".
 * @param staleIfError How long after its expiry a value is served if its loader fails.
 * @param loadTimeout Longest wait for another caller's load or a permit, and longest that a lease is renewed.
 * @param maxConcurrentLoads Loaders that run at once, for each region and instance. Prefixes that no region names
 *     share one cap.
 * @param format How values are written. Auto is JSON if that is small and exact, and otherwise binary.
 * @param local Local tier that all prefixes share.
 * @param lease How soon a dead loader is replaced.
 * @param redisTimeout How long Redis may stay silent before a call goes on without it.
 * @param outageTtl How long a value loaded during an outage is reused in this JVM.
 * @param interop Whether other code reads the keys directly. Hutool then writes the values, and leases move to side
 *     keys.
 * @param useTemplate Whether to send every command through the template's connection factory, which must then lead to
 *     one Redis whichever thread asks.
 * @param redis A Redis for the cache alone.
 * @param springCache Spring Cache bridge.
 * @param regions Settings for one key prefix each, by name. What a region leaves unset comes from the top level.
 */
@ConfigurationProperties(CacheClientProperties.PREFIX)
record CacheClientProperties(
        @Nullable Boolean enabled,
        @Nullable String namespace,
        @Nullable Duration ttl,
        @Nullable Duration nullTtl,
        @Nullable Double jitter,
        @Nullable Strategy strategy,
        @Nullable Duration maxStale,
        @Nullable Duration staleIfError,
        @Nullable Duration loadTimeout,
        @Nullable Integer maxConcurrentLoads,
        @Nullable ValueFormat format,
        @Nullable Local local,
        @Nullable Duration lease,
        @Nullable Duration redisTimeout,
        @Nullable Duration outageTtl,
        @Nullable Boolean interop,
        @Nullable Boolean useTemplate,
        @Nullable Redis redis,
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
        return new Region(
                null,
                ttl,
                nullTtl,
                jitter,
                strategy,
                maxStale,
                staleIfError,
                loadTimeout,
                maxConcurrentLoads,
                format,
                null,
                null,
                local,
                null);
    }

    /**
     * A Redis for the cache alone.
     *
     * @param url Address of a Redis for the cache alone, such as redis://host:6379/0. The scheme may also be rediss or
     *     redis-sentinel. When unset, the cache shares the application's Redis.
     * @param username ACL user of that Redis, in place of the one in the URL.
     * @param password Password of that Redis, in place of the one in the URL.
     */
    record Redis(
            @Nullable String url,
            @Nullable String username,
            @Nullable String password) {
        @Override
        public String toString() {
            return "Redis[******]";
        }
    }

    /**
     * The Spring Cache bridge.
     *
     * @param enabled Whether CacheClient serves the Cacheable, CachePut and CacheEvict annotations.
     * @param coexist Whether instances with and without the bridge share the caches. With the bridge off, Spring takes
     *     the bridge's entries for misses; with it on, the keys are Spring's.
     */
    record SpringCache(@Nullable Boolean enabled, @Nullable Boolean coexist) {}

    /**
     * One region.
     *
     * @param keyPrefix Prefix of the region's keys, exactly as the code passes it. Needs quotes in YAML.
     * @param ttl Longest that a value counts as fresh, unless the call gives a TTL.
     * @param nullTtl Longest that "no such row" is cached.
     * @param jitter Largest share that is taken off a TTL at random.
     * @param strategy Strategy of CacheRegion and of the Spring Cache bridge.
     * @param maxStale How long a logically expired value may still be served. A duration, or "unlimited".
     * @param staleIfError How long after its expiry a value is served if its loader fails.
     * @param loadTimeout Longest wait for another caller's load or a permit, and longest that a lease is renewed.
     * @param maxConcurrentLoads Loaders that run at once in this instance.
     * @param format How values are written.
     * @param scoped Whether each tenant that the KeyScope bean names has keys of its own.
     * @param tags Tags of every entry. A region that has some is cleared with one write.
     * @param local Local tier.
     * @param bloom Bloom filter.
     */
    record Region(
            @Nullable String keyPrefix,
            @Nullable Duration ttl,
            @Nullable Duration nullTtl,
            @Nullable Double jitter,
            @Nullable Strategy strategy,
            @Nullable Duration maxStale,
            @Nullable Duration staleIfError,
            @Nullable Duration loadTimeout,
            @Nullable Integer maxConcurrentLoads,
            @Nullable ValueFormat format,
            @Nullable Boolean scoped,
            @Nullable List<String> tags,
            @Nullable Local local,
            @Nullable Bloom bloom) {}

    /**
     * A local tier.
     *
     * @param enabled Whether hot values are kept in this JVM. An eviction then waits for the other instances to drop
     *     their copies, a second at most.
     * @param maxSize Heap that the tier may take, such as 32MB.
     */
    record Local(@Nullable Boolean enabled, @Nullable DataSize maxSize) {}

    /**
     * A region's Bloom filter.
     *
     * @param expectedIds Number of ids that the filter is sized for. Setting it turns the filter on.
     * @param falsePositiveRate Share of unknown ids that pass when the filter holds that many.
     * @param maxAge How long after a rebuild the filter is trusted.
     */
    record Bloom(
            @Nullable Integer expectedIds,
            @Nullable Double falsePositiveRate,
            @Nullable Duration maxAge) {}
}
