package io.github.cacheclient.boot.springcache;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.extension.ClientExtension;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.springframework.data.redis.cache.CacheStatistics;

/** A region's counts as a Redis cache's statistics, which Actuator's {@code cache.*} meters read. */
final class RegionStatistics implements CacheStatistics {
    private final String cacheName;
    private final ClientExtension client;
    private final String regionName;
    private final Instant since = Instant.now();
    private final Map<Count, Long> atLastReset = new ConcurrentHashMap<>();
    private volatile Instant lastReset = since;

    RegionStatistics(String cacheName, ClientExtension client, String regionName) {
        this.cacheName = cacheName;
        this.client = client;
        this.regionName = regionName;
    }

    void reset() {
        List.of(Count.values()).forEach(count -> atLastReset.put(count, total(count)));
        lastReset = Instant.now();
    }

    @Override
    public String getCacheName() {
        return cacheName;
    }

    /** Spring counts the store after a miss as a put. */
    @Override
    public long getPuts() {
        return count(Count.PUTS) + count(Count.LOADS) - count(Count.LOAD_FAILURES);
    }

    @Override
    public long getGets() {
        return getHits() + getMisses();
    }

    @Override
    public long getHits() {
        return count(Count.HITS);
    }

    @Override
    public long getMisses() {
        return count(Count.MISSES);
    }

    @Override
    public long getDeletes() {
        return count(Count.EVICTIONS);
    }

    @Override
    public long getLockWaitDuration(TimeUnit unit) {
        return 0;
    }

    @Override
    public Instant getSince() {
        return since;
    }

    @Override
    public Instant getLastReset() {
        return lastReset;
    }

    private long count(Count count) {
        return total(count) - atLastReset.getOrDefault(count, 0L);
    }

    /** A region that no setting declares exists only once it has been used. */
    private long total(Count count) {
        return client.regions().stream()
                .filter(region -> region.name().equals(regionName))
                .mapToLong(region -> region.count(count))
                .sum();
    }
}
