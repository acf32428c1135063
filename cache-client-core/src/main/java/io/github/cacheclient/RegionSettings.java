package io.github.cacheclient;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a region, or of all the prefixes that belong to no region. It is immutable. Start from
 * {@link #defaults()}, and each {@code with} method returns a changed copy, or throws an
 * {@link IllegalArgumentException} that names the setting.
 */
public final class RegionSettings {
    /** A {@link #maxStale()} that never ends. Such keys have no Redis TTL. */
    public static final Duration UNLIMITED = ChronoUnit.FOREVER.getDuration();

    private Duration ttl = Duration.ofMinutes(30);
    private Duration nullTtl = Duration.ofMinutes(2);
    private double jitter = 0.1;
    private Strategy strategy = Strategy.MUTEX;
    private Duration maxStale = Duration.ofHours(1);
    private Duration loadTimeout = Duration.ofSeconds(30);
    private int maxConcurrentLoads = 32;
    private ValueFormat format = ValueFormat.AUTO;
    private boolean scoped = true;
    private Duration staleIfError = Duration.ZERO;
    private List<String> tags = List.of();
    private long localMaxBytes;

    /** Tells one call of {@code withLocalTier} from another. */
    private @Nullable Object localTier;

    private @Nullable Bloom bloom;

    private RegionSettings() {}

    /** Returns the defaults, which each accessor states. */
    public static RegionSettings defaults() {
        return new RegionSettings();
    }

    /** Returns the longest that a value counts as fresh, unless the call gives a TTL. The default is 30 minutes. */
    public Duration ttl() {
        return ttl;
    }

    /** Returns the longest that "no such row" is cached, unless the call's TTL is shorter. The default is 2 minutes. */
    public Duration nullTtl() {
        return nullTtl;
    }

    /** Returns the largest share that is taken off a TTL at random. The default is 0.1. */
    public double jitter() {
        return jitter;
    }

    /** Returns the strategy of {@link CacheRegion} and {@code @Cacheable}. The default is {@link Strategy#MUTEX}. */
    public Strategy strategy() {
        return strategy;
    }

    /** Returns how long after its TTL a value may be served under logical expiry. The default is 1 hour. */
    public Duration maxStale() {
        return maxStale;
    }

    /**
     * Returns how long a read waits for other callers' loads, or for its turn to load. It never interrupts a blocking
     * loader, but after this long another caller may load the key. The default is 30 seconds.
     */
    public Duration loadTimeout() {
        return loadTimeout;
    }

    /** Returns how many loaders this instance runs at once. The default is 32. */
    public int maxConcurrentLoads() {
        return maxConcurrentLoads;
    }

    /** Returns how the default codec writes values. The default is {@link ValueFormat#AUTO}. */
    public ValueFormat format() {
        return format;
    }

    /** Returns whether each tenant of the client's {@link KeyScope} has keys of its own. The default is true. */
    public boolean scoped() {
        return scoped;
    }

    /** Returns how long after its TTL a value is served if its loader fails. The default is zero. */
    public Duration staleIfError() {
        return staleIfError;
    }

    /** Returns the tags of every entry. A region that has some is cleared with one write. The default is none. */
    public List<String> tags() {
        return tags;
    }

    /** Returns the heap that the local tier may take. The default is 0, which means that there is no local tier. */
    public long localMaxBytes() {
        return localMaxBytes;
    }

    /** Returns the settings of the Bloom filter. The default is null, which means that there is no filter. */
    public @Nullable Bloom bloom() {
        return bloom;
    }

    /** Sets {@link #ttl()}. */
    public RegionSettings withTtl(Duration value) {
        return with(copy -> copy.ttl = Settings.atLeast("ttl", value, 1));
    }

    /** Sets {@link #nullTtl()}. */
    public RegionSettings withNullTtl(Duration value) {
        return with(copy -> copy.nullTtl = Settings.atLeast("null-ttl", value, 1));
    }

    /** Sets {@link #jitter()}. */
    public RegionSettings withJitter(double value) {
        Settings.require(value >= 0 && value < 1, "jitter", value, "use a share from 0 to below 1, such as 0.1");
        return with(copy -> copy.jitter = value);
    }

    /** Sets {@link #strategy()}. */
    public RegionSettings withStrategy(Strategy value) {
        return with(copy -> copy.strategy = Settings.present("strategy", value));
    }

    /** Sets {@link #maxStale()}, which may be {@link #UNLIMITED}. */
    public RegionSettings withMaxStale(Duration value) {
        return with(copy -> copy.maxStale = UNLIMITED.equals(value) ? value : Settings.atLeast("max-stale", value, 0));
    }

    /** Sets {@link #loadTimeout()}. */
    public RegionSettings withLoadTimeout(Duration value) {
        return with(copy -> copy.loadTimeout = Settings.atLeast("load-timeout", value, 1));
    }

    /** Sets {@link #maxConcurrentLoads()}. */
    public RegionSettings withMaxConcurrentLoads(int value) {
        Settings.require(value > 0, "max-concurrent-loads", value, "use 1 or more");
        return with(copy -> copy.maxConcurrentLoads = value);
    }

    /** Sets {@link #format()}. */
    public RegionSettings withFormat(ValueFormat value) {
        return with(copy -> copy.format = Settings.present("format", value));
    }

    /** Sets {@link #scoped()}. */
    public RegionSettings withScoped(boolean value) {
        return with(copy -> copy.scoped = value);
    }

    /** Sets {@link #staleIfError()}. */
    public RegionSettings withStaleIfError(Duration value) {
        return with(copy -> copy.staleIfError = Settings.atLeast("stale-if-error", value, 0));
    }

    /** Sets {@link #tags()}. */
    public RegionSettings withTags(Collection<String> value) {
        Settings.present("tags", value)
                .forEach(tag -> Settings.require(
                        !Settings.present("tags", tag).isBlank(), "tags", value, "leave out the empty one"));
        return with(copy -> copy.tags = value.stream().distinct().toList());
    }

    /**
     * Turns on the local tier, which keeps hot values in up to 32 MiB of this instance's heap. An eviction then waits
     * for the other instances to drop their copies.
     */
    public RegionSettings withLocalTier() {
        return withLocalTier(32L << 20);
    }

    /** Turns the local tier on, with about {@code maxBytes} of heap. */
    public RegionSettings withLocalTier(long maxBytes) {
        Settings.require(maxBytes >= 1024, "local.max-size", maxBytes + " bytes", "use 1KB or more, such as 32MB");
        return with(copy -> {
            copy.localMaxBytes = maxBytes;
            copy.localTier = new Object();
        });
    }

    /** Turns the local tier off. */
    public RegionSettings withoutLocalTier() {
        return with(copy -> {
            copy.localMaxBytes = 0;
            copy.localTier = null;
        });
    }

    boolean sharesLocalTierWith(RegionSettings other) {
        return localTier != null && localTier.equals(other.localTier);
    }

    /** Turns the Bloom filter on. It rejects nothing until {@link CacheRegion#rebuildFilter} has run. */
    public RegionSettings withBloom(Bloom value) {
        return with(copy -> copy.bloom = Settings.present("bloom", value));
    }

    private RegionSettings with(Consumer<RegionSettings> change) {
        RegionSettings copy = new RegionSettings();
        copy.ttl = ttl;
        copy.nullTtl = nullTtl;
        copy.jitter = jitter;
        copy.strategy = strategy;
        copy.maxStale = maxStale;
        copy.loadTimeout = loadTimeout;
        copy.maxConcurrentLoads = maxConcurrentLoads;
        copy.localMaxBytes = localMaxBytes;
        copy.bloom = bloom;
        copy.format = format;
        copy.scoped = scoped;
        copy.staleIfError = staleIfError;
        copy.tags = tags;
        copy.localTier = localTier;
        change.accept(copy);
        return copy;
    }

    /**
     * The size and life of a Bloom filter.
     *
     * @param expectedIds how many ids it is sized for, up to 100 million and 256 MiB
     * @param falsePositiveRate the share of unknown ids that pass when it holds that many
     * @param maxAge how long after a rebuild it is trusted
     */
    public record Bloom(int expectedIds, double falsePositiveRate, Duration maxAge) {
        /** Checks each part. */
        public Bloom {
            Settings.require(
                    expectedIds > 0 && expectedIds <= 100_000_000,
                    "bloom.expected-ids",
                    expectedIds,
                    "use 1 to 100000000");
            Settings.require(
                    falsePositiveRate >= 1e-9 && falsePositiveRate <= 0.5,
                    "bloom.false-positive-rate",
                    falsePositiveRate,
                    "use a share from 0.000000001 to 0.5, such as 0.001");
            double bitsPerId = -Math.log(falsePositiveRate) / (Math.log(2) * Math.log(2));
            Settings.require(
                    expectedIds * bitsPerId < Integer.MAX_VALUE,
                    "bloom.expected-ids",
                    expectedIds,
                    "at this rate the filter would pass 256 MiB, so lower it or raise bloom.false-positive-rate");
            Settings.atLeast("bloom.max-age", maxAge, 1);
        }

        /** A filter with a false-positive rate of 0.001, trusted for 24 hours. */
        public Bloom(int expectedIds) {
            this(expectedIds, 0.001, Duration.ofHours(24));
        }
    }
}
