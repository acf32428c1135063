package io.github.cacheclient.internal.client;

import io.github.cacheclient.RegionSettings;
import io.github.cacheclient.extension.RegionExtension;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The variations of a region that the Spring Cache bridge uses. */
final class DefaultRegionExtension<V> extends DefaultCacheRegion<Object, V> implements RegionExtension<V> {
    DefaultRegionExtension(Calls<Object, V> calls) {
        super(calls);
    }

    @Override
    public RegionSettings settings() {
        return calls.policy().keyspace().settings;
    }

    @Override
    public RegionExtension<V> storing(Function<@Nullable V, @Nullable Duration> ttl) {
        return new DefaultRegionExtension<>(calls.with(calls.policy().storing(ttl, false)));
    }

    @Override
    public RegionExtension<V> unshared() {
        return new DefaultRegionExtension<>(calls.unshared());
    }

    @Override
    public RegionExtension<V> pinned() {
        return new DefaultRegionExtension<>(calls.pinned());
    }

    @Override
    public RegionExtension<V> markedOnly() {
        return new DefaultRegionExtension<>(calls.with(calls.policy().markedOnly()));
    }

    @Override
    public RegionExtension<V> peeking(V miss) {
        return new DefaultRegionExtension<>(calls.peeking(miss));
    }
}
