package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.value.Shop;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationContext;
import reactor.core.publisher.Mono;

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
        return switch (api) {
            case CACHEABLE_SYNC -> shops::findOnce;
            case CACHEABLE_FUTURE -> id -> shops.findFuture(id).join();
            case CACHEABLE_MONO -> id -> shops.findMono(id).block();
            default -> shops::find;
        };
    }

    @Cacheable(CACHE)
    public CompletableFuture<Shop> findFuture(Long id) {
        return table.applyAsync(id).thenApply(Shop.class::cast);
    }

    @Cacheable(CACHE)
    public Mono<Shop> findMono(Long id) {
        return table.applyReactive(id).cast(Shop.class);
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
