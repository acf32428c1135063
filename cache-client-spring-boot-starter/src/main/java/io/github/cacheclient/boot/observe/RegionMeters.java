package io.github.cacheclient.boot.observe;

import io.github.cacheclient.RegionStats.Count;
import io.github.cacheclient.extension.FilterStatus;
import io.github.cacheclient.extension.RegionReport;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.cache.CacheMeterBinder;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One region's meters. They have the tag keys of Boot's own cache meters, as Prometheus demands of a shared name. */
final class RegionMeters extends CacheMeterBinder<RegionReport> {
    /** Starts the names that Micrometer does not define, so that no other binder's meter of another type has them. */
    static final String OURS = "cache.client.";

    private final RegionReport region;
    private final ClientState state;

    RegionMeters(RegionReport region, ClientState state) {
        super(region, region.name(), Tags.of("name", region.name(), "cache.manager", "cacheClient"));
        this.region = region;
        this.state = state;
    }

    @Override
    protected @Nullable Long size() {
        return region.settings().localMaxBytes() > 0 ? region.localSize() : null;
    }

    @Override
    protected long hitCount() {
        return region.count(Count.HITS);
    }

    @Override
    protected Long missCount() {
        return region.count(Count.MISSES);
    }

    @Override
    protected Long evictionCount() {
        return region.count(Count.EVICTIONS);
    }

    @Override
    protected long putCount() {
        return region.count(Count.PUTS);
    }

    @Override
    protected void bindImplementationSpecificMetrics(MeterRegistry registry) {
        counter(registry, Count.ABSENCES, "Hits on a cached 'no such row'");
        counter(registry, Count.STALE_SERVES, "Expired values served, during a rebuild or because the loader failed");
        counter(registry, Count.LOAD_FAILURES, "Loader calls that threw");
        counter(registry, Count.WAITS, "Reads that waited for another caller's load");
        counter(registry, Count.FENCED_WRITES, "Loaded values not stored, because the key changed meanwhile");
        counter(registry, Count.OVERLOADS, "Reads refused with CacheOverloadException");
        counter(registry, Count.UNDECODABLE, "Entries that did not decode and were loaded again");
        counter(registry, Count.OUTAGE_READS, "Reads answered without Redis");
        counter(registry, Count.REBUILD_REJECTIONS, "Background rebuilds that the executor refused");
        counter(registry, Count.REBUILD_FAILURES, "Background rebuilds that failed");
        FunctionTimer.builder(
                        OURS + "loads",
                        region,
                        it -> it.count(Count.LOADS),
                        it -> it.count(Count.LOAD_NANOS),
                        TimeUnit.NANOSECONDS)
                .tags(getTagsWithCacheName())
                .description("Loader calls")
                .register(registry);
        gauge("active.loads", "Loaders running now", region::activeLoads).register(registry);
        if (region.settings().localMaxBytes() > 0) {
            counter(registry, Count.LOCAL_HITS, "Hits that the local tier answered");
            gauge("local.serving", "0 while the local tier is bypassed", () -> region.localProblem() == null ? 1 : 0)
                    .register(registry);
        }
        if (region.settings().bloom() != null) {
            bindFilter(registry);
        }
    }

    private void bindFilter(MeterRegistry registry) {
        counter(registry, Count.FILTER_REJECTIONS, "Ids that the Bloom filter turned away");
        for (FilterStatus.State each : FilterStatus.State.values()) {
            gauge("filter.state", "1 for the Bloom filter's state", () -> filter().state() == each ? 1 : 0)
                    .tag("state", each.name().toLowerCase(Locale.ROOT))
                    .register(registry);
        }
        gauge(
                        "filter.age",
                        "Time since the Bloom filter was built",
                        () -> filter().age().toSeconds())
                .baseUnit("seconds")
                .register(registry);
        gauge("filter.fill", "Share of the Bloom filter's bits that are set", () -> filter().fill())
                .register(registry);
        gauge("filter.false.positive.rate", "Share of unknown ids that pass", () -> filter().falsePositiveRate())
                .register(registry);
    }

    private FilterStatus filter() {
        return state.filterOf(region);
    }

    private void counter(MeterRegistry registry, Count count, String description) {
        String name = OURS + count.name().toLowerCase(Locale.ROOT).replace('_', '.');
        FunctionCounter.builder(name, region, it -> it.count(count))
                .tags(getTagsWithCacheName())
                .description(description)
                .register(registry);
    }

    private Gauge.Builder<?> gauge(String name, String description, Supplier<Number> value) {
        return Gauge.builder(OURS + name, value).tags(getTagsWithCacheName()).description(description);
    }
}
