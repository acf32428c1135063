package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.value.Shop;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;

/** A service that caches by annotation, with whichever cache manager its application has. */
@EnableCaching
public class AnnotatedShops {
    static final String CACHE = "shops";

    private final Table table;

    AnnotatedShops(Table table) {
        this.table = table;
    }

    static Cache open(ApplicationContext context, Api api) {
        AnnotatedShops shops = context.getBean(AnnotatedShops.class);
        return api == Api.CACHEABLE_SYNC ? shops::findOnce : shops::find;
    }

    @Cacheable(CACHE)
    public @Nullable Shop find(Long id) {
        return (Shop) table.apply(id);
    }

    @Cacheable(cacheNames = CACHE, sync = true)
    public @Nullable Shop findOnce(Long id) {
        return (Shop) table.apply(id);
    }
}
