package io.github.cacheclient.internal.client;

import io.github.cacheclient.extension.RegionExtension;
import io.github.cacheclient.internal.read.Lookup;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The variations of a region that the Spring Cache bridge uses. */
final class DefaultRegionExtension<V> extends DefaultCacheRegion<Object, V> implements RegionExtension<V> {
    private final Function<@Nullable V, @Nullable Duration> ttl;
    private final boolean unshared;
    private final @Nullable V miss;

    DefaultRegionExtension(
            DefaultCacheRegion<Object, V> base,
            Function<@Nullable V, @Nullable Duration> ttl,
            boolean unshared,
            @Nullable V miss) {
        super(base);
        this.ttl = ttl;
        this.unshared = unshared;
        this.miss = miss;
    }

    @Override
    public RegionExtension<V> storing(Function<@Nullable V, @Nullable Duration> chosen) {
        return new DefaultRegionExtension<>(this, chosen, unshared, miss);
    }

    @Override
    public RegionExtension<V> unshared() {
        return new DefaultRegionExtension<>(this, ttl, true, miss);
    }

    @Override
    public RegionExtension<V> peeking(V onMiss) {
        return new DefaultRegionExtension<>(this, ttl, unshared, onMiss);
    }

    @Override
    public @Nullable V get(Object id, Function<Object, @Nullable V> loader) {
        if (!unshared && miss == null) {
            return super.get(id, loader);
        }
        Lookup<V> lookup = lookup(id);
        if (lookup.hit() || miss != null) {
            return lookup.hit() ? lookup.value() : miss;
        }
        V value = lookup.underCap(() -> loader.apply(id));
        if (!Duration.ZERO.equals(ttl.apply(value))) {
            lookup.fill(value);
        }
        return value;
    }
}
