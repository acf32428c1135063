package io.github.cacheclient.extension;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/** A client as the starter sees it. A decorator passes it on, and a mock has none. */
public interface ClientExtension {
    /** Returns whether the client uses Redis. One that does not calls the loader for every read. */
    boolean enabled();

    /** Returns the factory of the client's template; null if the client is disabled. */
    @Nullable
    RedisConnectionFactory connectionFactory();

    /** Returns the {@code lease} setting. */
    Duration lease();

    /** Returns the {@code redis-timeout} setting. */
    Duration redisTimeout();

    /** Returns the {@code outage-ttl} setting. */
    Duration outageTtl();

    /** Returns the {@code interop} setting. */
    boolean interop();

    /** Returns the configured regions, then the one for unnamed prefixes, then those that {@link #region} has made. */
    List<RegionReport> regions();

    /** Blocks until no loaded value is on its way to Redis, for 2 seconds at most. */
    void awaitWriteBacks();

    /** Returns the calls of an operator. */
    KeyTools keyTools();

    /** Calls {@code listener} with each region that there is, and later with each that {@link #region} makes. */
    void onRegion(Consumer<RegionReport> listener);

    /**
     * Returns a view of the keys under {@code keyPrefix} that has the settings, load cap and counts of the region
     * {@code name}. If no region has that name or that prefix, one is made with the top-level settings; past 1,000 such
     * regions, the one for unnamed prefixes serves. Views are cheap.
     *
     * @throws IllegalStateException if the region has a local tier and {@code keyPrefix} is not under its prefix, or
     *     has a filter and {@code keyPrefix} is not its prefix
     */
    <V> RegionExtension<V> region(String name, String keyPrefix, Type type);
}
