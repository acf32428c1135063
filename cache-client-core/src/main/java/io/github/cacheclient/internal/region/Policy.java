package io.github.cacheclient.internal.region;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.Strategy;
import io.github.cacheclient.extension.RegionExtension;
import io.github.cacheclient.internal.fleet.Generation;
import io.github.cacheclient.internal.format.StoredFormat;
import io.github.cacheclient.internal.redis.Key;
import io.github.cacheclient.internal.redis.node.Redis;
import io.github.cacheclient.internal.tag.Tag;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How one call caches its values.
 *
 * @param ttlMillis the longest that a value counts as fresh
 * @param ttlOfValue what overrides that for a value, as {@link RegionExtension#storing} describes; may be null
 * @param ttlIsCeiling whether a value must be gone when its TTL ends, so that it is never served stale
 * @param tagsOfId what gives an entry tags besides those of its region; may be null
 */
public record Policy<V>(
        Keyspace keyspace,
        StoredFormat<V> format,
        Strategy strategy,
        long ttlMillis,
        @Nullable Function<@Nullable V, @Nullable Duration> ttlOfValue,
        boolean ttlIsCeiling,
        @Nullable Function<Object, Collection<String>> tagsOfId) {
    /** The {@link #lifetimeOf lifetime} of a value that has no TTL. */
    public static final long FOR_EVER = Long.MAX_VALUE;

    public Policy(Keyspace keyspace, StoredFormat<V> format, Strategy strategy, long ttlMillis) {
        this(keyspace, format, strategy, ttlMillis, null, false, null);
    }

    /** Returns the policy that the region's settings give. */
    public static <V> Policy<V> of(Keyspace keyspace, StoredFormat<V> format) {
        return new Policy<>(keyspace, format, keyspace.settings.strategy(), keyspace.ttlMillis);
    }

    public Policy<V> storing(Function<@Nullable V, @Nullable Duration> ttl, boolean ceiling) {
        return new Policy<>(keyspace, format, strategy, ttlMillis, ttl, ceiling, tagsOfId);
    }

    public Policy<V> markedOnly() {
        return new Policy<>(keyspace, format.markedOnly(), strategy, ttlMillis, ttlOfValue, ttlIsCeiling, tagsOfId);
    }

    /** Returns this policy with more tags. */
    public Policy<V> tagging(Function<Object, Collection<String>> more) {
        Function<Object, Collection<String>> earlier = tagsOfId;
        Function<Object, Collection<String>> all = earlier == null
                ? more
                : id -> Stream.concat(earlier.apply(id).stream(), more.apply(id).stream())
                        .toList();
        return new Policy<>(keyspace, format, strategy, ttlMillis, ttlOfValue, ttlIsCeiling, all);
    }

    public List<Tag> tagsOf(String scope, @Nullable Object id) {
        return tagsOfId == null
                ? keyspace.tags(scope)
                : keyspace.tags(scope, tagsOfId.apply(Arguments.present("id", id)));
    }

    public boolean expiresLogically() {
        return strategy == Strategy.LOGICAL_EXPIRE;
    }

    /** Says whether a value is stored with its expiry, so that it can outlast that. */
    public boolean writesEnvelopes() {
        return expiresLogically() || !keyspace.settings.staleIfError().isZero();
    }

    /** Returns how long a value may be served after it has expired. */
    public Duration staleFor() {
        RegionSettings settings = keyspace.settings;
        Duration stale = expiresLogically() ? settings.maxStale() : Duration.ZERO;
        return ttlIsCeiling
                ? Duration.ZERO
                : stale.compareTo(settings.staleIfError()) > 0 ? stale : settings.staleIfError();
    }

    /**
     * Returns the format that reads a key of that generation. Text without a mark cannot show its generation, so it is
     * distrusted until all that was there before must have expired.
     */
    public StoredFormat<V> readerOf(Generation generation, Redis redis, Key key) {
        if (generation.id() == 0) {
            return format;
        }
        Duration age = Duration.ofMillis(redis.clockMillis(key) - generation.since())
                .minusMillis(Math.max(ttlMillis, keyspace.ttlMillis));
        return age.compareTo(staleFor()) < 0 ? format.at(generation.id()).markedOnly() : format.at(generation.id());
    }

    /** Returns the longest that {@code value} counts as fresh, in milliseconds; zero if it is not to be stored. */
    public long lifetimeOf(@Nullable V value) {
        Duration chosen = ttlOfValue == null ? null : ttlOfValue.apply(value);
        long millis = chosen == null ? ttlMillis : millisOf(chosen);
        return value == null ? Math.min(millis, keyspace.settings.nullTtl().toMillis()) : millis;
    }

    private static long millisOf(Duration ttl) {
        if (ttl.isNegative()) {
            return 0;
        }
        return ttl.compareTo(Duration.ofMillis(Arguments.LONGEST_MILLIS)) > 0 ? FOR_EVER : ttl.toMillis();
    }
}
