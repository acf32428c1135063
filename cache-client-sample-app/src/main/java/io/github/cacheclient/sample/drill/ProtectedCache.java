package io.github.cacheclient.sample.drill;

import io.github.cacheclient.CacheRegion;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** CacheClient, through the drill's region in drills.yml. */
record ProtectedCache(CacheRegion<Long, Item> region, boolean hasFilter, Items items) implements ItemCache {
    @Override
    public void warmUp(Set<Long> ids) {
        if (hasFilter) {
            region.rebuildFilter(items::allIds);
        }
        region.warmUp(ids, items::findAll);
    }

    @Override
    public @Nullable Item get(long id, Function<Long, @Nullable Item> loader) {
        return region.get(id, loader);
    }

    @Override
    public void evict(long id) {
        region.evict(id);
    }
}
