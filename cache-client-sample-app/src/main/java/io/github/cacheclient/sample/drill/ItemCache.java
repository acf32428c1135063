package io.github.cacheclient.sample.drill;

import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a drill asks of a cache, so that both sides face the same script. */
interface ItemCache {
    /** Caches {@code ids} in one batch, as an application does when it starts. */
    void warmUp(Set<Long> ids);

    @Nullable
    Item get(long id, Function<Long, @Nullable Item> loader);

    /** Inside a transaction, this takes effect with the commit. */
    void evict(long id);
}
