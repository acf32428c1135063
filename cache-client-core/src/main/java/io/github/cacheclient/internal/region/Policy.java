package io.github.cacheclient.internal.region;

import io.github.cacheclient.Strategy;
import io.github.cacheclient.extension.RegionExtension;
import io.github.cacheclient.internal.format.StoredFormat;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How one call caches its values.
 *
 * @param ttlMillis the longest that a value counts as fresh
 * @param ttlOfValue what overrides that for a value, as {@link RegionExtension#storing} describes; may be null
 */
public record Policy<V>(
        Keyspace keyspace,
        StoredFormat<V> format,
        Strategy strategy,
        long ttlMillis,
        @Nullable Function<@Nullable V, @Nullable Duration> ttlOfValue) {
    /** The {@link #lifetimeOf lifetime} of a value that has no TTL. */
    public static final long FOR_EVER = Long.MAX_VALUE;

    /** Returns the policy that the region's settings give. */
    public static <V> Policy<V> of(Keyspace keyspace, StoredFormat<V> format) {
        return new Policy<>(keyspace, format, keyspace.settings.strategy(), keyspace.ttlMillis, null);
    }

    public Policy<V> storing(Function<@Nullable V, @Nullable Duration> ttl) {
        return new Policy<>(keyspace, format, strategy, ttlMillis, ttl);
    }

    public Policy<V> markedOnly() {
        return new Policy<>(keyspace, format, strategy, ttlMillis, ttlOfValue);
    }

    public boolean expiresLogically() {
        return strategy == Strategy.LOGICAL_EXPIRE;
    }

    /** Returns the longest that {@code value} counts as fresh, in milliseconds; zero if it is not to be stored. */
    public long lifetimeOf(@Nullable V value) {
        Duration chosen = ttlOfValue == null ? null : ttlOfValue.apply(value);
        long millis = chosen == null ? ttlMillis : millisOf(chosen);
        return value == null ? Math.min(millis, keyspace.settings.nullTtl().toMillis()) : millis;
    }

    private static long millisOf(Duration ttl) {
        if (ttl.isNegative() || ttl.isZero()) {
            return 0;
        }
        return ttl.compareTo(Duration.ofMillis(Arguments.LONGEST_MILLIS)) > 0 ? FOR_EVER : Math.max(1, ttl.toMillis());
    }
}
