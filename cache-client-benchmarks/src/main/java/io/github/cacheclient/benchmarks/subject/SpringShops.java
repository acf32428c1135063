package io.github.cacheclient.benchmarks.subject;

import io.github.cacheclient.benchmarks.service.Catalogue;
import io.github.cacheclient.benchmarks.service.ShopCaches;
import io.github.cacheclient.benchmarks.service.ShopRepository;
import io.github.cacheclient.benchmarks.value.Shape;
import io.github.cacheclient.benchmarks.value.Shop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.springframework.cache.Cache;
import org.springframework.data.redis.cache.RedisCacheManager;
import org.springframework.data.redis.connection.RedisConnectionFactory;

/**
 * The shop service on {@code RedisCache} with its default writer, which does not wait for puts and evictions. It has no
 * batch read, so the shops are read one after another, or all at once with {@code retrieve}.
 */
final class SpringShops implements ShopCaches {
    private final boolean atOnce;
    private final ShopRepository repository;
    private final Cache shops;
    private final Cache pages;

    SpringShops(RedisConnectionFactory connections, String prefix, boolean atOnce, ShopRepository repository) {
        this.atOnce = atOnce;
        this.repository = repository;
        this.shops = open(connections, prefix + "shop:", Shape.BEAN);
        this.pages = open(connections, prefix + "page:", Shape.PAGE_50);
    }

    private static Cache open(RedisConnectionFactory connections, String prefix, Shape shape) {
        RedisCacheManager manager = RedisCacheManager.builder(connections)
                .cacheDefaults(SpringSubject.settings(prefix, shape))
                .transactionAware()
                .build();
        return Objects.requireNonNull(manager.getCache(prefix));
    }

    @Override
    public Map<Long, Shop> shops(Set<Long> ids) {
        List<CompletableFuture<?>> reads = new ArrayList<>();
        for (Long id : ids) {
            reads.add(
                    atOnce
                            ? Objects.requireNonNull(shops.retrieve(id))
                            : CompletableFuture.completedFuture(shops.get(id)));
        }
        Map<Long, Shop> found = new HashMap<>();
        for (CompletableFuture<?> read : reads) {
            if (read.join() instanceof Cache.ValueWrapper hit && hit.get() instanceof Shop shop) {
                found.put(shop.getId(), shop);
            }
        }
        return ShopCaches.loadMissing(ids, found, repository, loaded -> loaded.forEach(shops::put));
    }

    @Override
    public List<Shop> page(Long page) {
        return Objects.requireNonNull(pages.get(page, () -> repository.findPage(page)));
    }

    @Override
    public void invalidate(Long id) {
        shops.evict(id);
        Catalogue.pagesAround(id).forEach(pages::evict);
    }
}
